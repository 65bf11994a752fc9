//! What a worker does to itself before it runs any code. None of it can be undone.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod self_check;
#[cfg(all(test, any(target_os = "linux", target_os = "macos")))]
mod tests;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod unix;
#[cfg(any(target_os = "macos", all(test, target_os = "linux")))]
mod watcher;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub(crate) use linux::{confine, detach};
#[cfg(target_os = "macos")]
pub(crate) use macos::{confine, detach};
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(crate) use unsupported::{confine, detach};
#[cfg(windows)]
pub(crate) use windows::{EVERY_UI_LIMIT, confine, detach, worker_token};

use crate::protocol::message::Confinement;

#[cfg(any(target_os = "linux", target_os = "macos", windows))]
fn failed(step: &str, error: impl std::error::Error + Send + Sync + 'static) -> fuelbox_core::Error {
    fuelbox_core::Error::internal(format!("{step}: {error}")).with_source(error)
}

/// The most that a worker may allocate, given a run's memory limit. Besides the guest's memory it holds stacks, and
/// copies of whatever is crossing to or from the parent.
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
pub(crate) fn memory_ceiling(run_memory: u64) -> u64 {
    run_memory.min(4 << 30) * 4 + (512 << 20)
}

/// For a worker that only compiles. It ends if it needs more than `bytes`. On Windows the parent has seen to that.
#[cfg(feature = "wasi")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), expect(unused_variables))]
pub(crate) fn limit_memory(bytes: u64) -> std::io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        unix::limit(rustix::process::Resource::Core, 0)?;
        unix::limit(rustix::process::Resource::Data, bytes)?;
    }
    #[cfg(target_os = "macos")]
    watcher::start(bytes)?;
    Ok(())
}

/// Some systems accept a memory limit and then ignore it, so it is tried before it is claimed.
#[cfg(any(target_os = "linux", windows))]
fn note_memory_ceiling(confinement: &mut Confinement, ceiling: u64) {
    let (mut probe, size) = (Vec::<u8>::new(), fuelbox_core::policy::units::format_size(ceiling));
    let is_enforced = probe.try_reserve_exact(usize::try_from(ceiling).unwrap_or(usize::MAX)).is_err();
    std::hint::black_box(probe);
    if is_enforced {
        confinement.enforced.push(format!("at most {size} of writable memory"));
    } else {
        confinement.gaps.push(format!("this system ignores a worker's limit of {size} of writable memory"));
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
mod unsupported {
    use std::io;
    use std::path::Path;

    use fuelbox_core::Error;

    pub fn detach() -> io::Result<()> {
        Ok(())
    }

    pub fn confine(
        _run_memory: u64,
        _guest: fuelbox_engine::GuestKind,
        _test_file: &Path,
    ) -> Result<super::Confinement, Error> {
        Err(Error::internal("that needs Linux, macOS or Windows"))
    }
}
