//! Which bytes a path through a program can start with, so that hopeless paths are never tried.

use crate::class::ByteSet;
use crate::program::{Guard, Op};
use crate::tree::Greed;

/// How many instructions to visit for one guard. It keeps compiling linear, and ends the walk round an empty loop.
const GUARD_BUDGET: usize = 32;

pub fn add_guards(ops: &mut [Op]) {
    let mut pending = Vec::new();
    for pc in 0..ops.len() {
        let targets = match &ops[pc] {
            Op::Fork(fork) => fork.targets.map(Some),
            Op::Run(run) if run.greed != Greed::Possessive => [Some(pc + 1), None],
            _ => continue,
        };
        let guards = targets.map(|target| first_bytes(ops, target?, GUARD_BUDGET, &mut pending));
        match &mut ops[pc] {
            Op::Fork(fork) => fork.guards = guards,
            Op::Run(run) => {
                run.follow = guards[0];
                // If what follows cannot start inside the run, only the longest run can succeed.
                if run.follow.is_some_and(|follow| !follow.overlaps(run.class.first)) {
                    run.greed = Greed::Possessive;
                }
            }
            _ => {}
        }
    }
}

/// `pending` is working space, passed in to save allocating it each time.
pub fn first_bytes(ops: &[Op], start: usize, budget: usize, pending: &mut Vec<usize>) -> Guard {
    let mut bytes = ByteSet::default();
    pending.clear();
    pending.push(start);
    for _ in 0..budget {
        let Some(pc) = pending.pop() else { return Some(bytes) };
        match &ops[pc] {
            Op::Byte(byte) => bytes.insert(*byte),
            Op::Bytes(literal) => bytes.insert(literal[0]),
            Op::Class(class) => bytes = bytes.union(class.first),
            Op::Run(run) => {
                bytes = bytes.union(run.class.first);
                pending.extend((run.min == 0).then_some(pc + 1));
            }
            Op::Anchor(_) | Op::Open(_) | Op::Close(_) | Op::Round(_) | Op::Atomic(_) => pending.push(pc + 1),
            Op::ResetLoop(_) => {
                let must_enter = matches!(&ops[pc + 1], Op::Loop(head) if head.min > 0);
                pending.push(if must_enter { pc + 2 } else { pc + 1 });
            }
            Op::Jump(target) | Op::Look { exit: target, .. } => pending.push(*target),
            Op::Fork(fork) => pending.extend(fork.targets),
            Op::Loop(head) => pending.extend([pc + 1, head.exit]),
            Op::IfGroup { otherwise, .. } => pending.extend([pc + 1, *otherwise]),
            // Reaching a commit has an effect even if what follows fails.
            Op::Commit(_) | Op::LookEnd { .. } | Op::Backreference(..) | Op::Match => return None,
        }
    }
    None
}
