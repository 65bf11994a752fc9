//! Streams, arguments, clocks, endings and limits, with real programs.

use std::sync::mpsc;
use std::time::Duration;

use fuelbox::{AuditRecord, Cancellation, Clock};

use super::*;

#[test]
fn a_program_gets_its_arguments_environment_and_streams() {
    let sandbox = sandbox_with(|policy| _ = policy.environment.insert("REGION".into(), "eu".into()));
    for shell in shells() {
        let request = Request::exec(&shell, ["args", "env", "stdin", "warn é"]).stdin(b"a\0\xff".to_vec());
        let outcome = sandbox.run(request).unwrap();
        assert_eq!(outcome.stdout, b"shell.wasm\nargs\nenv\nstdin\nwarn \xc3\xa9\nREGION=eu\na\0\xff");
        assert_eq!((outcome.status, outcome.stderr), (Status::Ok, "é\n".into()));
    }
}

#[test]
fn what_a_program_cannot_be_given_is_an_error() {
    let (sandbox, [shell, _]) = (sandbox_with(|_| {}), shells());
    let message = |result: Result<Outcome, fuelbox::Error>| result.unwrap_err().to_string();
    assert!(message(sandbox.exec(&shell, ["echo a\0b"])).contains("null character"));
    assert!(message(sandbox.run(Request::exec(&shell, NO_ARGUMENTS).input("x", 1))).contains("no variables"));
    assert!(message(sandbox.eval(Request::exec(&shell, NO_ARGUMENTS))).contains("`exec`"));
}

#[test]
fn only_status_0_commits() {
    for (shell, status) in shells().into_iter().zip([200, 1]) {
        let project = Project::new();
        let sandbox = project.sandbox(MountMode::Write);
        // WASI 0.2's own `exit` tells only success from failure.
        let outcome = sandbox.exec(&shell, ["write out.txt lost", "exit 200"]).unwrap();
        assert_eq!((outcome.status, outcome.error.unwrap().exit_code), (Status::Error, Some(status)));
        assert_eq!((outcome.changes.discarded.len(), project.read("out.txt")), (1, None));

        printed(sandbox.exec(&shell, ["write out.txt kept", "exit 0", "write out.txt never"]));
        assert_eq!(project.read("out.txt").unwrap(), "kept");
    }
}

#[test]
fn a_trap_is_the_programs_error_with_a_backtrace() {
    for shell in shells() {
        let project = Project::new();
        let outcome = project.sandbox(MountMode::Write).exec(&shell, ["write out.txt lost", "panic"]).unwrap();
        let problem = outcome.error.unwrap();
        assert_eq!((outcome.status, problem.kind.as_str(), project.read("out.txt")), (Status::Error, "trap", None));
        assert!(problem.traceback.unwrap().contains("  in shell::main\n  in shell::give_up\n"));
        assert!(String::from_utf8_lossy(&outcome.stderr).contains("asked to panic"));
    }
}

#[test]
fn every_limit_ends_a_program_and_discards_its_writes() {
    let cases: [(&str, &str, &[&str]); 8] = [
        ("fuel", "1e7", &["spin"]),
        ("memory", "16MiB", &["alloc 8", "alloc 9"]),
        ("output", "64KiB", &["flood"]),
        ("timeout", "100ms", &["sleep 3600000"]),
        ("written", "64KiB", &["fill big.bin 65"]),
        ("operations", "2", &["cat report.txt", "cat report.txt"]),
        ("files", "2", &["write b 1", "write c 1"]),
        ("stack", "", &["recurse"]),
    ];
    for shell in shells() {
        for (limit, amount, commands) in cases {
            let project = Project::new();
            let request = Request::exec(&shell, ["write a 1"].iter().chain(commands).copied());
            let request = request.limits(|limits| assert!(amount.is_empty() || limits.set(limit, amount).is_ok()));
            failed(project.sandbox(MountMode::Write).run(request), Status::Limit, limit);
            assert_eq!(project.read("a"), None, "{limit}");
        }
    }
}

#[test]
fn fuel_is_exactly_what_a_program_needs() {
    for shell in shells() {
        let sandbox = sandbox_with(|policy| (policy.clock, policy.seed) = (Some(0), Some(1)));
        let request = || Request::exec(&shell, ["write /tmp/a text", "cat /tmp/a", "alloc 30"]);
        let fuel = sandbox.cost(request()).unwrap().phases.total();
        assert_eq!(sandbox.run(request().limits(|limits| limits.fuel = fuel)).unwrap().usage.fuel, fuel);
        printed(sandbox.run(request().limits(|limits| limits.fuel = fuel)));
        failed(sandbox.run(request().limits(|limits| limits.fuel = fuel - 1)), Status::Limit, "fuel");
    }
}

