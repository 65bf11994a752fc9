//! Keeps commits to one folder from overlapping, across processes. A lock ends with its process.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, io};

use super::RESERVED_PREFIX;
use crate::files::disk::{self, Root};
use crate::files::rules::names;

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
    let mut wanted = BTreeMap::new();
    for root in roots {
        for folder in root.path().ancestors() {
            *wanted.entry(lockable(folder)).or_insert(false) |= folder == root.path();
        }
    }
    let failure = |path: &Path, error| format!("cannot lock '{}': {}", path.display(), disk::explain(&error));
    let mut locks = Vec::new();
    for (path, exclusive) in wanted {
        match wait_for(|| try_lock(&path, exclusive)) {
            Ok(lock) => locks.push(lock),
            // A folder above may be unreadable, or on a file system without locks. Windows has the claims below.
            Err(error) if (!exclusive || cfg!(windows)) && error.kind() != io::ErrorKind::TimedOut => {}
            Err(error) => return Err(failure(&path, error)),
        }
    }
    #[cfg(windows)]
    for path in std::collections::BTreeSet::from_iter(roots.iter().map(|root| root.path())) {
        locks.push(wait_for(|| try_claim(path)).map_err(|error| failure(path, error))?);
    }
    Ok(locks)
}

/// Windows cannot lock a folder, so one of 4,096 empty files of the user's stands in for it.
/// Folders that share one merely take turns.
fn lockable(folder: &Path) -> PathBuf {
    if cfg!(unix) {
        return folder.into();
    }
    let place = env::var_os("LOCALAPPDATA").map_or_else(env::temp_dir, |data| Path::new(&data).join("fuelbox"));
    let digest = disk::digest(names::fold_path(folder).join("/").as_bytes());
    place.join(format!("{RESERVED_PREFIX}locks")).join(&digest[..3])
}

fn wait_for(attempt: impl Fn() -> io::Result<Option<File>>) -> io::Result<Lock> {
    let started = Instant::now();
    loop {
        if let Some(file) = attempt()? {
            return Ok(Lock(file));
        }
        if started.elapsed() > PATIENCE {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "another process has held its lock for a minute"));
        }
        std::thread::sleep((started.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(10)));
    }
}

fn try_lock(path: &Path, exclusive: bool) -> io::Result<Option<File>> {
    let file = File::open(path).or_else(|error| match path.parent() {
        Some(place) if cfg!(windows) => {
            fs::create_dir_all(place)?;
            File::options().read(true).append(true).create(true).open(path)
        }
        _ => Err(error),
    })?;
    match if exclusive { file.try_lock() } else { file.try_lock_shared() } {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Keeps other users out too, with a file in the folder that nobody else can open and that vanishes on closing.
#[cfg(windows)]
fn try_claim(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let path = path.join(format!("{RESERVED_PREFIX}lock"));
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
