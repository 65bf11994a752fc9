//! `fuelbox._native`, the private half of the Python package. `_native.pyi` gives its interface.
//!
//! Rust holds no Python object, and none of its own threads or stacks ever enters Python. A `task` takes a run's
//! events from `fuelbox::pull`. Each call or question becomes an `events::Event`, which one of the package's own daemon
//! threads fetches and answers. So the interpreter can exit or fork at any time, and its collector sees every reference
//! to a tool.

mod changes;
mod errors;
mod events;
mod exit;
mod formula;
mod job;
mod mailbox;
mod per_fork;
mod policy;
mod process;
mod progress;
mod request;
mod results;
mod sandbox;
mod session;
mod task;
mod tool;
mod value;
mod wording;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        changes::{ChangeSet, ChangeSets},
        events::{Event, next_event},
        exit::ExitHandler,
        formula::Formula,
        job::Job,
        policy::{complete_policy, load_policy},
        process::{after_fork_in_child, after_fork_in_parent, before_fork},
        request::Cancellation,
        results::fuel_version,
        sandbox::{Sandbox, open_sandbox},
        session::{Calls, Session},
        tool::Tool,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// The `fuelbox` command, for `launcher/launcher.rs` to call. Python is not loaded then. glibc gives `std` the arguments.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn fuelbox_main() -> u8 {
    fuelbox_cli::main()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