#[test]
fn pulley_gives_the_same_outcome_and_fuel() {
    let mut policy = Policy::default();
    policy.seed = Some(1);
    for shell in shells() {
        let [native, pulley] = [true, false].map(|jit| {
            let sandbox = Sandbox::builder(policy.clone()).jit(jit).build().unwrap();
            let outcome = sandbox.exec(&shell, ["random", "alloc 3", "write /tmp/a b", "ls /tmp"]).unwrap();
            (outcome.status, outcome.stdout, outcome.usage.fuel)
        });
        assert_eq!(native, pulley);
    }
}

#[test]
fn a_pinned_clock_moves_only_by_sleeping_and_a_seed_pins_all_entropy() {
    for shell in shells() {
        let pinned = |seed| sandbox_with(|policy| (policy.clock, policy.seed) = (Some(1_700_000_000), Some(seed)));
        assert_eq!(printed(pinned(1).exec(&shell, ["now", "sleep 125", "now"])), "1700000000\n125\n1700000000.125\n");

        let random =
            |sandbox: Sandbox| Vec::from_iter(printed(sandbox.exec(&shell, ["random"])).split(' ').map(String::from));
        let all_differ = |first: Vec<String>, second: Vec<String>| first.iter().zip(&second).all(|(a, b)| a != b);
        assert_eq!(random(pinned(1)), random(pinned(1)));
        assert!(all_differ(random(pinned(1)), random(pinned(2))));
        assert!(all_differ(random(sandbox_with(|_| {})), random(sandbox_with(|_| {}))));
    }
}

#[test]
fn a_pinned_monotonic_clock_is_never_zero() {
    let exit_if_zero = module(
        r#"(module (import "wasi_snapshot_preview1" "clock_time_get" (func $now (param i32 i64 i32) (result i32)))
            (memory (export "memory") 1)
            (func (export "_start") (drop (call $now (i32.const 1) (i64.const 0) (i32.const 0)))
                (if (i64.eqz (i64.load (i32.const 0))) (then unreachable))))"#,
    );
    printed(sandbox_with(|policy| policy.clock = Some(0)).exec(&exit_if_zero, NO_ARGUMENTS));
}

#[test]
fn the_deadline_and_a_cancellation_stop_a_program_that_only_computes() {
    for shell in shells() {
        let (clock, cancellation) = (Clock::manual(), Cancellation::new());
        let sandbox = Sandbox::builder(Policy::default()).deadline_clock(clock.clone()).build().unwrap();
        let request = || Request::exec(&shell, ["echo ready", "spin"]);
        let late = request().on_output(move |_, _| clock.advance(Duration::from_secs(60)));
        failed(sandbox.run(late), Status::Limit, "timeout");
        let cancelled = request().cancellation(&cancellation).on_output(move |_, _| cancellation.cancel());
        failed(sandbox.run(cancelled), Status::Cancelled, "cancelled");
    }
}

#[test]
fn a_program_runs_in_a_tokio_task_and_can_be_dropped_while_it_sleeps() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    for shell in shells() {
        let project = Project::new();
        let sandbox = project.sandbox(MountMode::Write);
        runtime.block_on(async {
            let (ready, mut is_ready) = tokio::sync::mpsc::unbounded_channel();
            let request = Request::exec(&shell, ["write a 1", "sleep 1", "sleep 20000"])
                .on_output(move |_, _| _ = ready.send(()));
            let owned = sandbox.clone();
            let task = tokio::spawn(async move { owned.run_async(request).await });
            is_ready.recv().await;
            task.abort();
            assert!(task.await.unwrap_err().is_cancelled());
            assert_eq!(printed(sandbox.run_async(Request::exec(&shell, ["ls ."])).await), "report.txt\n");
        });
    }
}

#[test]
fn a_program_that_imports_sockets_starts_and_is_refused_each() {
    let (sender, receiver) = mpsc::channel();
    let sink = move |record: &AuditRecord| sender.send(record.json().to_owned()).map_err(std::io::Error::other);
    let (sandbox, [_, shell]) = (Sandbox::builder(Policy::default()).audit(sink).build().unwrap(), shells());
    let lines = printed(sandbox.exec(&shell, ["socket"]));
    assert!(lines.starts_with("tcp: Permission denied") && !lines.contains("granted"), "{lines}");
    assert_eq!(lines.lines().count(), 3);

    let records = Vec::from_iter(receiver.try_iter());
    assert_eq!(records.iter().filter(|record| record.contains("the sandbox has no sockets")).count(), 3);
    assert!(records[0].contains(r#""kind":"exec""#) && records[0].contains(r#""code_sha256":""#), "{records:?}");
}
