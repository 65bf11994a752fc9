//! Source to bytecode to the VM. The bytecode must keep the promises that the VM relies on without checking.

#![no_main]

#[path = "../../guest/compile/tests/suite/verifier.rs"]
mod verifier;

use fuelbox_compile::{CompileError, Mode, Options, compile, load, store};
use fuelbox_core::value;
use fuelbox_fuzz::apart::{self, Worker};
use fuelbox_fuzz::interpreter::{self, NO_INPUTS};
use fuelbox_runtime::host::{Completion, Program, Success};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(init: apart::start(Worker::Fresh, prepare, check), |data: &[u8]| -> Corpus {
    let Ok(source) = str::from_utf8(data) else { return Corpus::Reject };
    // Most mutations are not Python, and need no worker.
    if compiles(source) { apart::check(data) } else { Corpus::Keep }
});

fn compiles(source: &str) -> bool {
    let functions = ["len", "sum", "max"].map(String::from);
    let (basic, formula) = (Mode::Expression { functions: &functions }, Mode::Formula { functions: &functions });
    let others = [Mode::Exec, Mode::Eval, Mode::Library, basic, formula];
    compiles_as(source, others[source.len() % others.len()]);
    compiles_as(source, Mode::Program)
}

fn compiles_as(source: &str, mode: Mode<'_>) -> bool {
    let compiled = compile(source, &Options::new(mode));
    match &compiled {
        Ok(code) => verifier::verify(code, 0),
        Err(CompileError::Syntax { start, end, .. }) => {
            assert!(source.get(*start as usize..*end as usize).is_some(), "an error lies outside the source");
        }
        Err(_) => {}
    }
    compiled.is_ok()
}

fn prepare() {
    interpreter::start();
    fuelbox_runtime::import::import("traceback").expect("it is in the library");
    fuelbox_runtime::heap::collector::freeze();
}

fn check(data: &[u8]) {
    let source = str::from_utf8(data).expect("it compiled");
    if let Ok(code) = compile(source, &Options::new(Mode::Library)) {
        let stored = store(&code).leak();
        assert!(store(&load(stored)) == stored, "storing changes the code");
    }
    let profiled = data.len().is_multiple_of(8);
    match fuelbox_interpreter::run(Program { in_session: false, profiled, ..interpreter::program(source, NO_INPUTS) }) {
        Completion::Returned(Success { value: Ok(encoded), .. }) => {
            value::codec::decode(&encoded, u64::MAX).expect("the host can read a result");
        }
        Completion::Raised(exception) if !source.contains("SystemError") => {
            assert_ne!(exception.kind, "SystemError", "{}", exception.traceback);
        }
        _ => {}
    }
    fuelbox_runtime::heap::collector::collect();
}
