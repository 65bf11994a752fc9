//! Saving, loading and forking a small session, and what a large heap costs a small run. Each is in this process and
//! isolated.

use std::time::{Duration, Instant};

use fuelbox::{Policy, Sandbox, Session};

const SMALL: &str = "import datetime, json\n\
    orders = [{'id': n, 'day': datetime.date(2025, 1, n), 'total': n * 9.5} for n in range(1, 29)]\n\
    def total(rows): return sum(row['total'] for row in rows)\n\
    class Report:\n    def __init__(self, rows): self.rows = rows\n\
    report = Report(orders)\nlarge = (row for row in orders if row['total'] > 99)\nnext(large)";
const LARGE: &str = "rows = [str(n) * 8 for n in range(2_000_000)]";

/// Enough for several snapshots of the large heap, so that the mean includes their cost.
const RUNS: u32 = 20_000;
const ROUNDS: usize = 101;

fn session_after(sandbox: &Sandbox, source: &str) -> Session {
    let mut session = sandbox.session();
    run(&mut session, source);
    session
}

/// Returns the session's memory.
fn run(session: &mut Session, source: &str) -> u64 {
    let outcome = session.run(source).unwrap();
    assert!(outcome.is_ok(), "{:?}", outcome.error);
    outcome.usage.memory
}

fn time<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let started = Instant::now();
    let result = work();
    (started.elapsed(), result)
}

fn median(round: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<Duration> = std::iter::repeat_with(round).take(ROUNDS).collect();
    *times.select_nth_unstable(ROUNDS / 2).1
}

/// A loaded or forked session gets its instance with its first run, so that is timed too.
fn small_session(sandbox: &Sandbox) {
    let bytes = session_after(sandbox, SMALL).dump().unwrap();
    let after_a_run = |work: fn(&mut Session)| {
        median(|| {
            let mut session = session_after(sandbox, SMALL);
            time(|| work(&mut session)).0
        })
    };
    let save = after_a_run(|session| drop(session.dump().unwrap()));
    let fork = after_a_run(|session| _ = run(&mut session.fork().unwrap(), "x = 1"));
    let load = median(|| time(|| run(&mut sandbox.load(&bytes).unwrap(), "x = 1")).0);
    println!(
        "  a small session: {} bytes; save {save:.2?}, load and run {load:.2?}, fork and run {fork:.2?}",
        bytes.len()
    );
}

fn large_heap(sandbox: &Sandbox) {
    let [empty, large] = ["", LARGE].map(|source| {
        let mut session = session_after(sandbox, source);
        let times: Vec<Duration> = (0..RUNS).map(|_| time(|| run(&mut session, "x = 1")).0).collect();
        let (mean, slowest) = (times.iter().sum::<Duration>() / RUNS, times.iter().max().unwrap());
        println!("  x = 1 at {} MiB: mean {mean:.1?}, slowest {slowest:.1?}", run(&mut session, "") >> 20);
        mean
    });
    println!("  large against empty: {:.2}×", large.div_duration_f64(empty));
}

fn main() {
    for (name, enabled) in [("In process", false), ("Isolated", true)] {
        let mut policy = Policy::default();
        (policy.isolation.enabled, policy.isolation.worker) = (enabled, Some(env!("CARGO_BIN_EXE_fuelbox").into()));
        let sandbox = Sandbox::new(policy).unwrap();
        println!("{name}");
        small_session(&sandbox);
        large_heap(&sandbox);
    }
}
