//! Host folders, opened from the top of a mount and never through a link.

mod change;
mod execute_bits;
mod flush;
mod name;
mod path;
mod permissions;
mod platform;
mod sparse;
mod status;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};
use sha2::{Digest, Sha256};

#[cfg(all(test, unix))]
pub(crate) use self::flush::FULL_FLUSHES;
pub(crate) use self::flush::flush_file;
pub(crate) use self::name::{byte_length, escaped_byte, name_to_text, text_to_name};
pub use self::name::{bytes_to_text, text_to_bytes};
use self::path::is_on_a_drive;
pub(crate) use self::path::{MAX_PATH_LENGTH, ancestors, beneath, is_within, push};
pub use self::path::{components, join, parent};
pub(crate) use self::permissions::*;
pub(crate) use self::platform::*;
pub(crate) use self::sparse::SparseWriter;
pub use self::status::EntryKind;
pub(crate) use self::status::{Identity, Status, current_time, system_time};

/// Names that begin with this belong to commits. They are never visible to code.
pub(crate) const RESERVED_PREFIX: &str = ".fuelbox-";
/// Ends the name under which recovery keeps the old bytes of a file that it cannot restore.
pub(crate) const RESCUED_SUFFIX: &str = ".before-fuelbox-crash";

#[cfg(test)]
thread_local! {
    pub(crate) static FOLDERS_OPENED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// A host folder. Paths into it are relative and separated by `/`; the empty one is the folder itself.
#[derive(Debug)]
pub struct Root {
    dir: Dir,
    path: PathBuf,
}

impl Root {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let path = std::fs::canonicalize(path)?;
        if cfg!(windows) && !is_on_a_drive(&path.to_string_lossy()) {
            let reason = "on Windows it must be on a local drive with a letter, not on a network share";
            return Err(io::Error::new(ErrorKind::Unsupported, reason));
        }
        Ok(Self { dir: Dir::open_ambient_dir(&path, cap_std::ambient_authority())?, path })
    }

    /// The canonical host path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The host path of something in the folder.
    pub(crate) fn host_path(&self, path: &str) -> PathBuf {
        components(path).fold(self.path.clone(), |folder, name| folder.join(text_to_name(name)))
    }

    pub(crate) fn dir(&self) -> &Dir {
        &self.dir
    }

    pub(crate) fn status(&self) -> io::Result<Status> {
        Ok(Status::of(&self.dir.dir_metadata()?))
    }

    /// Whether `other` is this folder or lies beneath it, under any name.
    pub(crate) fn contains(&self, other: &Self) -> bool {
        let identity = identity_of(&self.path);
        other.path.ancestors().any(|above| above == self.path || (identity.is_some() && identity_of(above) == identity))
    }

    pub(crate) fn folder(&self, path: &str) -> io::Result<Dir> {
        // Whatever goes wrong there, the slower way says what it was.
        #[cfg(target_os = "linux")]
        if let Some(folder) = open_without_links(&self.dir, path) {
            return Ok(folder);
        }
        let mut names = components(path);
        let Some(first) = names.next() else { return self.dir.try_clone() };
        names.try_fold(subfolder(&self.dir, first)?, |folder, name| subfolder(&folder, name))
    }

    /// Runs `action` on the folder that holds `path`, and the last name.
    pub(crate) fn at<T>(&self, path: &str, action: impl FnOnce(&Dir, &OsStr) -> io::Result<T>) -> io::Result<T> {
        match path.rsplit_once('/') {
            Some((parent, name)) => action(&self.folder(parent)?, &text_to_name(name)),
            None => action(&self.dir, &text_to_name(path)),
        }
    }

    /// What is at `path` itself, if anything.
    pub(crate) fn inspect(&self, path: &str) -> io::Result<Option<Status>> {
        if path.is_empty() {
            return self.status().map(Some);
        }
        unless_absent(self.at(path, |folder, name| Ok(Status::of(&folder.symlink_metadata(name)?))))
    }

    /// Opens a regular file for reading. A FIFO put in its place does not make this wait.
    pub(crate) fn open_file(&self, path: &str) -> io::Result<(File, Status)> {
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file = self.at(path, |folder, name| folder.open_with(name, &options))?;
        let status = Status::of(&file.metadata()?);
        if status.kind != EntryKind::File {
            return Err(io::Error::new(ErrorKind::InvalidInput, "not a regular file"));
        }
        Ok((with_content(file.into_std(), Access::Read)?, status))
    }

    pub(crate) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_file(path)?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn read_link(&self, path: &str) -> io::Result<PathBuf> {
        self.at(path, |folder, name| folder.read_link_contents(name))
    }

    pub(crate) fn digest(&self, path: &str) -> io::Result<String> {
        let mut hasher = Sha256::new();
        io::copy(&mut self.open_file(path)?.0, &mut hasher)?;
        Ok(format!("{:x}", hasher.finalize()))
    }

    /// The names in a folder. None, if there is no such folder.
    pub(crate) fn names(&self, path: &str) -> io::Result<Vec<String>> {
        let Some(folder) = unless_absent(self.folder(path))? else { return Ok(Vec::new()) };
        folder.entries()?.map(|entry| Ok(name_to_text(&entry?.file_name()))).collect()
    }

    /// `path` if the host has a folder there, or else the nearest one above.
    pub(crate) fn nearest_folder<'a>(&self, path: &'a str) -> &'a str {
        ancestors(path).find(|above| self.folder(above).is_ok()).unwrap_or_default()
    }
}

/// Opens a folder at any depth with one system call, in which the kernel refuses every link.
#[cfg(target_os = "linux")]
fn open_without_links(top: &Dir, path: &str) -> Option<Dir> {
    use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};
    if path.is_empty() || components(path).any(|name| name == "..") {
        return None;
    }
    #[cfg(test)]
    FOLDERS_OPENED.set(FOLDERS_OPENED.get() + 1);
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
    openat2(top, &*text_to_name(path), flags, Mode::empty(), resolve).ok().map(Dir::from)
}

/// What has this name in a folder. A link is not followed.
pub(crate) fn status_in(folder: &Dir, name: &str) -> io::Result<Status> {
    Ok(Status::of(&folder.symlink_metadata(text_to_name(name))?))
}

pub(crate) fn subfolder(folder: &Dir, name: &str) -> io::Result<Dir> {
    #[cfg(test)]
    FOLDERS_OPENED.set(FOLDERS_OPENED.get() + 1);
    let name = &*text_to_name(name);
    // Systems disagree on the error for a link that was not followed.
    folder.open_dir_nofollow(name).map_err(|error| match folder.symlink_metadata(name) {
        Ok(found) if !found.is_dir() => ErrorKind::NotADirectory.into(),
        _ => error,
    })
}

/// Whether `path` still leads to this open file.
pub fn is_file_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(identity_of(path) == Some(Status::of(&cap_std::fs::Metadata::from_file(file)?).identity))
}

/// Takes the error that nothing is there for `None`.
pub fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
