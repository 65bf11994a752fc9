//! Ctrl-C.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use fuelbox::Cancellation;

use crate::exit::Exit;

static RUNNING: Mutex<Option<Cancellation>> = Mutex::new(None);

/// Has Ctrl-C cancel `work`, so that it still has an outcome. At any other time, or a second time, it ends the process.
pub fn cancelling<T>(work: impl FnOnce(&Cancellation) -> T) -> T {
    static HANDLER: Once = Once::new();
    let cancellation = Cancellation::new();
    *running() = Some(cancellation.clone());
    // If there can be no handler, Ctrl-C keeps its usual effect.
    HANDLER.call_once(|| _ = ctrlc::set_handler(interrupted));
    let result = work(&cancellation);
    *running() = None;
    result
}

fn interrupted() {
    match running().take() {
        Some(cancellation) => cancellation.cancel(),
        None => std::process::exit(Exit::Cancelled as i32),
    }
}

fn running() -> MutexGuard<'static, Option<Cancellation>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}
