//! The runs of the soak, each with the outcome that it must have.

use std::pin::pin;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};
use std::{fs, thread};

use fuelbox::{Call, Cancellation, Mount, MountMode, Outcome, Policy, Request, Sandbox, Status, Tool, Value};
use tempfile::TempDir;

const LEFTOVERS: &str = include_str!("leftovers.py");

/// Stages a write that must never arrive, since the run is about to fail.
const DOOMED_WRITE: &str = "with open('MARK', 'w') as file: file.write('left')\n";

pub const DEADLINE: Duration = Duration::from_millis(3);

/// Each would take far longer than any deadline.
pub const ENDLESS: [(&str, &str); 8] = [
    ("a loop", "while True: pass"),
    ("a huge power", "7 ** 50_000_000"),
    ("a regex", "import re\nre.match('(a+)+$', 'a' * 60 + 'b')"),
    ("a sort", "items = [n * 7919 % 10_007 for n in range(10_007)] * 100\nwhile True: sorted(items)"),
    ("large copies", "while True: b'x' * (100 << 20) + b'y'"),
    ("a sleep", "import time\ntime.sleep(3600)"),
    ("a slow tool", "slow()"),
    ("a slow async tool", "import asyncio\nasyncio.run(never())"),
];

pub struct Soak {
    base: Policy,
    roomy: Sandbox,
    frugal: Sandbox,
    hurried: Sandbox,
    mean_fuel: u64,
    _folder: TempDir,
}

impl Soak {
    pub fn new(policy: Policy) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("report.txt"), "refunds").unwrap();
        let mut base = policy.mount(Mount::new(folder.path(), MountMode::Write));
        base.limits.timeout = Duration::from_secs(600);
        let roomy = sandbox(&base, |_| {});
        let frugal = sandbox(&base, |policy| {
            let limits = &mut policy.limits;
            (limits.fuel, limits.memory, limits.output, limits.operations) = (5_000_000, 16 << 20, 1000, 12);
        });
        let hurried = sandbox(&base, |policy| policy.limits.timeout = DEADLINE);
        let mean_fuel = roomy.eval(mean()).unwrap().usage.fuel;
        Self { base, roomy, frugal, hurried, mean_fuel, _folder: folder }
    }

    /// Does job `number`. If a deadline stopped it, returns its place in [`ENDLESS`] and how late the outcome was.
    pub fn job(&self, number: u64) -> Option<(usize, Duration)> {
        let mut dice = fastrand::Rng::with_seed(number);
        match number % 20 {
            0 => {
                let kind = dice.usize(..ENDLESS.len());
                return Some((kind, lateness(&self.hurried, kind)));
            }
            10 => self.stopped(&mut dice),
            _ => self.ordinary(&mut dice),
        }
        None
    }

    /// How late the outcome is when the deadline falls deep inside the work.
    pub fn lateness_after(&self, deadline: Duration, kind: usize) -> Duration {
        lateness(&sandbox(&self.base, |policy| policy.limits.timeout = deadline), kind)
    }

    fn ordinary(&self, dice: &mut fastrand::Rng) {
        let (sandbox, n) = (&self.roomy, dice.i64(0..1_000_000));
        let with_n = |source: &str| Request::new(source).input("n", n);
        match dice.u8(..20) {
            0..=7 => assert_eq!(expect(sandbox.eval(mean()), Status::Ok).usage.fuel, self.mean_fuel),
            8..=11 => drop(expect(sandbox.run(LEFTOVERS), Status::Ok)),
            12 | 13 => {
                let outcome = sandbox.run(with_n("import json\nprint(json.dumps({'n': [n]}))"));
                assert_eq!(expect(outcome, Status::Ok).stdout_text(), format!("{{\"n\": [{n}]}}\n"));
            }
            14 => assert_eq!(expect(sandbox.run(with_n("double(n)")), Status::Ok).value, Some((2 * n).into())),
            15 => {
                let outcome = sandbox.call(Call::read_file("report.txt"));
                assert_eq!(expect(outcome, Status::Ok).value, Some("refunds".into()));
            }
            16 => drop(expect(sandbox.run(format!("{LEFTOVERS}{DOOMED_WRITE}1 / 0")), Status::Error)),
            17 => drop(expect(sandbox.run("open('/etc/hostname')"), Status::Blocked)),
            18 => {
                let rows = sandbox.eval_rows("n + 1", ["n"], [[Value::from(n)]]).unwrap().rows;
                assert_eq!(rows, [Ok((n + 1).into())]);
            }
            _ if dice.u8(..20) == 0 => {
                // Each thread writes a file of its own, so that no commit conflicts with another.
                let name = format!("{:?}", thread::current().id());
                let write = with_n("with open(name, 'w') as file: file.write(str(n))").input("name", &*name);
                expect(sandbox.run(write), Status::Ok);
                assert_eq!(expect(sandbox.call(Call::read_file(&name)), Status::Ok).value, Some(n.to_string().into()));
            }
            _ => {
                let mut session = sandbox.session();
                expect(session.run(with_n(LEFTOVERS)), Status::Ok);
                assert_eq!(expect(session.run("n"), Status::Ok).value, Some(n.into()));
            }
        }
    }

    fn stopped(&self, dice: &mut fastrand::Rng) {
        let program = |end: &str| Request::new(format!("{LEFTOVERS}{DOOMED_WRITE}{end}"));
        let limited = |end: &str, limit: &str| {
            assert_eq!(expect(self.frugal.run(program(end)), Status::Limit).error.unwrap().kind, limit);
        };
        match dice.u8(..7) {
            0 => limited("while True: pass", "fuel"),
            1 => limited("[0] * 10**8", "memory"),
            2 => limited("print('x' * 2000)", "output"),
            3 => limited("while True: open('report.txt')", "operations"),
            4 => {
                let cancellation = Cancellation::new();
                let request = program("print(flush=True)\nwhile True: pass").cancellation(&cancellation);
                expect(self.roomy.run(request.on_output(move |_, _| cancellation.cancel())), Status::Cancelled);
            }
            5 => {
                let dropped = pin!(self.roomy.run_async(program("while True: pass")));
                assert!(dropped.poll(&mut Context::from_waker(Waker::noop())).is_pending());
            }
            _ => {
                let mut session = self.frugal.session();
                expect(session.run("n = 1"), Status::Ok);
                expect(session.run("n = 2\n[0] * 10**8"), Status::Limit);
                assert_eq!(expect(session.run("n"), Status::Ok).value, Some(1.into()));
            }
        }
    }
}

