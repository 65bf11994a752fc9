//! Outcomes in a worker, fuel and memory included, against those in this process.

use std::fmt::Debug;
use std::fs;
use std::path::Path;
use std::time::Duration;

use fuelbox::{
    Approver, Cancellation, Error, Mount, MountMode, Outcome, Permission, Policy, Request, Sandbox, Status, Tool, Value,
};

use super::isolated;

/// Does the same in this process and in a worker, each with a new folder, and returns the one result.
#[track_caller]
fn alike<T: PartialEq + Debug>(adjust: impl Fn(&mut Policy), act: impl Fn(&Sandbox) -> T) -> T {
    let [local, remote] = [std::convert::identity, isolated].map(|place| {
        let folder = tempfile::tempdir().unwrap();
        let mut policy =
            Policy::default().mount(Mount::new(folder.path(), MountMode::Write)).allow_command("delete_file");
        (policy.clock, policy.seed, policy.limits.timeout) = (Some(1_700_000_000), Some(1), Duration::from_secs(600));
        adjust(&mut policy);
        let double = Tool::new("double", r#"{"properties": {"text": {}}}"#, |call| {
            Ok(call["text"].as_str().unwrap_or_default().repeat(2).into())
        });
        let approver = Approver::new(|question| !format!("{:?}", question.arguments).contains("no"));
        act(&Sandbox::builder(place(policy)).tool(double.unwrap().read_only()).approver(approver).build().unwrap())
    });
    assert_eq!(local, remote);
    remote
}

fn timeless(outcome: Result<Outcome, Error>) -> Outcome {
    let mut outcome = outcome.unwrap();
    outcome.usage.time = Duration::ZERO;
    outcome
}

fn kind(outcome: &Outcome) -> &str {
    outcome.error.as_ref().map_or("ok", |problem| &problem.kind)
}

#[test]
fn every_test_program_has_the_same_outcome_and_fuel() {
    let topics = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/python")).unwrap();
    let files = topics.flat_map(|topic| fs::read_dir(topic.unwrap().path()).unwrap()).map(|file| file.unwrap().path());
    let programs: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "py")).collect();
    assert!(programs.len() > 50);
    for program in &programs {
        let request = || Request::new(fs::read_to_string(program).unwrap()).file_name("main.py");
        alike(|_| {}, |sandbox| (program, timeless(sandbox.run(request()))));
    }
}

#[test]
fn each_limit_is_hit_at_the_same_point() {
    let cases = [
        ("while True: pass", "fuel"),
        ("import os\nwhile True: os.urandom(100_000)", "fuel"),
        ("rows = []\nwhile True: rows.append('x' * 100_000 + str(len(rows)))", "memory"),
        ("while True: print('x' * 999)", "output"),
        ("while True: open('a', 'w').close()", "operations"),
        (&format!("{}1{}", "(".repeat(300), ")".repeat(300)), "nesting"),
        ("def f(): sorted([1], key=lambda _: f())\nf()", "RecursionError"),
    ];
    let tighten = |policy: &mut Policy| {
        (policy.limits.fuel, policy.limits.memory) = (100_000_000, 16 << 20);
        (policy.limits.output, policy.limits.operations) = (1 << 20, 20);
    };
    for (source, limit) in cases {
        assert_eq!(kind(&alike(tighten, |sandbox| timeless(sandbox.run(source)))), limit);
    }
    assert_eq!(kind(&alike(|policy| policy.limits.memory = 1000, |sandbox| timeless(sandbox.eval("1")))), "memory");
}

#[test]
fn large_inputs_and_results_cross_whole() {
    let text = "é".repeat(1 << 19);
    let request = || Request::new("print(input()[:3])\ntext + '!'").input("text", &*text).stdin(text.clone());
    assert_eq!(alike(|_| {}, |sandbox| timeless(sandbox.run(request()))).value, Some(format!("{text}!").into()));
}

#[test]
fn a_session_outlives_limits_and_cancellation() {
    let outcomes = alike(
        |policy| policy.limits.fuel = 200_000_000,
        |sandbox| {
            let (mut session, cancellation) = (sandbox.session(), Cancellation::new());
            let sources = ["rows = list(range(99_999))", "rows.pop()\n1 / 0", "rows.clear()\nwhile True: pass"];
            let earlier = sources.map(|source| timeless(session.run(source)));
            let cancelled = Request::new("import time\nrows.clear()\nprint(flush=True)\ntime.sleep(3600)");
            let cancelled = cancelled.cancellation(&cancellation).on_output(move |_, _| cancellation.cancel());
            assert_eq!(session.run(cancelled).unwrap().status, Status::Cancelled);
            (earlier, timeless(session.run("len(rows)")))
        },
    );
    assert_eq!(outcomes.0.each_ref().map(kind), ["ok", "ZeroDivisionError", "fuel"]);
    assert_eq!(outcomes.1.value, Some(99_998.into()));
}

#[test]
fn rows_and_costs_are_the_same() {
    let rows = alike(
        |_| {},
        |sandbox| {
            let outcome = sandbox.eval_rows("6000 // n", ["n"], (0..3000).map(|n| [Value::from(n)])).unwrap();
            // The worker that held the rows serves this too.
            (outcome.rows, outcome.usage.fuel, timeless(sandbox.eval("n")))
        },
    );
    assert!(rows.0[0].is_err() && rows.0[2000] == Ok(3.into()) && !rows.2.is_ok());

    let (phases, lines, _) = alike(
        |_| {},
        |sandbox| {
            let profile = sandbox.profile("def square(n):\n    return n * n\nsum(map(square, range(5000)))").unwrap();
            (sandbox.cost("2 ** 100").unwrap().phases, profile.lines, profile.functions)
        },
    );
    assert!(phases.run > 0 && lines[1] > 5000);
}

#[test]
fn tools_and_approval_stay_with_the_parent() {
    let ask = |policy: &mut Policy| {
        policy.approval.extend(["double", "write_file"].map(|name| (name.into(), Permission::Ask)));
    };
    let sources = ["double('ab')", "double('no')", "open('a', 'w').write('yes')", "open('b', 'w').write('no')"];
    let outcomes = alike(ask, |sandbox| sources.map(|source| timeless(sandbox.run(source))));
    assert_eq!(outcomes.each_ref().map(|outcome| outcome.status), [Status::Ok, Status::Blocked].repeat(2)[..]);
    assert_eq!(outcomes[0].value, Some("abab".into()));
}
