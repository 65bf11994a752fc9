//! Runs each `tests/python/**/*.py` in the sandbox, and compares what it prints with CPython's, in the `.out` beside it.
//!
//! `FUELBOX_TEST=text` picks the tests whose path contains that text. `cargo xtask record` regenerates the output.

#[path = "sandbox/isolation.rs"]
mod isolation;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, thread};

use fuelbox::{Mount, MountMode, Policy, Request, Sandbox};

#[test]
fn programs_print_what_cpython_prints() {
    let filter = env::var("FUELBOX_TEST").unwrap_or_default();
    let mut tests = find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/python"));
    tests.retain(|test| test.to_string_lossy().contains(&filter));
    let total = tests.len();
    assert!(total > 0, "there are no tests to run");

    let (queue, failures) = (Mutex::new(tests), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().pop();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(test) = next() {
                    if let Err(fault) = check(&test) {
                        failures.lock().unwrap().push(format!("{}: {fault}", test.display()));
                    }
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    assert!(failures.is_empty(), "{}\n\n{} of {total} failed", failures.join("\n\n"), failures.len());
}

fn find(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { find(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "py")).collect()
}

fn check(test: &Path) -> Result<(), String> {
    let expected = fs::read(test.with_extension("out")).map_err(|error| format!("no recorded output: {error}"))?;
    let scratch = tempfile::tempdir().unwrap();
    let policy = Policy::default().mount(Mount::new(scratch.path(), MountMode::Write)).allow_command("delete_file");
    let request = Request::new(fs::read_to_string(test).unwrap()).file_name("main.py");
    let outcome = Sandbox::new(isolation::switched(policy))
        .and_then(|sandbox| sandbox.run(request))
        .map_err(|error| error.to_string())?;
    match outcome.error {
        Some(problem) => Err(problem.traceback.unwrap_or(problem.message)),
        None if outcome.stdout == expected => Ok(()),
        None => Err(first_difference(&expected, &outcome.stdout)),
    }
}

fn first_difference(expected: &[u8], printed: &[u8]) -> String {
    let same = expected.iter().zip(printed).take_while(|(a, b)| a == b).count();
    let number = expected[..same].iter().filter(|&&byte| byte == b'\n').count();
    let line = |text: &[u8]| text.split(|&byte| byte == b'\n').nth(number).map(|line| line.escape_ascii().to_string());
    let [expected, printed] = [expected, printed].map(|text| line(text).unwrap_or_else(|| "(nothing)".into()));
    format!("line {} differs\nexpected: {expected}\n printed: {printed}", number + 1)
}
