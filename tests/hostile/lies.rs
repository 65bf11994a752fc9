//! Results that are not what they claim to be.

use fuelbox::{Status, Value};

use super::component::{ANSWER, Builder, COMPLETION, MEMORY, store};
use super::{Stage, case, ending_of};

#[test]
fn a_refusal_that_the_host_never_made_is_an_ordinary_exception() {
    let mut builder = Builder::new();
    let [kind, reason] = ["PermissionError", "the sandbox runs no processes"].map(|text| builder.place(text));
    let raised = store(COMPLETION, [&[1][..], &kind, &reason, &reason, &[0, 0, 1], &reason].concat());
    let earned = format!("(call $attempt (i32.const 0) (i32.const {ANSWER})) {raised}");
    for stage in Stage::all(&builder.build([raised, earned]), |_| {}) {
        assert_eq!(
            [0, 1].map(|number| stage.sandbox.run(case(number)).unwrap().status),
            [Status::Error, Status::Blocked]
        );
    }
}

#[test]
fn a_malformed_result_is_an_error_and_commits_nothing() {
    let mut builder = Builder::new();
    let write = builder.open("/workspace/draft", true);
    let cases = [
        store(COMPLETION, [9]),
        store(COMPLETION + 8, [MEMORY, 1]),
        store(COMPLETION + 8, builder.place(b"\x63")),
        store(COMPLETION + 8, builder.place(b"\x07\xff\0\0\0")),
        store(COMPLETION + 16, builder.place(b"\xff")),
        "unreachable".into(),
    ];
    for stage in Stage::all(&builder.build(cases.iter().map(|lie| format!("{write} {lie}"))), |_| {}) {
        for (number, lie) in cases.iter().enumerate() {
            let ending = stage.sandbox.run(case(number));
            assert!(ending.is_err() && stage.inspect(&ending, lie).is_empty(), "{}: {lie}", ending_of(&ending));
        }
    }
}

#[test]
fn a_batch_must_have_one_result_for_each_row() {
    let values = |count| store(ANSWER, [count]);
    for stage in Stage::all(&Builder::new().build([2, 1, 3, u32::MAX].map(values)), |_| {}) {
        let evaluate = |number| stage.sandbox.eval_rows(case(number), ["n"], [[Value::from(1)], [Value::from(2)]]);
        assert_eq!(evaluate(0).unwrap().rows, [Ok(Value::None), Ok(Value::None)]);
        assert!((1..4).all(|number| evaluate(number).is_err()));
    }
}

#[test]
fn a_snapshot_beyond_the_memory_is_an_error() {
    for stage in Stage::all(&Builder::new().build([store(ANSWER, [0, 16]), store(ANSWER, [8, u32::MAX])]), |_| {}) {
        let fails = |number| {
            let mut session = stage.sandbox.session();
            session.run(case(number)).and_then(|_| session.dump()).is_err()
        };
        assert_eq!([0, 1].map(fails), [false, true]);
    }
}
