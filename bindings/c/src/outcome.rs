//! What came of a run.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;

use serde::Serialize;

use crate::boundary::lend;
use crate::error::Error;
use crate::ownership::{c_string, free};

/// What came of a run, whether it succeeded or not.
pub struct Outcome {
    status: Status,
    json: CString,
    value: Option<CString>,
    problem: Option<CString>,
    /// With a NUL added.
    stdout: Vec<u8>,
    suspended: Option<Vec<u8>>,
}

/// How a run ended. The numbers are the command's exit statuses, and more may be added.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum Status {
    /// It succeeded, and its writes are committed.
    Ok = 0,
    /// The code raised an exception.
    Error = 1,
    /// The policy refused something, and the code did not catch the refusal.
    Blocked = 3,
    /// The budget ran out.
    Limit = 4,
    /// Its writes could not be committed, or its key does not fit.
    Conflict = 6,
    /// It waits for an approver or a tool, and can be resumed.
    Suspended = 7,
    /// It was cancelled.
    Cancelled = 130,
}

impl Outcome {
    pub fn new(outcome: fuelbox::Outcome) -> Result<Self, Error> {
        let status = match outcome.status {
            fuelbox::Status::Ok => Status::Ok,
            fuelbox::Status::Blocked => Status::Blocked,
            fuelbox::Status::Limit => Status::Limit,
            fuelbox::Status::Conflict => Status::Conflict,
            fuelbox::Status::Cancelled => Status::Cancelled,
            fuelbox::Status::Suspended => Status::Suspended,
            _ => Status::Error,
        };
        let (json, value) = (to_json(&outcome)?, outcome.value.as_ref().map(to_json).transpose()?);
        let problem = outcome.error.map(|problem| c_string(problem.traceback.unwrap_or(problem.message)));
        let mut stdout = outcome.stdout;
        stdout.push(0);
        Ok(Self { status, json, value, problem, stdout, suspended: outcome.suspended })
    }
}

fn to_json(value: &impl Serialize) -> Result<CString, Error> {
    serde_json::to_string(value).map(c_string).map_err(Error::internal)
}

/// How the run ended. `FUELBOX_STATUS_ERROR` for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_status(outcome: *const Outcome) -> Status {
    unsafe { outcome.as_ref() }.map_or(Status::Error, |outcome| outcome.status)
}

/// The value of the last expression, in JSON. NULL if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_value(outcome: *const Outcome) -> *const c_char {
    unsafe { outcome.as_ref() }.and_then(|outcome| outcome.value.as_deref()).map_or(ptr::null(), CStr::as_ptr)
}

/// Why the run did not succeed: a traceback, or one line that names the rule or limit. NULL if it did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_problem(outcome: *const Outcome) -> *const c_char {
    unsafe { outcome.as_ref() }.and_then(|outcome| outcome.problem.as_deref()).map_or(ptr::null(), CStr::as_ptr)
}

/// The whole outcome, as the command's `--json` prints it. NULL for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_json(outcome: *const Outcome) -> *const c_char {
    unsafe { outcome.as_ref() }.map_or(ptr::null(), |outcome| outcome.json.as_ptr())
}

/// The exact bytes that the code printed, which need not be UTF-8, and then a NUL. NULL for NULL.
///
/// `length`, unless it is NULL, gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_stdout(outcome: *const Outcome, length: *mut usize) -> *const c_char {
    unsafe { lend(outcome.as_ref().map(|outcome| &outcome.stdout[..outcome.stdout.len() - 1]), length) }.cast()
}

/// What to give `fuelbox_sandbox_resume`. NULL unless the run is suspended; its JSON then says what it is `waiting` for.
///
/// `length`, unless it is NULL, gets the number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_suspended(outcome: *const Outcome, length: *mut usize) -> *const c_void {
    unsafe { lend(outcome.as_ref().and_then(|outcome| outcome.suspended.as_deref()), length) }
}

/// Frees an outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_outcome_free(outcome: *mut Outcome) {
    unsafe { free(outcome) }
}