fn mean() -> Request {
    Request::new("round(sum(orders) / len(orders), 2)").input("orders", vec![250.0, 180.0, 90.0])
}

fn sandbox(base: &Policy, adjust: impl FnOnce(&mut Policy)) -> Sandbox {
    let mut policy = base.clone();
    adjust(&mut policy);
    let double = Tool::new("double", r#"{"properties": {"n": {"type": "integer"}}}"#, |call| {
        Ok(call["n"].as_i64().map(|n| 2 * n).into())
    });
    let slow = Tool::new("slow", "{}", |call| {
        while !call.cancellation.is_cancelled() {
            thread::sleep(Duration::from_millis(100));
        }
        Ok(Value::None)
    });
    let never = Tool::new_async("never", "{}", |_| std::future::pending());
    let tools = [double, slow, never].map(Result::unwrap);
    let sandbox = tools.into_iter().fold(Sandbox::builder(policy), |builder, tool| builder.tool(tool)).build().unwrap();
    sandbox.warm_up().unwrap();
    sandbox
}

fn lateness(sandbox: &Sandbox, kind: usize) -> Duration {
    let (name, source) = ENDLESS[kind];
    let started = Instant::now();
    let outcome = sandbox.run(format!("{LEFTOVERS}{DOOMED_WRITE}{source}"));
    let taken = started.elapsed();
    assert_eq!(expect(outcome, Status::Limit).error.unwrap().kind, "timeout", "{name}");
    taken.saturating_sub(sandbox.policy().limits.timeout)
}

#[track_caller]
fn expect(outcome: Result<Outcome, fuelbox::Error>, status: Status) -> Outcome {
    let outcome = outcome.unwrap();
    assert_eq!(outcome.status, status, "{:?}", outcome.error);
    outcome
}
