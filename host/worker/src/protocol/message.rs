//! What a worker and its parent say to each other. Whatever a worker says is hostile, and enters through [`decode`].
//!
//! The parent sends one request at a time. The worker sends messages until it has carried that out, and waits for an
//! answer to those that say so. A `store_fuel` is the fuel that the worker says is left.
//!
//! This file needs only `wire`, the tables of imports and the types of the WIT file, so that it can be fuzzed without
//! Wasmtime.

use super::wasi;
use super::wire::{self, HEADER, Malformed, Reader, Wire, messages, records, variants};
use super::wit::{console, files, profiler, runs};

/// The answer to [`FromWorker::Hello`].
pub struct Setup {
    /// A run's memory limit.
    pub memory: u64,
    /// With neither this nor a `program`, only the confinement is wanted.
    pub guest: Option<GuestSetup>,
    pub program: Option<ProgramTask>,
    /// A file that the worker must be unable to open once it is confined.
    pub test_file: String,
}

impl Setup {
    /// What the worker's own memory limit is derived from. A runtime starts with much that a run is not charged for.
    pub fn guest_memory(&self) -> u64 {
        let runtime = self.guest.as_ref().filter(|guest| guest.is_runtime);
        self.memory.saturating_add(runtime.map_or(0, |runtime| runtime.fixed_memory))
    }
}

/// Which guest a worker is to load, and how.
pub struct GuestSetup {
    pub digest: [u8; 32],
    pub fixed_memory: u64,
    pub is_runtime: bool,
    pub jit: bool,
    pub cache: Option<String>,
}

/// What holds a worker in, in words.
#[derive(Default)]
pub struct Confinement {
    pub enforced: Vec<String>,
    /// What this system lacks.
    pub gaps: Vec<String>,
}

/// A WASI program to load, and what it is started with.
pub struct ProgramSetup {
    pub digest: [u8; 32],
    pub jit: bool,
    pub cache: Option<String>,
    pub invocation: wasi::Invocation,
}

messages! {
    /// The one thing that a worker does for a WASI program.
    enum ProgramTask {
        /// It answers with `Compiled`, and is never ready.
        Compile(binary: Vec<u8>, jit: bool, max_memory: u64),
        /// Once it is ready, it is sent the fuel.
        Run(setup: ProgramSetup),
    }

    enum ToWorker {
        Evaluate(fuel: u64, expression: runs::Expression),
        Run(fuel: u64, program: runs::Program),
        PrepareRows(fuel: u64, expression: runs::Expression, columns: Vec<String>),
        EvaluateRows(fuel: u64, rows: Vec<u8>, is_limited: bool),
        Snapshot,
        /// Drop the instance. It has no answer, and goes without saying after a one-shot job.
        DropInstance,
        /// The pages in which a state differs from a new instance's.
        Restore(length: u64, numbers: Vec<u32>, bytes: Vec<u8>),
    }

    enum FromWorker {
        /// It stays the first variant, so that any two versions can tell that they differ.
        Hello(build: String),
        /// The cache has no compiled guest for it. Answered with one.
        NeedsCode,
        Ready(confinement: Confinement),
        CannotStart(reason: String),

        /// Answered with the import's result and any new amount of fuel, unless the import is a notice.
        Call(store_fuel: u64, import: Import),
        /// The memory that the guest has.
        MemoryInUse(bytes: u64),
        /// The memory that the guest would like to have. Answered with whether it may.
        MemoryRequest(bytes: u64),
        /// It is still computing, and has at most this much left.
        Progress(store_fuel: u64),

        Completed(store_fuel: u64, completion: runs::Completion),
        Evaluated(store_fuel: u64),
        Restored,
        Stopped(store_fuel: Option<u64>, reason: StopReason),
        /// The answer to `Snapshot`: the pages that have changed since the last.
        ChangedPages(length: u64, numbers: Vec<u32>, bytes: Vec<u8>),

        Compiled(artifact: Result<Vec<u8>, wasi::Rejection>),
        /// Answered with the import's result.
        ProgramCall(store_fuel: u64, import: ProgramImport),
        Exited(store_fuel: u64, exit: wasi::Exit),
    }

    /// The endings that only the worker can see.
    enum StopReason {
        Fuel,
        Memory,
        Nesting,
        Stack,
        Fault(message: String),
    }
}

macro_rules! declare_import {
    ($($kind:ident { $($interface:ident::$name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)* })*) => {
        messages! {
            /// A call from the guest. Each variant is named after the method of `Host` that serves it.
            #[allow(non_camel_case_types)]
            enum Import { $($($name($($argument: $type),*),)*)* }
        }
    };
}

super::with_imports!(declare_import);

macro_rules! declare_program_import {
    ($($kind:ident { $($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)* })*) => {
        messages! {
            /// As [`Import`], from a WASI program.
            #[allow(non_camel_case_types)]
            enum ProgramImport { $($($name($($argument: $type),*),)*)* }
        }
    };
}

super::with_wasi_imports!(declare_program_import);

impl FromWorker {
    pub fn store_fuel(&self) -> Option<u64> {
        match *self {
            Self::Call(store_fuel, _)
            | Self::ProgramCall(store_fuel, _)
            | Self::Exited(store_fuel, _)
            | Self::Progress(store_fuel)
            | Self::Completed(store_fuel, _)
            | Self::Evaluated(store_fuel) => Some(store_fuel),
            Self::Stopped(store_fuel, _) => store_fuel,
            _ => None,
        }
    }
}

pub enum Decoded {
    /// And the number of bytes that it took.
    Complete(FromWorker, usize),
    /// At least this many more bytes are needed.
    Incomplete(usize),
}

/// Decodes the first frame in `bytes`. Neither it, nor all that decoding it allocates, may be larger than `max_size`.
pub fn decode(bytes: &[u8], max_size: usize) -> Result<Decoded, Malformed> {
    let Some((header, rest)) = bytes.split_first_chunk() else { return Ok(Decoded::Incomplete(HEADER - bytes.len())) };
    let length = usize::try_from(u64::from_le_bytes(*header)).ok().filter(|&length| length <= max_size);
    let length = length.ok_or(Malformed)?;
    match rest.get(..length) {
        Some(body) => Ok(Decoded::Complete(wire::parse(body, max_size)?, HEADER + length)),
        None => Ok(Decoded::Incomplete(length - rest.len())),
    }
}

records! {
    Setup { memory, guest, program, test_file }
    ProgramSetup { digest, jit, cache, invocation }
    GuestSetup { digest, fixed_memory, is_runtime, jit, cache }
    Confinement { enforced, gaps }
}
