//! A module is untrusted before it runs, too.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::*;

const EMPTY: &str = r#"(module (func (export "_start")))"#;

#[test]
fn what_is_no_command_is_refused_with_its_cause() {
    let text = |text| wat::parse_str(text).unwrap();
    let cases = [
        (Vec::new(), "it is empty"),
        (EMPTY.into(), "text format"),
        (b"\x7fELF".into(), "not WebAssembly"),
        (text(EMPTY)[..20].into(), "unexpected end"),
        (text("(module)"), "exports no function `_start`"),
        (text("(component)"), "not a command"),
        (text(r#"(module (import "env" "system" (func)) (func (export "_start")))"#), "`env::system`"),
        (
            text(r#"(module (import "wasi_snapshot_preview1" "sock_open" (func)) (func (export "_start")))"#),
            "sock_open",
        ),
        (text(r#"(module (import "wasi_snapshot_preview1" "fd_close" (func)) (func (export "_start")))"#), "fd_close"),
        (
            text(r#"(component (import "wasi:http/outgoing-handler@0.2.0" (instance (export "handle" (func)))))"#),
            "wasi:http",
        ),
        (text("(module (memory 1 1 shared))"), "shared"),
        (text("(module (memory i64 1))"), "64"),
        (text(r#"(module (import "\1b[2J" "\n" (func)))"#), r"\u{1b}[2J"),
    ];
    for (binary, cause) in cases {
        let outcome = sandbox_with(|_| {}).exec(&Module::new("bad.wasm", binary), NO_ARGUMENTS);
        let message = failed(outcome, Status::Error, "InvalidModule");
        assert!(message.starts_with("cannot run bad.wasm: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_module_is_refused_or_runs() {
    let (sandbox, mut random) = (sandbox_with(|policy| policy.limits.fuel = 1_000_000), fastrand::Rng::with_seed(7));
    let text = r#"(module (memory 1) (table 2 funcref) (elem (i32.const 0) $f) (data (i32.const 0) "abc")
        (func $f (export "_start") (local i32) (memory.copy (i32.const 0) (i32.const 1) (local.get 0))))"#;
    let mut kinds = std::collections::BTreeSet::new();
    for _ in 0..150 {
        let mut binary = wat::parse_str(text).unwrap();
        let index = random.usize(8..binary.len());
        binary[index] = random.u8(..);
        kinds.insert(sandbox.exec(&Module::new("damaged", binary), NO_ARGUMENTS).unwrap().error.map(|it| it.kind));
    }
    assert!(kinds.contains(&None) && kinds.contains(&Some("InvalidModule".into())), "{kinds:?}");
}

#[test]
fn a_module_that_is_too_large_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("huge.wasm")).unwrap().set_len(129 << 20).unwrap();
    let huge = Module::open(folder.path().join("huge.wasm")).unwrap();
    assert!(failed(sandbox_with(|_| {}).exec(&huge, NO_ARGUMENTS), Status::Limit, "wasi.size").contains("128 MiB"));
    let (small, strict) = (module(EMPTY), sandbox_with(|policy| policy.wasi.size = 10));
    failed(strict.exec(&small, NO_ARGUMENTS), Status::Limit, "wasi.size");
    printed(sandbox_with(|_| {}).exec(&small, NO_ARGUMENTS));
    #[cfg(unix)]
    failed(strict.exec(&Module::open("/dev/zero").unwrap(), NO_ARGUMENTS), Status::Limit, "wasi.size");
}

#[test]
fn a_small_module_that_would_swamp_the_compiler_is_refused() {
    let wide = "i32 ".repeat(1000);
    let locals_in_loops =
        format!("(func (local {}) {} {})", "i32 ".repeat(2000), "loop ".repeat(1000), "end ".repeat(1000));
    let wide_calls = format!(
        "(func $f (param {wide}) (result {wide}) {} {})",
        "local.get 0 ".repeat(1000),
        "call $f ".repeat(20_000)
    );
    let wide_branches =
        format!("(func (result {wide}) {} br_table {})", "i32.const 0 ".repeat(1001), "0 ".repeat(20_000));
    let many_functions = "(func)".repeat(600_000);
    let deep_loops = format!("(func {} {})", "loop ".repeat(20_000), "end ".repeat(20_000));
    let locals_in_blocks = format!("(func (local {}) {})", "i32 ".repeat(40_000), "(block)".repeat(5000));
    for body in [deep_loops, locals_in_blocks, locals_in_loops, wide_calls, wide_branches, many_functions] {
        let outcome = sandbox_with(|_| {}).exec(&module(&format!("(module {body})")), NO_ARGUMENTS);
        assert!(failed(outcome, Status::Limit, "wasi.compile_memory").contains("raise wasi.compile_memory"));
    }
}

#[test]
fn a_run_waits_for_the_compiler_only_so_long() {
    let (cache, mut policy) = (tempfile::tempdir().unwrap(), Policy::default());
    policy.wasi.compile_time = Duration::ZERO;
    let sandbox = Sandbox::builder(policy).cache_directory(cache.path().join("cache")).build().unwrap();
    failed(sandbox.exec(&module(EMPTY), NO_ARGUMENTS), Status::Limit, "wasi.compile_time");
}

#[test]
fn native_code_is_cached_by_content_and_the_cache_is_bounded() {
    let (folder, compiled) = (tempfile::tempdir().unwrap(), Arc::new(AtomicUsize::new(0)));
    let exec = |name: &str, number: usize| {
        let counter = Arc::clone(&compiled);
        let builder =
            Sandbox::builder(Policy::default()).on_compile(move || _ = counter.fetch_add(1, Ordering::Relaxed));
        let binary =
            wat::parse_str(format!(r#"(module (func (export "_start") (drop (i32.const {number}))))"#)).unwrap();
        let sandbox = builder.cache_directory(folder.path().join("cache")).build().unwrap();
        printed(sandbox.exec(&Module::new(name, binary), NO_ARGUMENTS));
        compiled.load(Ordering::Relaxed)
    };
    assert_eq!([exec("a.wasm", 0), exec("b.wasm", 0), exec("a.wasm", 1)], [1, 1, 2]);
    (2..40).for_each(|number| _ = exec("a.wasm", number));
    // Each has a lock file.
    assert_eq!(fs::read_dir(folder.path().join("cache/programs-1")).unwrap().count(), 2 * 32);
}
