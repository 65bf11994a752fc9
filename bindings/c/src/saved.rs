//! Saving and loading a session, and going on with a suspended run.

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use fuelbox::{Answer, Request, Value};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::boundary::{borrow, bytes, lend, object, produce};
use crate::cancellation::Cancellation;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::ownership::{c_string, free};
use crate::sandbox::Sandbox;
use crate::session::Session;

/// A saved session.
pub struct Dump {
    bytes: Vec<u8>,
    unportable: CString,
}

/// Saves a session's variables, `/tmp`, pending change set and spent budget.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_dump(session: *mut Session, result: *mut *mut Dump) -> *mut Error {
    unsafe {
        produce(result, || {
            let dump = borrow(session, "session")?.lock()?.dump()?;
            let unportable = serde_json::to_string(&dump.unportable).map(c_string).map_err(Error::internal)?;
            Ok(Dump { bytes: dump.bytes, unportable })
        })
    }
}

/// What to give `fuelbox_sandbox_load`. NULL for NULL. `length`, unless it is NULL, gets the number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_dump_bytes(dump: *const Dump, length: *mut usize) -> *const c_void {
    unsafe { lend(dump.as_ref().map(|dump| &dump.bytes[..]), length) }
}

/// A JSON array that names the variables which another release of fuelbox would not get whole. NULL for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_dump_unportable(dump: *const Dump) -> *const c_char {
    unsafe { dump.as_ref() }.map_or(ptr::null(), |dump| dump.unportable.as_ptr())
}

/// Frees a saved session.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_dump_free(dump: *mut Dump) {
    unsafe { free(dump) }
}

/// Goes on with a saved session. The bytes are not trusted, and this sandbox's policy applies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_sandbox_load(
    sandbox: *const Sandbox,
    saved: *const c_void,
    length: usize,
    result: *mut *mut Session,
) -> *mut Error {
    unsafe { produce(result, || Ok(borrow(sandbox, "sandbox")?.inner.load(bytes(saved, length, "saved")?)?.into())) }
}

/// Goes on with a suspended run, from the call at which it stopped. However often that is done, each effect happens once.
///
/// `answer` is a JSON object. Its `value` is `true` or `false` for an approval, or else the tool's result. In its
/// place, `error` is the message of the tool's failure. `cancellation` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_sandbox_resume(
    sandbox: *const Sandbox,
    suspended: *const c_void,
    length: usize,
    answer: *const c_char,
    cancellation: *const Cancellation,
    result: *mut *mut Outcome,
) -> *mut Error {
    unsafe {
        produce(result, || {
            Outcome::new(borrow(sandbox, "sandbox")?.inner.run(resumption(suspended, length, answer, cancellation)?)?)
        })
    }
}

/// Like `fuelbox_sandbox_resume`, for the run of a session. This session becomes that one, so it must be new, or have
/// done nothing since it suspended the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_resume(
    session: *mut Session,
    suspended: *const c_void,
    length: usize,
    answer: *const c_char,
    cancellation: *const Cancellation,
    result: *mut *mut Outcome,
) -> *mut Error {
    unsafe {
        produce(result, || {
            Outcome::new(borrow(session, "session")?.lock()?.run(resumption(
                suspended,
                length,
                answer,
                cancellation,
            )?)?)
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum GivenAnswer<'a> {
    #[serde(borrow)]
    Value(&'a RawValue),
    Error(String),
}

unsafe fn resumption(
    suspended: *const c_void,
    length: usize,
    answer: *const c_char,
    cancellation: *const Cancellation,
) -> Result<Request, Error> {
    let answer = match unsafe { object(answer, "answer") }? {
        GivenAnswer::Value(json) => Answer::Value(Value::from_json(json.get())?),
        GivenAnswer::Error(message) => Answer::Error(message),
    };
    let request = Request::resume(unsafe { bytes(suspended, length, "suspended") }?, answer);
    Ok(unsafe { cancellation.as_ref() }.into_iter().fold(request, |request, it| request.cancellation(&it.inner)))
}
