//! Who is running under a key, or using a session's file. The lock is a file's, so it ends with its process, however
//! that ends.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use fuelbox_files::disk;

pub(crate) struct FileLock {
    file: File,
    path: PathBuf,
}

impl FileLock {
    pub fn try_acquire(path: PathBuf) -> io::Result<Option<Self>> {
        let file = match File::options().append(true).read(true).create(true).open(&path) {
            // That is how Windows refuses a file that is being deleted.
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => return Ok(None),
            other => other?,
        };
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        // The last holder deletes the file, perhaps after this process opened it.
        Ok(disk::is_file_at(&file, &path)?.then(|| Self { file, path }))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        _ = self.file.unlock();
    }
}
