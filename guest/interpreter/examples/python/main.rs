//! Runs a Python file natively, with no sandbox and no limits, for quick work on the interpreter.
//!
//! `cargo run --example python -- FILE [ARGUMENTS…]`. The library is read from its sources, so it needs no rebuild.

mod system;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, thread};

use fuelbox_compile::bytecode::Code;
use fuelbox_compile::{Mode, Options, compile};
use fuelbox_runtime::host::{Completion, Limits, Program};

fn find(module: &str) -> Option<(Code, bool)> {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lib/python").join(module.replace('.', "/"));
    let (source, is_package) = match fs::read_to_string(stem.join("__init__.py")) {
        Ok(source) => (source, true),
        Err(_) => (fs::read_to_string(stem.with_extension("py")).ok()?, false),
    };
    let code = compile(&source, &Options::new(Mode::Library)).unwrap_or_else(|error| panic!("{module}: {error:?}"));
    Some((code, is_package))
}

fn run() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let file_name = arguments.first().expect("name a Python file").clone();
    fuelbox_interpreter::start(Box::leak(Box::default()) as &system::System, find);
    let completion = fuelbox_interpreter::run(Program {
        source: fs::read_to_string(&file_name).expect("the file is readable UTF-8"),
        file_name,
        inputs: vec![11, 0, 0, 0, 0],
        arguments,
        environment: Vec::new(),
        working_directory: env::current_dir().expect("there is a working directory").display().to_string(),
        profiled: false,
        in_session: false,
        tools: 0,
        internal: false,
        limits: Limits { memory: 256 << 20, nesting: 200, recursion: 1000, result_size: 4 << 20 },
    });
    let Completion::Raised(exception) = completion else { return ExitCode::SUCCESS };
    eprint!("{}", exception.traceback);
    ExitCode::FAILURE
}

fn main() -> ExitCode {
    let interpreter = thread::Builder::new().stack_size(1 << 30).spawn(run).expect("a thread starts");
    interpreter.join().unwrap_or(ExitCode::from(5))
}
