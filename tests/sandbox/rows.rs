use std::iter;
use std::pin::pin;
use std::task::{Context, Waker};

use fuelbox::{AuditRecord, Cancellation, ErrorKind, Policy, Request, RowsOutcome, Sandbox, Status, Value};

use crate::{sandbox, sandbox_with, switched};

fn numbers(count: i64) -> impl Iterator<Item = [Value; 1]> {
    (0..count).map(|n| [Value::Int(n)])
}

fn ending(outcome: &RowsOutcome) -> (Status, &str) {
    (outcome.status, outcome.error.as_ref().map_or("", |problem| &problem.kind))
}

#[test]
fn each_row_has_its_own_value_or_exception() {
    let outcome = sandbox().eval_rows("n // (n % 7)", ["n"], numbers(100_000)).unwrap();
    assert_eq!((ending(&outcome), outcome.rows.len()), ((Status::Ok, ""), 100_000));
    for (n, row) in (0_i64..).zip(outcome.rows) {
        let expected = n.checked_div(n % 7).map(Value::Int).ok_or_else(|| "ZeroDivisionError".to_owned());
        assert_eq!(row.map_err(|problem| problem.kind), expected);
    }
}

#[test]
fn a_row_gives_what_eval_gives() {
    let sandbox = sandbox();
    let values = [
        Value::None,
        Value::Int(i64::MAX),
        Value::Float(-2.5),
        Value::from("naïve"),
        Value::from(vec![3, 1, 2]),
        Value::Decimal("1.10".into()),
        Value::Date("not a date".into()),
        Value::Set(vec![Value::from(vec![1])]),
        Value::from_json(r#"{"a": [1, {"b": null}]}"#).unwrap(),
    ];
    let pairs: Vec<_> = values.iter().flat_map(|a| values.iter().map(|b| [a.clone(), b.clone()])).collect();
    for source in ["a + b", "{'pair': (a, b)}", "max(a) if b else len(a)", "a or missing"] {
        let outcome = sandbox.eval_rows(source, ["a", "b"], &pairs).unwrap();
        assert_eq!(outcome.rows.len(), pairs.len());
        for ([a, b], row) in pairs.iter().zip(outcome.rows) {
            let alone = sandbox.eval(Request::new(source).input("a", a.clone()).input("b", b.clone())).unwrap();
            let expected = alone.error.map_or_else(|| Ok(alone.value.unwrap()), |it| Err((it.kind, it.message)));
            assert_eq!(row.map_err(|it| (it.kind, it.message)), expected, "{source} for {a:?} and {b:?}");
        }
    }
}

#[test]
fn inputs_are_shared_and_columns_hide_them() {
    let request = Request::new("names[n]").input("names", vec!["a", "b"]).input("n", 9);
    assert_eq!(sandbox().eval_rows(request, ["n"], numbers(2)).unwrap().rows, [Ok("a".into()), Ok("b".into())]);
}

#[test]
fn no_variable_passes_from_row_to_row() {
    let sandbox = sandbox_with(|policy| policy.functions.extend(["exec".into(), "globals".into()]));
    let outcome = sandbox.eval_rows("[exec('left = 1', globals()), left][1] if n == 0 else left", ["n"], numbers(2));
    let rows = outcome.unwrap().rows;
    assert_eq!(rows[0], Ok(1.into()));
    assert_eq!(rows[1].as_ref().unwrap_err().kind, "NameError");
}

#[test]
fn there_may_be_no_rows_or_no_columns() {
    let outcome = sandbox().eval_rows("n", ["n"], numbers(0)).unwrap();
    assert_eq!((outcome.status, outcome.rows.len()), (Status::Ok, 0));
    let outcome = sandbox().eval_rows("7", [""; 0], [[], []]).unwrap();
    assert_eq!(outcome.rows, [Ok(7.into()), Ok(7.into())]);
}

#[test]
fn a_bad_expression_draws_no_row() {
    for (source, expected) in [("n.real", (Status::Blocked, "expression")), ("n +", (Status::Error, "SyntaxError"))] {
        let rows = numbers(1).inspect(|_| panic!("a row was drawn"));
        assert_eq!(ending(&sandbox().eval_rows(source, ["n"], rows).unwrap()), expected);
    }
}

#[test]
fn a_value_that_cannot_cross_fails_only_its_row() {
    let sandbox = sandbox_with(|policy| policy.limits.output = 1000);
    let rows = sandbox.eval_rows("['x' * n]", ["n"], [900, 2000, 900].map(|n| [Value::from(n)])).unwrap().rows;
    assert_eq!(rows[1].as_ref().unwrap_err().kind, "value");
    assert_eq!([&rows[0], &rows[2]], [&Ok(vec!["x".repeat(900)].into()); 2]);
}

#[test]
fn all_rows_share_one_exact_budget() {
    let evaluate =
        |fuel| sandbox_with(|policy| policy.limits.fuel = fuel).eval_rows("n * n", ["n"], numbers(5000)).unwrap();
    let ample = evaluate(u64::MAX);
    assert_eq!(evaluate(ample.usage.fuel).rows, ample.rows);
    let short = evaluate(ample.usage.fuel - 1);
    assert_eq!(ending(&short), (Status::Limit, "fuel"));
    let half = evaluate(ample.usage.fuel / 2).rows;
    assert!((2400..2600).contains(&half.len()) && ample.rows.starts_with(&half));
}

#[test]
fn results_count_against_memory_and_rows_do_not() {
    let sandbox = sandbox_with(|policy| policy.limits.memory = 16 << 20);
    for source in ["n", "[n] * 100", "'x' * 1000", "n / 0"] {
        let outcome = sandbox.eval_rows(source, ["n"], numbers(i64::MAX)).unwrap();
        assert_eq!(ending(&outcome), (Status::Limit, "memory"), "{source}");
    }
    let large = iter::repeat_n([Value::from("x".repeat(100_000))], 500);
    assert_eq!(sandbox.eval_rows("len(text)", ["text"], large).unwrap().rows, vec![Ok(100_000.into()); 500]);
}

#[test]
fn it_can_be_cancelled() {
    let cancellation = Cancellation::new();
    let rows = numbers(i64::MAX).inspect(|[n]| {
        if *n == Value::Int(3000) {
            cancellation.cancel();
        }
    });
    let outcome = sandbox().eval_rows(Request::new("n").cancellation(&cancellation), ["n"], rows).unwrap();
    assert_eq!(outcome.status, Status::Cancelled);
    assert!((1..=3000).contains(&outcome.rows.len()));
}

#[test]
fn it_yields_and_is_one_run_in_the_log_even_if_dropped() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let sink = move |record: &AuditRecord| sender.send(record.event().to_owned()).map_err(std::io::Error::other);
    let sandbox = Sandbox::builder(switched(Policy::default())).audit(sink).build().unwrap();
    sandbox.warm_up().unwrap();
    {
        let mut endless = pin!(sandbox.eval_rows_async("n", ["n"], numbers(i64::MAX)));
        assert!((0..5).all(|_| endless.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()));
    }
    assert_eq!(receiver.try_iter().collect::<Vec<_>>(), ["start", "run"]);
}

