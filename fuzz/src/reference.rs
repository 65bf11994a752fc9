//! CPython as an oracle: it runs the same script on the same input, and must give the same text.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use crate::interpreter;

static PYTHON: Mutex<Option<Child>> = Mutex::new(None);

/// Runs the script's `check` here and, if `FUZZ_PYTHON` names CPython 3.13, there too.
pub fn compare(script: &str, data: &[u8]) {
    let ours = interpreter::call_check(data);
    let Some(command) = env::var_os("FUZZ_PYTHON") else { return };
    let mut python = PYTHON.lock().unwrap();
    // It belongs to this worker, and ends when the worker's end closes its input.
    let python = python.get_or_insert_with(|| {
        let mut command = Command::new(command);
        command.args(["-I", "-Wignore"]).args(["reference", script].map(interpreter::script_path));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("FUZZ_PYTHON names a program")
    });
    let (Some(input), Some(output)) = (&mut python.stdin, &mut python.stdout) else { unreachable!("both are piped") };
    input.write_all((hex::encode(data) + "\n").as_bytes()).expect("CPython is reading");
    let mut theirs = String::new();
    BufReader::new(output).read_line(&mut theirs).expect("CPython answers");
    let theirs = theirs.strip_suffix('\n').expect("CPython lives");
    let input = String::from_utf8_lossy(data);
    assert!(theirs == "no opinion" || ours == theirs, "{input:?}\n fuelbox: {ours}\n CPython: {theirs}");
}
