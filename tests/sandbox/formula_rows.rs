//! The fuel of each row, and its limit.

use fuelbox::{Request, RowsOutcome, Value};

use super::formulas::formulas;
use super::*;

const SOURCE: &str = "len([x for x in range(n)]) + len([0] * size)";

fn evaluate(sandbox: &Sandbox, limit: Option<u64>, rows: &[(i64, i64)]) -> RowsOutcome {
    let request = limit.into_iter().fold(Request::new(SOURCE), Request::row_fuel);
    sandbox.eval_rows(request, ["n", "size"], rows.iter().map(|&(n, size)| [n, size].map(Value::from))).unwrap()
}

fn kinds(outcome: &RowsOutcome) -> Vec<&str> {
    outcome.rows.iter().map(|row| row.as_ref().err().map_or("ok", |problem| &problem.kind)).collect()
}

#[test]
fn a_bad_row_fails_alone_and_is_named() {
    let rows = [(1, 0), (1 << 40, 0), (2, 0), (0, 1 << 40), (1 << 40, 0), (3, 0)];
    let outcome = evaluate(&formulas(|_| {}), Some(100_000), &rows);
    assert_eq!(
        (outcome.status, kinds(&outcome)),
        (Status::Ok, vec!["ok", "row_fuel", "ok", "memory", "row_fuel", "ok"])
    );
    assert_eq!((&outcome.rows[5], outcome.fuel[1]), (&Ok(3.into()), 100_000));
    assert_eq!(outcome.rows[4].as_ref().unwrap_err().message, "row 4: its fuel budget of 100000 is used up");
    assert!(outcome.usage.fuel < 1_000_000);
}

#[test]
fn no_row_is_lost_or_repeated_across_batches_and_instances() {
    let rows = Vec::from_iter((0..2100).map(|index| (if index % 512 == 511 { 1 << 40 } else { 0 }, index)));
    let outcome = evaluate(&formulas(|_| {}), Some(300_000), &rows);
    let expected = rows.iter().map(|&(n, size)| (n == 0).then_some(Value::from(size)));
    assert!(outcome.rows.into_iter().map(Result::ok).eq(expected));
}

#[test]
fn the_fuel_of_a_row_is_the_least_limit_that_it_meets() {
    let (sandbox, rows) = (formulas(|_| {}), [(1, 0), (1000, 0), (1, 0)]);
    let RowsOutcome { fuel, usage, .. } = evaluate(&sandbox, None, &rows);
    assert!(fuel[1] > 10 * fuel[2] && fuel.iter().sum::<u64>() < usage.fuel, "{fuel:?}");
    assert_eq!(evaluate(&sandbox, Some(fuel[1]), &rows).fuel, fuel);
    assert_eq!(kinds(&evaluate(&sandbox, Some(fuel[1]), &rows)), ["ok"; 3]);
    assert_eq!(kinds(&evaluate(&sandbox, Some(fuel[1] - 1), &rows)), ["ok", "row_fuel", "ok"]);
    assert_eq!(kinds(&evaluate(&sandbox, Some(0), &rows)), ["row_fuel"; 3]);
}

#[test]
fn the_budget_of_the_run_still_holds() {
    let outcome = evaluate(&formulas(|policy| policy.limits.fuel = 3_000_000), Some(1_000_000), &[(1 << 40, 0); 9]);
    assert_eq!((outcome.status, outcome.usage.fuel, kinds(&outcome)), (Status::Limit, 3_000_000, vec!["row_fuel"; 2]));
}

#[test]
fn a_column_that_is_not_used_costs_a_row_nothing() {
    let fuel = |other: Value| sandbox().eval_rows("n", ["other", "n"], [[other, 1.into()]]).unwrap().fuel;
    assert_eq!(fuel(vec![1; 10_000].into()), fuel(Value::None));
}

#[test]
fn streamed_results_take_no_memory() {
    let (sandbox, mut count) = (sandbox_with(|policy| policy.limits.memory = 8 << 20), 0);
    let rows = || (0..10_000).map(|_| [Value::from(1000)]);
    let outcome =
        sandbox.stream_rows("'x' * n", ["n"], rows(), |result, _| count += usize::from(result.is_ok())).unwrap();
    assert_eq!((outcome.status, outcome.rows.len(), count), (Status::Ok, 0, 10_000));
    assert_eq!(sandbox.eval_rows("'x' * n", ["n"], rows()).unwrap().status, Status::Limit);
}

#[test]
fn a_date_arrives_as_the_library_would_make_it() {
    let days = |year| {
        (0..14).flat_map(move |month| [0, 1, 28, 29, 30, 31, 32].map(|day| format!("{year:04}-{month:02}-{day:02}")))
    };
    let texts = Vec::from_iter([0, 1, 1900, 2000, 2023, 2024, 9999].into_iter().flat_map(days));
    let evaluate = |source, cell: fn(String) -> Value| {
        formulas(|_| {}).eval_rows(source, ["x"], texts.iter().cloned().map(|text| [cell(text)])).unwrap().rows
    };
    let made = evaluate("[(d, d.toordinal()) for d in [date.fromisoformat(x)]][0]", Value::Str);
    assert_eq!(evaluate("x, x.toordinal()", Value::Date), made);
    assert_eq!(made.iter().flatten().count(), 6 * 53 + 2);
}
