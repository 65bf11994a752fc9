//! What ten times the data costs in fuel, time and memory, as a Markdown table.

mod workloads;

use fuelbox::{Policy, Request, Sandbox, Usage};

const SIZES: [i64; 2] = [100_000, 1_000_000];
const ROUNDS: usize = 3;

fn quickest(sandbox: &Sandbox, source: &str, size: i64) -> Usage {
    let rounds = (0..ROUNDS).map(|_| {
        let outcome = sandbox.run(Request::new(source).input("size", size)).unwrap();
        assert!(outcome.is_ok(), "{:?}", outcome.error);
        outcome.usage
    });
    rounds.min_by_key(|usage| usage.time).unwrap()
}

fn main() {
    let sandbox = Sandbox::new(Policy::default()).unwrap();
    let mebibytes = |usage: Usage| usage.memory as f64 / f64::from(1 << 20);
    println!("| From {} items to {} | Fuel | Time | Peak memory, MiB |\n|---|--:|--:|--:|", SIZES[0], SIZES[1]);
    for (name, source) in workloads::WORKLOADS {
        let [small, large] = SIZES.map(|size| quickest(&sandbox, source, size));
        println!(
            "| {name} | {:.1}× | {:.1}×, to {} ms | {:.1} to {:.1} |",
            large.fuel as f64 / small.fuel as f64,
            large.time.div_duration_f64(small.time),
            large.time.as_millis(),
            mebibytes(small),
            mebibytes(large),
        );
    }
}
