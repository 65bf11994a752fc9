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
        watch_for_termination();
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
fn watch_for_termination() {
    use std::{io, sync::mpsc, thread, time::Duration};

    use tokio::signal::unix::{SignalKind, signal};

    /// Ends a process that cannot finish its report, such as one whose output nobody reads.
    const GRACE: Duration = Duration::from_secs(2);

    let (listening, ready) = mpsc::channel::<()>();
    // The thread sets the handler itself, so that there is never a handler that nobody waits on.
    _ = thread::Builder::new().spawn(move || -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let mut terminate = runtime.block_on(async { signal(SignalKind::terminate()) })?;
        drop(listening);
        runtime.block_on(terminate.recv());
        TERMINATING.store(true, Ordering::SeqCst);
        interrupted();
        thread::sleep(GRACE);
        std::process::exit(Exit::Cancelled as i32)
    });
    _ = ready.recv();
}

fn running() -> MutexGuard<'static, Option<Cancellation>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}
