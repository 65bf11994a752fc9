//! `fuelbox exec`, and the workers that compile and run WASI programs.

#[path = "../../../tests/wasi/build.rs"]
#[allow(dead_code)]
mod build;

use build::Target;

use crate::Folder;

const PINNED: &str = "clock = 1700000000\nseed = 1\nenvironment.REGION = 'eu'\n";

fn with_shell(target: Target) -> Folder {
    let folder = Folder::new();
    folder.write("sh.wasm", std::fs::read(build::rust("shell", target)).unwrap());
    folder
}

#[test]
fn every_ending_has_its_status() {
    let folder = with_shell(Target::Preview1);
    let exec = |rest: &[&str]| folder.piping("typed", &[&["exec", "sh.wasm", "--write", "."], rest].concat());
    exec(&["--stdin", "-", "--", "stdin", "write a 1"]).prints("typed");
    exec(&["--", "exit 3"]).complains(1, "ended with status 3");
    exec(&["--fuel", "1e6", "--", "spin"]).complains(4, "LIMIT: fuel");
    folder.fuelbox(&["exec", "missing.wasm"]).complains(2, "cannot read missing.wasm");
    folder.fuelbox(&["exec", "report.txt"]).complains(1, "cannot run report.txt: it is not WebAssembly");

    let failed = exec(&["--json", "--", "write a 2", "exit 33"]);
    assert_eq!((failed.status, &failed.json()["error"]["exit_code"], folder.read("a")), (1, &33.into(), "1".into()));
    let crashed = exec(&["--", "panic"]);
    assert!(crashed.status == 1 && crashed.stderr.contains("  in shell::give_up\n"), "{crashed:?}");
}

#[test]
fn a_worker_gives_the_same_outcome_and_fuel() {
    let cases: [&[&str]; 9] = [
        &["args", "env", "now", "sleep 5", "random", "stat report.txt", "write /tmp/a 1", "ls /tmp", "alloc 9"],
        &["cat report.txt", "cat secrets.txt"],
        &["socket"],
        &["panic"],
        &["recurse"],
        &["alloc 300"],
        &["spin"],
        &["flood"],
        &["exit 9"],
    ];
    for target in [Target::Preview1, Target::Preview2] {
        let folder = with_shell(target);
        folder.write("policy.toml", format!("{PINNED}[limits]\nfuel = 1e8\noutput = '64KiB'"));
        for commands in cases {
            let [local, isolated] = [&[][..], &["--isolate"]].map(|flag| {
                let start = ["exec", "sh.wasm", "--json", "--read", ".", "--policy", "policy.toml"];
                folder.fuelbox(&[&start, flag, &["--"], commands].concat()).json()
            });
            assert_eq!(local, isolated, "{commands:?}");
        }
    }
}

#[test]
fn isolated_python_calls_an_isolated_program() {
    let folder = with_shell(Target::Preview2);
    folder.write("policy.toml", "programs.sh.module = 'sh.wasm'\ntools.sh.timeout = '3s'");
    let code = "open('a', 'w').write('1')\nprint(sh(['append a 2', 'cat a'])['stdout'])\nsh(['spin'])";
    let flags = ["--policy", "policy.toml", "--write", ".", "--isolate", "--fuel", "1e15", "--json"];
    let outcome = folder.fuelbox(&[&["run", "-c", code][..], &flags].concat()).json();
    assert_eq!(outcome["stdout"], "12\n");
    assert!(outcome["error"]["message"].as_str().unwrap().contains("sh() took longer than 3s"), "{outcome}");
    assert!(folder.fuelbox(&["policy", "--policy", "policy.toml"]).stdout.contains("sh.wasm, with the run's files"));
}

#[test]
fn a_calls_timeout_holds_for_a_worker_that_says_nothing() {
    let folder = Folder::new();
    let busy = r#"(module (import "wasi_snapshot_preview1" "args_get" (func $get (param i32 i32) (result i32)))
        (memory (export "memory") 50) (func (export "_start") (loop (drop (call $get (i32.const 0) (i32.const 64))) (br 0))))"#;
    folder.write("busy.wasm", wat::parse_str(busy).unwrap());
    folder.write("policy.toml", "programs.busy.module = 'busy.wasm'\ntools.busy.timeout = '500ms'");
    let outcome =
        folder.fuelbox(&["run", "-c", "busy(['x' * 3_000_000])", "--policy", "policy.toml", "--isolate", "--json"]);
    assert!(outcome.json()["error"]["message"].as_str().unwrap().contains("busy() took longer"), "{outcome:?}");
}

#[test]
fn a_worker_that_cannot_read_the_cache_is_sent_the_code() {
    let folder = with_shell(Target::Preview1);
    folder.fuelbox(&["exec", "sh.wasm", "--isolate", "--cache", "report.txt", "--", "echo hello"]).prints("hello\n");
}

#[test]
fn cost_reports_a_programs_fuel_and_changes_no_file() {
    let folder = with_shell(Target::Preview1);
    folder.write("policy.toml", PINNED);
    let flags = ["--policy", "policy.toml", "--write", ".", "--json", "--", "write a 1"];
    let measured = folder.fuelbox(&[&["cost", "--program", "sh.wasm"][..], &flags].concat()).json();
    assert!(!folder.path("a").exists());
    assert_eq!(
        measured[0]["fuel"],
        folder.fuelbox(&[&["exec", "sh.wasm"][..], &flags].concat()).json()["usage"]["fuel"]
    );
}

/// Each level instantiates the one below twice, which no count of its instructions shows.
fn exponential_component(levels: usize) -> Vec<u8> {
    let level = |number: usize| {
        let below = number - 1;
        format!(
            "(component $c{number} (alias outer $top $c{below} (component $b)) (instance (instantiate $b)) (instance (instantiate $b)))"
        )
    };
    let first = "(component $c0 (core module $m) (core instance (instantiate $m)))";
    let others = String::from_iter((1..=levels).map(level));
    wat::parse_str(format!("(component $top {first} {others} (instance (instantiate $c{levels})))")).unwrap()
}

fn compiling_meets(limit: &str, value: &str) {
    let folder = Folder::new();
    folder.write("bomb.wasm", exponential_component(40));
    folder.write("policy.toml", format!("{limit} = '{value}'"));
    folder.fuelbox(&["exec", "bomb.wasm", "--policy", "policy.toml"]).complains(4, limit);
}

#[test]
fn a_compiler_is_ended_when_it_needs_too_much_time() {
    compiling_meets("wasi.compile_time", "300ms");
}

#[test]
fn a_compiler_is_ended_when_it_needs_too_much_memory() {
    compiling_meets("wasi.compile_memory", "96MiB");
}
