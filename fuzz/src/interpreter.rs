//! The interpreter, on a host that has nothing: no files, tools or input, and a clock that only sleeping moves.

use std::cell::Cell;
use std::io::{self, Write};
use std::{env, fs};

use fuelbox_runtime::host::{
    Access, Answer, Channel, Completion, Entry, Failure, Forbidden, Handle, Host, Limit, Limits, Metadata, Program,
    Success, Ticket, Tool, ToolFailure,
};

use crate::apart;

pub const LIMITS: Limits = Limits { memory: apart::MEMORY as u64, nesting: 200, recursion: 200, result_size: 1 << 20 };

/// The encoding of an empty dict.
pub const NO_INPUTS: &[u8] = &[11, 0, 0, 0, 0];

pub fn start() {
    let host = Nothing { clock: Cell::new(0), shows_output: env::var_os("FUZZ_SHOW").is_some() };
    fuelbox_interpreter::initialise(Box::leak(Box::new(host)));
}

pub fn program(source: &str, inputs: &[u8]) -> Program {
    Program {
        source: source.into(),
        file_name: "main.py".into(),
        inputs: inputs.into(),
        arguments: vec!["main.py".into()],
        environment: Vec::new(),
        working_directory: "/".into(),
        in_session: true,
        tools: 0,
        internal: false,
        profiled: false,
        limits: LIMITS,
    }
}

pub fn script_path(name: &str) -> String {
    format!("{}/python/{name}.py", env!("CARGO_MANIFEST_DIR"))
}

/// Starts the interpreter, and runs these files of `python/` in it. The last defines `check(data)`.
pub fn start_with(scripts: &[&str]) {
    start();
    for name in scripts {
        run(&fs::read_to_string(script_path(name)).expect("the script is readable"), NO_INPUTS);
    }
    fuelbox_runtime::heap::collector::freeze();
}

/// The encoding of `{"data": data}`.
pub fn data_input(data: &[u8]) -> Vec<u8> {
    [b"\x0b\x01\0\0\0\x07\x04\0\0\0data\x08", &(data.len() as u32).to_le_bytes()[..], data].concat()
}

/// The text that the script's `check` returns. It must not raise.
pub(crate) fn call_check(data: &[u8]) -> String {
    let Ok(encoded) = run("check(data)", &data_input(data)).value else { apart::stop_at_limit() };
    String::from_utf8_lossy(encoded.get(5..).unwrap_or_default()).into()
}

fn run(source: &str, inputs: &[u8]) -> Success {
    match fuelbox_interpreter::run(program(source, inputs)) {
        Completion::Returned(success) => success,
        Completion::Raised(exception) => panic!("{}\n{}", exception.message, exception.traceback),
        Completion::Disallowed(reason) => panic!("{reason}"),
    }
}

struct Nothing {
    clock: Cell<u64>,
    shows_output: bool,
}

/// Methods that refuse whatever they are asked.
macro_rules! refuse {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $(_: $parameter),*) -> Result<$result, Failure> {
            Err(Failure::Refused("there are no files".into()))
        }
    )*};
}

impl Host for Nothing {
    fn write(&self, _: Channel, bytes: &[u8]) {
        if self.shows_output {
            io::stdout().write_all(bytes).expect("the stream is open");
        }
    }

    fn read(&self, _: u32) -> Vec<u8> {
        Vec::new()
    }

    fn wall_clock(&self) -> i64 {
        self.clock.get().try_into().unwrap_or(i64::MAX)
    }

    fn monotonic_clock(&self) -> u64 {
        self.clock.get()
    }

    fn sleep(&self, nanoseconds: u64) {
        self.clock.set(self.clock.get().saturating_add(nanoseconds));
    }

    fn entropy(&self, length: u32) -> Vec<u8> {
        vec![0x5a; length as usize]
    }

    fn exceed(&self, _: Limit) -> ! {
        apart::stop_at_limit()
    }

    fn close(&self, _: Handle) {}

    fn available(&self) -> Vec<Tool> {
        Vec::new()
    }

    fn start(&self, _: &str, _: &[u8]) -> Result<Ticket, ToolFailure> {
        Err(ToolFailure::Refused("there are no tools".into()))
    }

    fn wait(&self, _: Option<u64>) -> Option<Answer> {
        None
    }

    refuse! {
        open(&[u8], Access, u16) -> Handle;
        read_at(Handle, u64, u32) -> Vec<u8>;
        write_at(Handle, Option<u64>, &[u8]) -> u64;
        size(Handle) -> u64;
        resize(Handle, u64) -> ();
        stat(&[u8], bool) -> Metadata;
        list_directory(&[u8]) -> Vec<Entry>;
        resolve(&[u8]) -> Vec<u8>;
        create_directory(&[u8], u16) -> ();
        remove_file(&[u8]) -> ();
        remove_directory(&[u8]) -> ();
        rename(&[u8], &[u8]) -> ();
        set_mode(&[u8], u16) -> ();
        set_modified(&[u8], Option<i64>) -> ();
        copy_extended_attributes(&[u8], &[u8]) -> ();
        attempt(Forbidden) -> ();
    }
}
