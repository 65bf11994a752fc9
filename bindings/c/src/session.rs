//! Runs that build on each other.

use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard, TryLockError};

use crate::boundary::{borrow, produce};
use crate::cancellation::Cancellation;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::ownership::free;
use crate::request;
use crate::sandbox::Sandbox;

/// Keeps variables from one run to the next. A run that hits a limit or is cancelled leaves them as they were.
pub struct Session {
    inner: Mutex<fuelbox::Session>,
}

impl From<fuelbox::Session> for Session {
    fn from(session: fuelbox::Session) -> Self {
        Self { inner: Mutex::new(session) }
    }
}

impl Session {
    /// Waiting would deadlock a tool that calls back into its own session.
    pub fn lock(&self) -> Result<MutexGuard<'_, fuelbox::Session>, Error> {
        self.inner.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::input("the session is busy with another run"),
            TryLockError::Poisoned(_) => Error::internal("fuelbox panicked in this session; start another"),
        })
    }
}

/// Starts a session.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_new(sandbox: *const Sandbox, result: *mut *mut Session) -> *mut Error {
    unsafe { produce(result, || Ok(borrow(sandbox, "sandbox")?.inner.session().into())) }
}

/// Like `fuelbox_sandbox_run`, with the variables of the runs before. It fails during another run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_run(
    session: *mut Session,
    code: *const c_char,
    options: *const c_char,
    cancellation: *const Cancellation,
    result: *mut *mut Outcome,
) -> *mut Error {
    unsafe {
        produce(result, || {
            Outcome::new(borrow(session, "session")?.lock()?.run(request::read(code, options, cancellation)?)?)
        })
    }
}

/// Makes a second session with this one's state. From now on each has its own variables, files, keys and entropy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_fork(session: *mut Session, result: *mut *mut Session) -> *mut Error {
    unsafe { produce(result, || Ok(borrow(session, "session")?.lock()?.fork()?.into())) }
}

/// Frees a session and its variables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_free(session: *mut Session) {
    unsafe { free(session) }
}
