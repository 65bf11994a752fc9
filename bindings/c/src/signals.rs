//! A Rust program ignores SIGPIPE from its start. A C program dies of it.

use fuelbox::{HttpPolicy, Policy};

/// Keeps a peer that hangs up from killing the app, unless the app has made its own arrangements.
pub fn survive_broken_pipes(policy: &Policy) {
    // Unlike ignoring the signal, a handler does not pass to the programs that the app starts.
    extern "C" fn do_nothing(_signal: libc::c_int) {}

    if !policy.isolation.enabled && policy.servers.is_empty() && policy.http == HttpPolicy::default() {
        return;
    }
    // SAFETY: all zeros is a valid `sigaction`, and the library, with its handler, is never unloaded.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        if libc::sigaction(libc::SIGPIPE, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
        {
            action.sa_sigaction = do_nothing as *const () as usize;
            action.sa_flags = libc::SA_RESTART | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGPIPE, &raw const action, std::ptr::null_mut());
        }
    }
}
