//! The profiler against reports that no honest guest makes.

use fuelbox_core::{Budget, Limit, Scope, Stop};

use super::Profiler;
use super::frames::MAX_FRAMES;
use super::profiler::{MAX_STACK_DEPTH, MAX_STACKS};
use crate::guest::{Event, Phase};
use crate::{Outcome, Policy, Usage};

const FUNCTIONS: u32 = 50;

fn declared(memory: u64) -> (Profiler, Budget) {
    let mut policy = Policy::default();
    policy.limits.memory = memory;
    let (mut profiler, mut budget) = (
        Profiler::new(10),
        Budget::new(&policy.limits, &policy.session, Scope::Alone, &Usage::default(), None, Default::default()),
    );
    let functions = vec![("\x1b".repeat(10_000), u32::MAX); FUNCTIONS as usize];
    profiler.declare(&mut budget, functions, (0..FUNCTIONS).map(|index| (index, index)).collect()).unwrap();
    (profiler, budget)
}

#[test]
fn any_reports_give_a_small_profile_that_adds_up() {
    let (mut profiler, mut budget) = declared(128 << 20);
    let (mut random, mut depth) = (fastrand::Rng::with_seed(1), 0u32);
    for _ in 0..100_000 {
        budget.work(random.u64(..100)).unwrap();
        depth = depth.saturating_add_signed(random.i32(-2..=2)).min(200);
        let event = random.choice([Event::Call, Event::Call, Event::Line, Event::Resume, Event::Leave]).unwrap();
        profiler.mark(&mut budget, event, depth, random.u32(..FUNCTIONS)).unwrap();
        if random.bool() {
            profiler.enter_callee(&mut budget, random.u8(..).to_string(), random.bool()).unwrap();
        } else {
            profiler.mark(&mut budget, Event::LeaveCallee, depth, 0).unwrap();
        }
        if random.u8(..) == 0 {
            profiler.enter_phase(&budget, random.choice([Phase::Compile, Phase::Run, Phase::Finish]).unwrap());
        }
    }
    let profile = profiler.finish(Outcome { usage: budget.usage(), ..Outcome::success() });
    let inside = budget.fuel_used() - profile.outside.total();
    assert_eq!(profile.lines.iter().sum::<u64>(), inside);
    assert_eq!(profile.functions.iter().map(|function| function.fuel).sum::<u64>(), inside);
    assert_eq!(profile.stacks.iter().map(|stack| stack.fuel).sum::<u64>(), inside);
    assert_eq!(profile.frames.iter().map(|frame| frame.fuel).sum::<u64>(), inside);
    assert_eq!((profile.stacks.len(), profile.frames.len()), (MAX_STACKS, MAX_FRAMES));
    assert!(profile.stacks.iter().all(|stack| stack.functions.len() <= MAX_STACK_DEPTH));
    assert!(profile.functions.iter().all(|function| function.name.len() < 2000 && !function.name.contains('\x1b')));
}

#[test]
fn an_endless_stack_meets_the_memory_limit() {
    let (mut profiler, mut budget) = declared(1 << 20);
    let stop = (0..1 << 20).try_for_each(|depth| profiler.mark(&mut budget, Event::Call, depth, 0));
    assert!(matches!(stop, Err(Stop::Limit(Limit::Memory))));
}

#[test]
fn what_was_not_declared_once_is_refused() {
    let (mut profiler, mut budget) = declared(1 << 20);
    assert!(matches!(profiler.mark(&mut budget, Event::Line, 1, FUNCTIONS), Err(Stop::Fault(_))));
    assert!(matches!(profiler.declare(&mut budget, vec![("again".into(), 1)], vec![]), Err(Stop::Fault(_))));
    assert!(matches!(Profiler::new(1).declare(&mut budget, vec![], vec![(0, 1)]), Err(Stop::Fault(_))));
}
