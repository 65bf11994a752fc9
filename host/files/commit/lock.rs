//! Keeps commits to one folder from overlapping, across processes. A lock ends with its process.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::files::disk::{self, Root};

const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a forked child shares the descriptor.
        _ = self.0.unlock();
    }
}

/// Locks each folder, and shares the lock of each one above, so that commits to nested folders take turns too.
/// Everyone locks in path order, which rules out deadlock.
pub(super) fn acquire(roots: &[&Root]) -> Result<Vec<Lock>, String> {
    let mut wanted = std::collections::BTreeMap::new();
    for root in roots {
        wanted.insert(root.path(), true);
        for above in root.path().ancestors().skip(1).filter(|_| cfg!(unix)) {
            wanted.entry(above).or_insert(false);
        }
    }
    let mut locks = Vec::new();
    for (path, exclusive) in wanted {
        match wait_for(path, exclusive) {
            Ok(lock) => locks.push(lock),
            // A folder above may be unreadable, or on a file system without locks.
            Err(error) if !exclusive && error.kind() != io::ErrorKind::TimedOut => {}
            Err(error) => return Err(format!("cannot lock '{}': {}", path.display(), disk::explain(&error))),
        }
    }
    Ok(locks)
}

fn wait_for(path: &Path, exclusive: bool) -> io::Result<Lock> {
    let started = Instant::now();
    loop {
        if let Some(file) = try_lock(path, exclusive)? {
            return Ok(Lock(file));
        }
        if started.elapsed() > PATIENCE {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "another process has held its lock for a minute"));
        }
        std::thread::sleep((started.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(10)));
    }
}

#[cfg(unix)]
fn try_lock(path: &Path, exclusive: bool) -> io::Result<Option<File>> {
    let folder = File::open(path)?;
    match if exclusive { folder.try_lock() } else { folder.try_lock_shared() } {
        Ok(()) => Ok(Some(folder)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    }
}

/// Windows cannot lock a folder, so the lock is a file that nobody else can open and that vanishes on closing.
#[cfg(windows)]
fn try_lock(path: &Path, _exclusive: bool) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let path = path.join(format!("{}lock", super::RESERVED_PREFIX));
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let opened = options.open(&path).or_else(|_| {
        // Access is denied for a moment while the last holder's file is being deleted.
        std::thread::sleep(Duration::from_millis(20));
        options.open(&path)
    });
    match opened {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        other => other.map(Some),
    }
}
