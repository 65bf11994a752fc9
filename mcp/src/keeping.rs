//! The folder in which sessions outlast the server.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fuelbox::saved_file::SavedFile;
use fuelbox::{Mount, Session};
use sha2::{Digest, Sha256};

use crate::error::Error;
use crate::log;

const EXTENSION: &str = "session";

/// How long the file of an HTTP session waits for its client after the server has stopped.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct SessionFolder(PathBuf);

impl SessionFolder {
    /// Creates the folder, and deletes what has waited too long.
    pub fn open(path: &Path, mounts: &[Mount]) -> Result<Self, Error> {
        let unusable = |source| Error::SessionFolder(path.into(), source);
        fs::create_dir_all(path).map_err(unusable)?;
        let folder = Self(path.canonicalize().map_err(unusable)?);
        if mounts.iter().any(|mount| mount.path.canonicalize().is_ok_and(|mount| folder.0.starts_with(mount))) {
            return Err(unusable(std::io::Error::other("it is inside a mount, where code could read every session")));
        }
        for entry in fs::read_dir(&folder.0).map_err(unusable)?.flatten() {
            let (path, age) =
                (entry.path(), entry.metadata().and_then(|file| file.modified()).map(|time| time.elapsed()));
            let is_of_handle =
                path.file_stem().is_some_and(|stem| stem.len() == 64) && path.extension() == Some(EXTENSION.as_ref());
            if is_of_handle && matches!(age, Ok(Ok(age)) if age > LIFETIME) {
                SavedFile::open(&path).iter().for_each(SavedFile::remove);
            }
        }
        Ok(folder)
    }

    /// The name gives away neither the handle nor the subject, and needs both.
    pub fn path(&self, subject: &str, handle: Option<&str>) -> PathBuf {
        let digest = |handle| format!("{:x}", Sha256::digest(serde_json::json!([subject, handle]).to_string()));
        self.0.join(handle.map_or("stdio".into(), digest)).with_extension(EXTENSION)
    }
}

/// Returns a note for the model if that fails. The session then goes on in memory.
pub fn save(file: &SavedFile, session: &mut Session) -> Option<&'static str> {
    let error = session.dump().and_then(|dump| file.write(&dump)).err()?;
    log::line(&error.to_string());
    Some("The session could not be saved, so a restart of the server would undo this call's variables.")
}
