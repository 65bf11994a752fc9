//! Time from a request to its outcome, each in a fresh sandbox or a live session. Fuel is shown beside it,
//! and as the throughput.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fuelbox::{Error, Outcome, Policy, Request, Sandbox};

const EXPRESSIONS: [(&str, &str); 5] = [
    ("mean", "round(sum(orders) / len(orders), 2)"),
    ("constant", "1"),
    ("conditional", "'large' if max(orders) > 200 and len(orders) > 1 else 'small'"),
    ("display", "{'first': orders[0], 'rest': orders[1:]}"),
    ("big integer", "3 ** 1000 % 1009"),
];

fn request(source: &str) -> Request {
    Request::new(source).input("orders", vec![250.0, 180.0, 90.0])
}

fn measure(criterion: &mut Criterion, group: &str, name: &str, mut run: impl FnMut() -> Result<Outcome, Error>) {
    let outcome = run().unwrap();
    assert!(outcome.is_ok(), "{:?}", outcome.error);
    let mut shown = false;
    criterion.benchmark_group(group).throughput(Throughput::Elements(outcome.usage.fuel)).bench_function(
        name,
        |timer| {
            if !std::mem::replace(&mut shown, true) {
                println!("\n{group}/{name}: {} fuel", outcome.usage.fuel);
            }
            timer.iter(&mut run);
        },
    );
}

fn fresh(criterion: &mut Criterion) {
    for (group, pooled, count) in [("pooled", true, EXPRESSIONS.len()), ("on demand", false, 1)] {
        let sandbox = Sandbox::builder(Policy::default()).pooled(pooled).build().unwrap();
        for (name, source) in &EXPRESSIONS[..count] {
            measure(criterion, group, name, || sandbox.eval(request(source)));
        }
        measure(criterion, group, "program", || sandbox.run(request("for order in orders: print(order)")));
    }
}

fn session(criterion: &mut Criterion) {
    let mut policy = Policy::default();
    policy.session.fuel = u64::MAX;
    let mut session = Sandbox::new(policy).unwrap().session();
    session.run(request("")).unwrap();
    let (name, source) = EXPRESSIONS[0];
    measure(criterion, "session", name, || session.run(source));
}

criterion_group!(benches, fresh, session);
criterion_main!(benches);
