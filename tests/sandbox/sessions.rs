use std::fs;
use std::pin::pin;
use std::sync::mpsc;
use std::task::{Context, Waker};

use fuelbox::{Cancellation, Request, Sandbox, Status};

use crate::{failure, repr, sandbox, sandbox_with, workspace};

#[test]
fn variables_last_through_an_exception() {
    let mut session = sandbox().session();
    repr(session.run(Request::new("def double(n): return n * 2").input("x", 4)));
    failure(&session.run("y = double(x)\n1 / 0").unwrap(), Status::Error, "ZeroDivisionError");
    assert_eq!(repr(session.run("double(y)")), "16");
}

#[test]
fn after_any_limit_the_variables_are_as_before_that_run() {
    let mut session = sandbox_with(|policy| {
        policy.limits.fuel = 2_000_000_000;
        policy.limits.memory = 64 << 20;
        policy.limits.output = 1000;
    })
    .session();
    repr(session.run("rows = list(range(500_000))\nnumbers = (n for n in rows)\nnext(numbers)"));
    let runaways = [
        ("while True: pass", "fuel"),
        ("while True: rows.append('x' * len(rows))", "memory"),
        ("print(rows)", "output"),
    ];
    for (round, (runaway, limit)) in (1..).zip(runaways) {
        // Twice, so that a restored instance is itself undone.
        for _ in 0..2 {
            let outcome = session.run(format!("added = 1\nrows[0] = -1\nnext(numbers)\n{runaway}")).unwrap();
            failure(&outcome, Status::Limit, limit);
        }
        let state = session.run("(len(rows), rows[0], next(numbers), 'added' in globals())");
        assert_eq!(repr(state), format!("(500000, 0, {round}, False)"));
    }
}

#[test]
fn a_limit_in_the_first_run_leaves_an_empty_session() {
    let mut session = sandbox_with(|policy| policy.limits.fuel = 50_000_000).session();
    failure(&session.run("x = 1\nwhile True: pass").unwrap(), Status::Limit, "fuel");
    failure(&session.run("x").unwrap(), Status::Error, "NameError");
}

#[test]
fn no_earlier_effect_is_repeated() {
    let (folder, mut policy) = workspace();
    policy.limits.fuel = 200_000_000;
    let mut session = Sandbox::new(policy).unwrap().session();
    repr(
        session.run("print('once')\nwith open('ledger.txt', 'a') as f: f.write('row\\n')\nopen('/tmp/a', 'w').close()"),
    );
    let runaway =
        "with open('ledger.txt', 'a') as f: f.write('lost\\n')\nopen('/tmp/b', 'w').close()\nwhile True: pass";
    failure(&session.run(runaway).unwrap(), Status::Limit, "fuel");
    let after = session.run("import os\nos.listdir('/tmp')").unwrap();
    assert_eq!((after.stdout_text().as_ref(), after.repr.as_deref()), ("", Some("['a']")));
    assert_eq!(fs::read(folder.path().join("ledger.txt")).unwrap(), b"row\n");
}

#[test]
fn a_cancelled_or_dropped_run_is_undone() {
    let mut session = sandbox().session();
    repr(session.run("x = 1"));

    let cancellation = Cancellation::new();
    let request = Request::new("x = 2\nprint(flush=True)\nwhile True: pass").cancellation(&cancellation);
    assert_eq!(session.run(request.on_output(move |_, _| cancellation.cancel())).unwrap().status, Status::Cancelled);
    assert_eq!(repr(session.run("x")), "1");

    let before = session.usage().fuel;
    {
        let (sender, printed) = mpsc::channel();
        let request = Request::new("x = 3\nfor _ in range(10**6): pass\nprint(flush=True)\nwhile True: pass");
        let mut endless = pin!(session.run_async(request.on_output(move |_, _| _ = sender.send(()))));
        while printed.try_recv().is_err() {
            assert!(endless.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        }
    }
    assert!(session.usage().fuel > before + 10_000_000);
    assert_eq!(repr(session.run("x")), "1");
}

#[test]
fn the_whole_session_has_a_budget() {
    let mut session = sandbox_with(|policy| {
        policy.limits.fuel = 20_000_000;
        policy.session.fuel = 50_000_000;
    })
    .session();
    for limit in ["fuel", "fuel", "session.fuel"] {
        assert!(failure(&session.run("while True: pass").unwrap(), Status::Limit, limit).contains(limit));
    }
    failure(&session.run("1").unwrap(), Status::Limit, "session.fuel");
    assert_eq!(session.usage().fuel, 50_000_000);
}

#[test]
fn sessions_share_nothing_and_may_outnumber_the_pool() {
    let sandbox = sandbox();
    let mut sessions: Vec<_> = (0..50).map(|_| sandbox.session()).collect();
    for (number, session) in (0..).zip(&mut sessions) {
        repr(session.run(Request::new("import math\nmath.owner = number").input("number", number)));
    }
    for (number, session) in sessions.iter_mut().enumerate() {
        assert_eq!(repr(session.run("math.owner")), number.to_string());
    }
}
