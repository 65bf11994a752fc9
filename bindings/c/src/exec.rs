//! WASI programs.

use std::ffi::{c_char, c_void};

use crate::boundary::{borrow, bytes, produce, text};
use crate::cancellation::Cancellation;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::ownership::free;
use crate::request::Request;
use crate::sandbox::Sandbox;
use crate::session::Session;
use crate::work::Work;

/// A WASI program: a preview 1 module, or a 0.2 command component. Any number of sandboxes and threads may run it.
pub struct Module {
    inner: fuelbox::Module,
}

unsafe fn request(module: *const Module, options: *const c_char) -> Result<Request, Error> {
    unsafe { Work::exec(&borrow(module, "module")?.inner, options).map(Request::from) }
}

/// Opens a `.wasm` file. It is read when it is first run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_module_open(path: *const c_char, result: *mut *mut Module) -> *mut Error {
    unsafe { produce(result, || Ok(Module { inner: fuelbox::Module::open(text(path, "path")?)? })) }
}

/// Copies a module from memory. `name` is the program's first argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_module_new(
    name: *const c_char,
    binary: *const c_void,
    length: usize,
    result: *mut *mut Module,
) -> *mut Error {
    unsafe {
        produce(result, || {
            Ok(Module { inner: fuelbox::Module::new(text(name, "name")?, bytes(binary, length, "binary")?) })
        })
    }
}

/// Runs a WASI program. Its writes reach the mounts only if its exit status is 0. `options` is NULL, or a JSON object
/// with the `arguments` that follow its name, `stdin`, `key`, `caller` and `limits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_sandbox_exec(
    sandbox: *const Sandbox,
    module: *const Module,
    options: *const c_char,
    cancellation: *const Cancellation,
    result: *mut *mut Outcome,
) -> *mut Error {
    unsafe { produce(result, || borrow(sandbox, "sandbox")?.run(request(module, options)?, cancellation.as_ref())) }
}

/// Like `fuelbox_sandbox_exec`, within the session's budget, and with its `/tmp` and pending changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_session_exec(
    session: *mut Session,
    module: *const Module,
    options: *const c_char,
    cancellation: *const Cancellation,
    result: *mut *mut Outcome,
) -> *mut Error {
    unsafe { produce(result, || borrow(session, "session")?.run(request(module, options)?, cancellation.as_ref())) }
}

/// Makes a request to do what `fuelbox_sandbox_exec` does, so that it can have an output callback or an approver.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_request_exec(
    module: *const Module,
    options: *const c_char,
    result: *mut *mut Request,
) -> *mut Error {
    unsafe { produce(result, || request(module, options)) }
}

/// Frees a module. The requests made from it go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fuelbox_module_free(module: *mut Module) {
    unsafe { free(module) }
}
