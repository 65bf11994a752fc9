use std::ops::Deref;

/// Interpreter state in a `static`. There is one interpreter to a process, on one thread.
///
/// In wasm that is all there can be. A native build checks it on every access.
pub struct Global<T>(T);

// SAFETY: only one thread ever reaches the contents; see `deref`.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Global<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        #[cfg(not(target_family = "wasm"))]
        claim_for_this_thread();
        &self.0
    }
}

#[cfg(not(target_family = "wasm"))]
#[inline]
fn claim_for_this_thread() {
    use std::cell::Cell;
    use std::sync::atomic::{AtomicBool, Ordering};

    static CLAIMED: AtomicBool = AtomicBool::new(false);
    thread_local!(static OWNER: Cell<bool> = const { Cell::new(false) });
    if !OWNER.get() {
        assert!(!CLAIMED.swap(true, Ordering::SeqCst), "the interpreter runs on one thread only");
        OWNER.set(true);
    }
}
