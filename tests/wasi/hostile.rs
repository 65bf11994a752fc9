//! Programs that are written to get round a limit, or to make the host fail.

use std::task::{Context, Poll, Waker};

use super::*;

const IMPORTS: &str = r#"
    (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_readdir" (func $list (param i32 i32 i32 i64 i32) (result i32)))
    (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "args_get" (func $arguments (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 100)
    (data (i32.const 100) ".")"#;

const OPEN_FOLDER: &str = "(call $open (i32.const 3) (i32.const 1) (i32.const 100) (i32.const 1) (i32.const 2)
    (i64.const 0) (i64.const 0) (i32.const 0) (i32.const 8))";

fn command(declarations: &str, body: &str) -> Module {
    module(&format!(r#"(module {IMPORTS} {declarations} (func (export "_start") (local i32) {body}))"#))
}

/// A component that instantiates a module with `declarations` several times.
fn component(declarations: &str, instances: usize) -> Module {
    let others = "(core instance (instantiate $m))".repeat(instances - 1);
    module(&format!(
        r#"(component (core module $m {declarations}) {others} (core instance $i (instantiate $m))
            (func $run (result (result)) (canon lift (core func $i "run")))
            (instance $command (export "run" (func $run)))
            (export "wasi:cli/run@0.2.0" (instance $command)))"#
    ))
}

fn run(module: &Module) -> Result<Outcome, fuelbox::Error> {
    sandbox_with(|policy| (policy.limits.memory, policy.limits.fuel) = (32 << 20, 200_000_000))
        .exec(module, NO_ARGUMENTS)
}

#[test]
fn the_memory_limit_is_over_all_memories_and_tables() {
    let succeed = r#"(func (export "run") (result i32) (i32.const 0))"#;
    let greedy = [
        command("(memory 250) (memory 250)", ""),
        command("(memory $other 1)", "(loop (drop (memory.grow $other (i32.const 1))) (br 0))"),
        command(&"(table 1000000 funcref)".repeat(4), ""),
        command("(table 0 funcref)", "(drop (table.grow (ref.null func) (i32.const 0x7fffffff)))"),
        component(&format!("(memory 200) {succeed}"), 3),
        component(&format!("(table 1000000 funcref) {succeed}"), 5),
    ];
    for (index, module) in greedy.iter().enumerate() {
        let outcome = sandbox_with(|policy| policy.limits.memory = 32 << 20).exec(module, NO_ARGUMENTS).unwrap();
        assert_eq!(outcome.error.map(|problem| problem.kind).as_deref(), Some("memory"), "{index}");
    }
    assert_eq!(run(&component(&format!("(memory 200) {succeed}"), 2)).unwrap().usage.memory >> 20, 25);
}

#[test]
fn there_are_only_so_many_memories_and_instances() {
    let succeed = r#"(func (export "run") (result i32) (i32.const 0))"#;
    assert!(failed(run(&command(&"(memory 0)".repeat(8), "")), Status::Error, "InvalidModule").contains("8 memories"));
    assert!(
        failed(run(&component(&format!("(memory 0) {succeed}"), 9)), Status::Error, "trap").contains("memory count")
    );
    assert!(failed(run(&component(succeed, 65)), Status::Error, "trap").contains("instance count"));
    for bulk in ["(global i32 (i32.const 0))".repeat(20_000), format!("(elem func {})", "0 ".repeat(20_000))] {
        let copies = component(&format!("{succeed} {bulk}"), 60);
        assert!(failed(run(&copies), Status::Error, "InvalidModule").contains("too many globals"));
    }
}

#[test]
fn code_that_runs_at_instantiation_is_metered() {
    failed(run(&command("(func $early (loop (br 0))) (start $early)", "")), Status::Limit, "fuel");
    let early = r#"(func $early (loop (br 0))) (start $early) (func (export "run") (result i32) (i32.const 0))"#;
    failed(run(&component(early, 1)), Status::Limit, "fuel");
}

#[test]
fn a_handler_cannot_catch_a_limit() {
    let body = "(block $caught (try_table (catch_all $caught) (drop (memory.grow (i32.const 5000)))))";
    failed(run(&command("", body)), Status::Limit, "memory");
    printed(run(&command("(tag $own)", "(block $caught (try_table (catch_all $caught) (throw $own)))")));
    failed(run(&command("(tag $own)", "(throw $own)")), Status::Error, "trap");
}

#[test]
fn the_hosts_work_is_charged() {
    for call in ["(call $random (i32.const 0) (i32.const 100000))", "(call $arguments (i32.const 0) (i32.const 64))"] {
        let request = Request::exec(&command("", &format!("(loop (drop {call}) (br 0))")), NO_ARGUMENTS);
        failed(sandbox_with(|policy| policy.limits.fuel = 100_000).run(request), Status::Limit, "fuel");
    }
}

#[test]
fn bad_pointers_and_sizes_are_errors_of_the_program() {
    let store = "(i32.store (i32.const 0) (i32.const 6553599)) (i32.store (i32.const 4) (i32.const -1))";
    let traps = [
        format!("{store} (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))"),
        "(drop (call $write (i32.const 1) (i32.const -8) (i32.const 2) (i32.const 8)))".into(),
        "(drop (call $random (i32.const 0) (i32.const -1)))".into(),
        "(drop (call $list (i32.const 3) (i32.const -9) (i32.const -1) (i64.const 0) (i32.const 8)))".into(),
    ];
    for body in traps {
        failed(run(&command("", &body)), Status::Error, "trap");
    }
    let exit_with =
        |call: &str| run(&command("", &format!("(call $exit {call})"))).unwrap().error.and_then(|it| it.exit_code);
    assert_eq!(exit_with("(call $write (i32.const 1) (i32.const 0) (i32.const -1) (i32.const 8))"), Some(28));
    assert_eq!(exit_with("(call $write (i32.const -1) (i32.const 0) (i32.const 1) (i32.const 8))"), Some(8));
    assert_eq!(exit_with("(call $list (i32.const 3) (i32.const 0) (i32.const 64) (i64.const -1) (i32.const 8))"), None);
    assert_eq!(exit_with("(i32.const -1)"), Some(-1));
    let no_memory = r#"(module (import "wasi_snapshot_preview1" "sched_yield" (func (result i32))) (func (export "_start") (drop (call 0))))"#;
    failed(run(&module(no_memory)), Status::Error, "trap");
}

#[test]
fn descriptors_run_out_and_open_listings_count_as_memory() {
    let until_it_fails = format!("(loop (br_if 0 (i32.eqz (local.tee 0 {OPEN_FOLDER})))) (call $exit (local.get 0))");
    assert_eq!(run(&command("", &until_it_fails)).unwrap().error.unwrap().exit_code, Some(33));

    let project = Project::new();
    (0..50).for_each(|number| project.write(&format!("{number:0>200}"), ""));
    let list =
        "(drop (call $list (i32.load (i32.const 8)) (i32.const 200) (i32.const 24) (i64.const 0) (i32.const 12)))";
    let hoarder = command("", &format!("(loop (if (i32.eqz {OPEN_FOLDER}) (then {list} (br 1))))"));
    let request = Request::exec(&hoarder, NO_ARGUMENTS).limits(|limits| limits.memory = 7 << 20);
    failed(project.sandbox(MountMode::Read).run(request), Status::Limit, "memory");
}

#[test]
fn a_backtrace_is_short_and_plain_whatever_the_names() {
    let name = format!("\\1b[2J\\n{}", "x".repeat(50_000));
    let deep = format!(
        r#"(func $deep (@name "{name}") (param i32) (if (local.get 0) (then (call $deep (i32.sub (local.get 0) (i32.const 1))))) unreachable)"#
    );
    let traceback = run(&command(&deep, "(call $deep (i32.const 500))")).unwrap().error.unwrap().traceback.unwrap();
    assert!(traceback.lines().count() == 52 && traceback.len() < 60_000 && !traceback.contains('\x1b'), "{traceback}");
}

/// How often a run lets others go on, which is also when its deadline is checked.
fn yields(module: &Module) -> usize {
    let sandbox = sandbox_with(|_| {});
    printed(sandbox.exec(module, NO_ARGUMENTS));
    let mut run = std::pin::pin!(sandbox.run_async(Request::exec(module, NO_ARGUMENTS)));
    (0..).find(|_| matches!(run.as_mut().poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(_))).unwrap()
}

#[test]
fn a_large_copy_or_fill_yields_on_the_way_in_any_memory() {
    let (size, memories) = (100 << 20, "(memory $a 1700) (memory $b 1700)");
    let fill = format!("(memory.fill $b (i32.const 1) (i32.const 7) (i32.const {size}))");
    let copy = format!("(memory.copy $a $b (i32.const 9) (i32.const 0) (i32.const {size}))");
    let byte = |address: usize| format!("(i32.load8_u $a (i32.const {address}))");
    let check = format!(
        "(call $exit (i32.add (i32.add {} {}) (i32.sub {} (i32.const 7))))",
        byte(9),
        byte(size + 9),
        byte(size + 8)
    );
    assert!(yields(&command(memories, &format!("{fill} {copy} {check}"))) >= 18);
    assert!(
        yields(&component(&format!(r#"{memories} (func (export "run") (result i32) {fill} (i32.const 0))"#), 1)) >= 9
    );
    let beyond = "(memory.copy (i32.const 9) (i32.const 0) (i32.const -5))";
    assert!(failed(run(&command("", beyond)), Status::Error, "trap").contains("out of bounds"));
}
