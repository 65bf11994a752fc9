//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use fuelbox::Cancellation;

use crate::exit::Exit;

static RUNNING: Mutex<Option<Cancellation>> = Mutex::new(None);
static TERMINATING: AtomicBool = AtomicBool::new(false);

/// Has Ctrl-C and SIGTERM cancel `work`, so that it still has an outcome and a closing record in the log. At any other
/// time they end the process, as does a second Ctrl-C.
pub fn cancelling<T>(work: impl FnOnce(&Cancellation) -> T) -> T {
    static HANDLERS: Once = Once::new();
    let cancellation = Cancellation::new();
    *running() = Some(cancellation.clone());
    // If there can be no handler, a signal keeps its usual effect.
    HANDLERS.call_once(|| {
        _ = ctrlc::set_handler(interrupted);
        #[cfg(unix)]
        let _ = watch_for_termination();
    });
    // SIGTERM may have come too late to stop the previous work of a stream.
    if is_terminating() {
        cancellation.cancel();
    }
    let result = work(&cancellation);
    *running() = None;
    result
}

/// Whether SIGTERM has come, after which no more input is to be read.
pub fn is_terminating() -> bool {
    TERMINATING.load(Ordering::SeqCst)
}

fn interrupted() {
    match running().take() {
        Some(cancellation) => cancellation.cancel(),
        None => std::process::exit(Exit::Cancelled as i32),
    }
}

#[cfg(unix)]
fn watch_for_termination() -> std::io::Result<()> {
    use std::{thread, time::Duration};

    use signal_hook::{consts::SIGTERM, iterator::Signals};

    /// Ends a process that cannot finish its report, such as one whose output nobody reads.
    const GRACE: Duration = Duration::from_secs(2);

    let mut signals = Signals::new([0; 0])?;
    let handle = signals.handle();
    thread::Builder::new().spawn(move || {
        signals.forever().next();
        TERMINATING.store(true, Ordering::SeqCst);
        interrupted();
        thread::sleep(GRACE);
        std::process::exit(Exit::Cancelled as i32)
    })?;
    // Last, so that there is never a handler that nobody waits on.
    handle.add_signal(SIGTERM)
}

fn running() -> MutexGuard<'static, Option<Cancellation>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}
