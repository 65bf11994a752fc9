//! What passes between a WASI program and its host. It needs only `wire`, so that it can be fuzzed without Wasmtime.

use crate::wire::{Malformed, Reader, Wire, messages, records, variants};
use crate::wit::files::EntryKind;

/// An error's number, as Linux has it. A refusal is `EPERM`.
pub type Errno = u16;

/// What a program is started with.
#[derive(Clone)]
pub struct Invocation {
    /// With its own name first.
    pub arguments: Vec<String>,
    /// All of its variables.
    pub environment: Vec<(String, String)>,
    /// The name and the guest path of each folder that is open from the start.
    pub preopens: Vec<(String, String)>,
    /// The guest path at which relative ones start.
    pub working_directory: String,
    /// For its hash tables.
    pub seed: [u8; 16],
    /// The most bytes that it may pass at once.
    pub max_transfer: u64,
}

/// What a program is told of a file or folder.
pub struct Status {
    /// Absolute, with no link on the way. `None` for an open file that has been removed.
    pub path: Option<Vec<u8>>,
    /// What it is.
    pub kind: EntryKind,
    /// In bytes.
    pub size: u64,
    /// In nanoseconds since the Unix epoch.
    pub modified: i64,
}

messages! {
    /// How a program ended by itself. Its text is the program's, and so is hostile.
    enum Exit {
        /// With this exit status.
        Code(status: i32),
        /// With a trap, in these functions, the innermost first.
        Trap(message: String, functions: Vec<String>),
    }

    /// Why a module cannot be run.
    enum Rejection {
        /// It is not a WASI program that the engine can run.
        Invalid(reason: String),
        /// Compiling it needs more memory than it may have.
        Memory,
    }

    /// What a program can ask for, and no policy allows.
    enum Forbidden {
        /// Making a link.
        Link,
        /// Setting the times of a link itself.
        LinkTimes,
        /// Making a socket, or looking up a host's name.
        Socket,
        /// Using a path that leads out of the folder at which it starts.
        LeavingFolder,
    }
}

records! {
    Invocation { arguments, environment, preopens, working_directory, seed, max_transfer }
    Status { path, kind, size, modified }
}