#[test]
fn it_can_be_spawned() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let task = runtime.spawn(async { sandbox().eval_rows_async("-n", ["n"], numbers(2)).await });
    assert_eq!(runtime.block_on(task).unwrap().unwrap().rows, [Ok(0.into()), Ok((-1).into())]);
}

#[test]
fn mistakes_of_the_embedder_are_errors() {
    let sandbox = sandbox();
    let ragged = (0..2000).map(|n| vec![Value::None; if n == 1500 { 2 } else { 1 }]);
    let opaque = [[Value::Object { class: "A".into(), repr: "A()".into() }]];
    for (result, expected) in [
        (sandbox.eval_rows("n", ["n"], ragged), "row 1500 has a length of 2"),
        (sandbox.eval_rows("n", ["n"], opaque), "'n' in row 0 holds an object"),
        (sandbox.eval_rows("n", ["n", "n"], numbers(0)), "two columns are named 'n'"),
        (sandbox.eval_rows("n", ["unit price"], numbers(1)), "not a valid name"),
        (sandbox.eval_rows("n", ["__builtins__"], numbers(1)), "not a valid name"),
        (sandbox.eval_rows(Request::new("n").key("once"), ["n"], numbers(1)), "keys are for"),
    ] {
        let error = result.unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(expected), "{error}");
    }
}
