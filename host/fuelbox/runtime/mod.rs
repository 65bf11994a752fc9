//! The CPython runtime: finding it, installing it, and what it adds to a run.

#[cfg(feature = "cpython")]
mod installation;
#[cfg_attr(not(feature = "cpython"), path = "no_library.rs")]
mod library;
mod modules;
#[cfg(feature = "cpython")]
mod opening;

#[cfg(feature = "cpython")]
pub use self::installation::Installer;
pub(crate) use self::library::Library;
pub(crate) use self::modules::cpython_has;
#[cfg(feature = "cpython")]
pub use self::opening::RuntimeInfo;
use crate::guest::Guest;
use crate::{Error, Mount, Policy, Runtime};

/// The guest that runs the policy's programs, and its library. `None` for the built-in interpreter.
pub(crate) fn open(policy: &Policy, mounts: &[Mount]) -> Result<Option<(Guest, Library)>, Error> {
    if policy.runtime() == Runtime::Builtin {
        return Ok(None);
    }
    let is_covered = |at: &&str| matches!(at.split('/').nth(1), Some("" | "runtime"));
    if let Some(at) = mounts.iter().filter_map(|mount| mount.at.as_deref()).find(is_covered) {
        return Err(Error::policy(format!(
            "cannot mount at '{at}', since the CPython runtime has its library in /runtime"
        )));
    }
    Library::open(&policy.cpython).map(Some)
}
