use std::time::Duration;

use fuelbox::{Policy, Sandbox, Status};

use crate::{failure, switched};

const WORK: &str = "\
import json, math, re
words = sorted({str(n * n)[::-1] for n in range(300)})
print(json.dumps(words[:3]), re.findall('[1-3]+', words[-1]), math.sin(1e10), 7 ** 99 % 1009, math.inf - math.inf)
open('/tmp/note', 'w').write(words[0])";

/// One test, since the interpreter has to be compiled once more for it.
#[test]
fn without_jit_outcomes_and_fuel_are_the_same() {
    let [native, interpreted] = [true, false].map(|jit| {
        let mut policy = switched(Policy::default());
        (policy.clock, policy.seed) = (Some(0), Some(0));
        (policy.limits.fuel, policy.limits.memory) = (100_000_000, 32 << 20);
        policy.limits.timeout = Duration::from_secs(600);
        let sandbox = Sandbox::builder(policy).jit(jit).build().unwrap();
        let mut session = sandbox.session();
        let outcomes = [
            sandbox.eval("round(sum([250.0, 180.0, 90.0]) / 3, 2)"),
            sandbox.run("[0] * 10**8"),
            sandbox.run("def f(): sorted([1], key=lambda _: f())\nf()"),
            session.run(WORK),
            session.run("words.clear()\nwhile True: pass"),
            session.run("len(words)"),
        ];
        outcomes.map(|outcome| {
            let mut outcome = outcome.unwrap();
            outcome.usage.time = Duration::ZERO;
            outcome
        })
    });
    assert_eq!(native, interpreted);
    let [mean, hoard, recursion, work, spin, count] = interpreted;
    assert_eq!((mean.value, work.status, count.value), (Some(173.33.into()), Status::Ok, Some(300.into())));
    failure(&hoard, Status::Limit, "memory");
    failure(&recursion, Status::Error, "RecursionError");
    failure(&spin, Status::Limit, "fuel");
}
