//! Many rows, many sessions and two threads.

use std::thread;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use fuelbox::{Policy, Request, Sandbox, Session, Value};

const MEAN: &str = "round(sum(orders) / len(orders), 2)";
const ROWS: u32 = 100_000;
const IDLE_SESSIONS: u64 = 1000;

fn mean() -> Request {
    Request::new(MEAN).input("orders", vec![250.0, 180.0, 90.0])
}

/// The time is that of all the rows: 100 ms is 1 µs a row.
fn rows(criterion: &mut Criterion, sandbox: &Sandbox) {
    let row = |n: u32| {
        let price = f64::from(n % 977) + 0.25;
        let region = if n.is_multiple_of(3) { "north" } else { "south" };
        [vec![price, 180.0, 90.0].into(), price.into(), i64::from(n % 9).into(), region.into()]
    };
    let table: Vec<[Value; 4]> = (0..ROWS).map(row).collect();
    let columns = ["orders", "price", "quantity", "region"];
    let mut group = criterion.benchmark_group("100,000 rows");
    group.throughput(Throughput::Elements(ROWS.into())).sampling_mode(SamplingMode::Flat);
    for (name, source, used) in [
        ("mean", MEAN, 0..1),
        ("product", "price * quantity", 1..3),
        ("filter", "price * quantity > 1000 and region in ('north', 'east')", 1..4),
    ] {
        let rows = || table.iter().map(|row| &row[used.clone()]);
        let evaluate = || sandbox.eval_rows(source, columns[used.clone()].to_vec(), rows()).unwrap();
        let outcome = evaluate();
        assert_eq!(outcome.rows.iter().flatten().count(), table.len(), "{:?}", outcome.error);
        println!("{name}: {} fuel a row", outcome.usage.fuel / u64::from(ROWS));
        group.bench_function(name, |timer| timer.iter(evaluate));
    }
}

/// Shares `runs` fresh sandboxes among the threads.
fn time_threads(sandbox: &Sandbox, request: fn() -> Request, threads: u64, runs: u64) -> Duration {
    let started = Instant::now();
    thread::scope(|scope| {
        for thread in 0..threads {
            let share = (runs + thread) / threads;
            scope.spawn(move || (0..share).for_each(|_| assert!(sandbox.run(request()).unwrap().is_ok())));
        }
    });
    started.elapsed()
}

/// The time is the clock's, divided by the runs of all the threads.
fn threads(criterion: &mut Criterion, sandbox: &Sandbox) {
    let workloads = [
        ("mean", mean as fn() -> Request),
        ("computing", || "sum(n * n for n in range(10_000))".into()),
        ("many objects", || "len([str(n) for n in range(50_000)])".into()),
        ("16 MiB of new memory", || "len([bytes(1 << 16) for _ in range(256)])".into()),
    ];
    for (name, request) in workloads {
        let mut group = criterion.benchmark_group(format!("threads, {name}"));
        group.sampling_mode(SamplingMode::Flat);
        for threads in [1, 2] {
            group.bench_function(threads.to_string(), |timer| {
                timer.iter_custom(|runs| time_threads(sandbox, request, threads, runs));
            });
        }
    }
}

/// This process's share of physical memory with its page tables, in KiB, where Linux tells it.
fn physical_memory() -> Option<u64> {
    let field = |file: &str, name: &str| {
        let text = std::fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name)?.trim_end_matches("kB").trim().parse::<u64>().ok())
    };
    Some(field("/proc/self/smaps_rollup", "Pss:")? + field("/proc/self/status", "VmPTE:")?)
}

fn idle_sessions(sandbox: &Sandbox) {
    let start = |_| {
        let mut session = sandbox.session();
        assert!(session.run(mean()).unwrap().is_ok());
        assert!(session.run("import json\nreport = json.dumps({'orders': orders})").unwrap().is_ok());
        session
    };
    drop(start(0));
    let before = physical_memory();
    let mut sessions: Vec<Session> = (0..IDLE_SESSIONS).map(start).collect();
    match before.zip(physical_memory()) {
        Some((before, after)) => {
            println!("{IDLE_SESSIONS} idle sessions: {} KiB each", after.saturating_sub(before) / IDLE_SESSIONS);
        }
        None => println!("{IDLE_SESSIONS} idle sessions: this system does not report their memory"),
    }
    assert!(sessions.iter_mut().all(|session| session.run("len(orders)").unwrap().value == Some(3.into())));
}

fn main() {
    let sandbox = Sandbox::new(Policy::default()).unwrap();
    idle_sessions(&sandbox);
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    let mut criterion = brief.measurement_time(Duration::from_secs(2)).configure_from_args();
    rows(&mut criterion, &sandbox);
    threads(&mut criterion, &sandbox);
    criterion.final_summary();
}
