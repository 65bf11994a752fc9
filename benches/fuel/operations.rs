//! Rewrites `docs/operations.md`: the fuel and time of common operations.

use std::fmt::Write;
use std::fs;
use std::time::Duration;

use fuelbox::{FuelVersion, Policy, Request, Sandbox, Usage};

const SETUP: &str = "\
import json, re
from datetime import date, timedelta
from decimal import Decimal

class Point:
    def __init__(self, x): self.x = x
    def get(self): return self.x

def identity(value): return value
def fail(): raise ValueError

def measure(count):
    i, f, big, price = 12345, 1.5, 7 ** 1000, Decimal('19.99')
    word, line = 'sandbox', 'the quick brown fox jumps over the lazy dog'
    numbers, table = [n * 7919 % 1000 for n in range(1000)], {'sandbox': 1, 'fuel': 2}
    members, point, day, week = set(numbers), Point(1), date(2024, 1, 1), timedelta(7)
    record = {'id': 7, 'name': 'Ada', 'tags': ['a', 'b'], 'total': 9.5}
    document, pattern, megabyte = json.dumps(record), re.compile(r'l\\w+'), 'x' * 2 ** 20
    for _ in range(count):
";

const OPERATIONS: &[(&str, &str)] = &[
    ("The loop alone", "pass"),
    ("Add integers", "x = i + i"),
    ("Multiply floats", "x = f * f"),
    ("Multiply integers of 846 digits", "x = big * big"),
    ("Multiply decimals", "x = price * price"),
    ("Index a list", "x = numbers[500]"),
    ("Look up a key", "x = table[word]"),
    ("Test a set", "x = i in members"),
    ("Read an attribute", "x = point.x"),
    ("Call a builtin", "x = len(word)"),
    ("Call a function", "x = identity(i)"),
    ("Call a method", "x = point.get()"),
    ("Make an instance", "x = Point(i)"),
    ("Make a list", "x = [i, f, word]"),
    ("Make a dict", "x = {'a': i, 'b': f}"),
    ("Raise and catch", "try: fail()\nexcept ValueError: pass"),
    ("Join two strings", "x = word + word"),
    ("Format", "x = f'{word}: {f:.2f}'"),
    ("Split nine words", "x = line.split()"),
    ("Search with a pattern", "x = pattern.search(line)"),
    ("Write JSON of four fields", "x = json.dumps(record)"),
    ("Read JSON of four fields", "x = json.loads(document)"),
    ("Add to a date", "x = day + week"),
    ("Sum 1,000 integers", "x = sum(numbers)"),
    ("Sort 1,000 integers", "x = sorted(numbers)"),
    ("Comprehension of 1,000", "x = [n + 1 for n in numbers]"),
    ("Generator of 1,000", "x = sum(n for n in numbers)"),
    ("Copy 1 MiB of text", "x = megabyte + word"),
];

/// Fuel is taken over this many rounds, after as many to warm the caches.
const ROUNDS: u64 = 100;
const TIMED_FUEL: u64 = 300_000_000;
const TIMED_RUNS: usize = 9;

fn usage(sandbox: &Sandbox, statement: &str, count: u64) -> Usage {
    let source = format!("{SETUP}        {}\nmeasure(count)", statement.replace('\n', "\n        "));
    let outcome = sandbox.run(Request::new(source).input("count", count.cast_signed())).unwrap();
    assert!(outcome.is_ok(), "{statement}: {:?}", outcome.error);
    outcome.usage
}

/// The fuel and the nanoseconds of one round.
fn measure(sandbox: &Sandbox, statement: &str) -> (u64, f64) {
    let fuel = (usage(sandbox, statement, 2 * ROUNDS).fuel - usage(sandbox, statement, ROUNDS).fuel) / ROUNDS;
    let best =
        |count| (0..TIMED_RUNS).map(|_| usage(sandbox, statement, count).time).fold(Duration::MAX, Duration::min);
    let count = TIMED_FUEL / fuel;
    (fuel, best(count).saturating_sub(best(0)).as_nanos() as f64 / count as f64)
}

fn correlation(points: &[(f64, f64)]) -> f64 {
    let mean = |of: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / points.len() as f64;
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let spread = mean(&|x, _| (x - mean_x).powi(2)) * mean(&|_, y| (y - mean_y).powi(2));
    mean(&|x, y| (x - mean_x) * (y - mean_y)) / spread.sqrt()
}

fn processor() -> String {
    let details = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = details.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}

fn main() {
    let sandbox = Sandbox::new(Policy::default()).unwrap();
    let (mut table, mut rates, mut logarithms) = (String::new(), Vec::new(), Vec::new());
    for (name, statement) in OPERATIONS {
        let (fuel, time) = measure(&sandbox, statement);
        let (rate, code) = (fuel as f64 / time, statement.replace('\n', "` `"));
        writeln!(table, "| {name} | `{code}` | {fuel} | {time:.1} | {rate:.1} |").unwrap();
        rates.push((rate, name));
        logarithms.push(((fuel as f64).ln(), time.ln()));
    }
    rates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (count, correlation) = (rates.len(), correlation(&logarithms));
    let ((slowest, slow), (median, _), (fastest, fast)) = (rates[0], rates[count / 2], rates[count - 1]);
    let close = rates.iter().filter(|(rate, _)| (median / 2.0..=median * 2.0).contains(rate)).count();
    let (FuelVersion { guest, wasmtime, .. }, processor) = (FuelVersion::current(), processor());
    let page = format!(
        "\
# The fuel of common operations

`cargo run --release --example operations` writes this page. To measure your own code, see [Cost](cost.md).

Each row is one round of a loop in a function, the loop included. Fuel is the mean of {ROUNDS} rounds with warm caches, for
guest `{guest:.12}` on Wasmtime {wasmtime}. Time is from the best of {TIMED_RUNS} runs on {processor}.

| Operation | Code | Fuel | Time (ns) | Fuel per ns |
|---|---|--:|--:|--:|
{table}
## How well fuel predicts time

The median is {median:.1} fuel a nanosecond, and that rate predicts the time of {close} of these {count} operations within a
factor of two. The logarithms of fuel and time have a correlation of {correlation:.3}. The extremes are {slowest:.1}
(\"{slow}\") and {fastest:.1} (\"{fast}\").

Fuel counts instructions, and bytes for a bulk copy. It does not see cache misses, mispredicted branches or waiting,
so the deadline is a limit of its own.
"
    );
    fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operations.md"), page).unwrap();
}
