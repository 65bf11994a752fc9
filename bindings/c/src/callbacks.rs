//! The app's functions, and how long their data must live.

use std::ffi::{c_char, c_int, c_void};

use crate::tool::ToolCall;

/// Says that `user_data` will not be used again. It is called exactly once, on any thread.
///
/// A callback that overruns its timeout, or whose run is cancelled, is abandoned and goes on running. So the data must
/// live until this is called, which may be after the config, its sandboxes and their sessions have all been freed.
pub type ReleaseCallback = Option<unsafe extern "C" fn(user_data: *mut c_void)>;

/// Carries out a call, and answers with `fuelbox_tool_call_return` or `fuelbox_tool_call_fail` before it returns.
///
/// It runs on a thread of fuelbox's own, perhaps on several at once. It may block, but must not throw or `longjmp`.
pub type ToolCallback = Option<unsafe extern "C" fn(user_data: *mut c_void, call: *mut ToolCall)>;

/// What an approver returns if its answer will come later.
pub const FUELBOX_PENDING: c_int = 0x5045_4e44;

/// Returns 1 to approve, or `FUELBOX_PENDING` to suspend the run. Anything else refuses. It runs as a tool's callback
/// does.
///
/// `question` lasts until it returns. It is a JSON object with `name`, `arguments`, `protected` and `text`, which
/// says all of that in one line that is safe to show.
pub type ApproverCallback = Option<unsafe extern "C" fn(user_data: *mut c_void, question: *const c_char) -> c_int>;

/// Owned by the closure that calls the app, which every call under way keeps alive.
pub struct UserData {
    pointer: *mut c_void,
    release: ReleaseCallback,
}

// SAFETY: the header says that callbacks run on any thread, and on several at once.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

impl UserData {
    pub unsafe fn new(pointer: *mut c_void, release: ReleaseCallback) -> Self {
        Self { pointer, release }
    }

    pub fn pointer(&self) -> *mut c_void {
        self.pointer
    }
}

impl Drop for UserData {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            unsafe { release(self.pointer) };
        }
    }
}
