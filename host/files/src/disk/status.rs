//! What the host says of a file, in the same terms on every platform.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::{FileType, Metadata};
use serde::{Deserialize, Serialize};

/// A device and a file number on it.
pub(crate) type Identity = (u64, u64);

/// What an entry of a folder is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A regular file.
    File,
    /// A folder.
    Directory,
    /// A symbolic link.
    Link,
    /// A FIFO, a socket or a device.
    Other,
}

impl From<FileType> for EntryKind {
    fn from(kind: FileType) -> Self {
        if kind.is_symlink() {
            Self::Link
        } else if kind.is_dir() {
            Self::Directory
        } else if kind.is_file() {
            Self::File
        } else {
            Self::Other
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Status {
    pub kind: EntryKind,
    pub identity: Identity,
    pub size: u64,
    /// Nanoseconds since the Unix epoch.
    pub modified: i64,
    /// When anything about the file last changed. Unlike `modified`, it cannot be set back.
    pub changed: i64,
    /// The nine permission bits.
    pub mode: u32,
    /// The setuid, setgid and sticky bits.
    pub special: u32,
    pub links: u64,
    /// User and group.
    pub owner: (u32, u32),
}

impl Status {
    pub fn of(metadata: &Metadata) -> Self {
        use cap_fs_ext::MetadataExt as Portable;

        let modified = metadata.modified().map_or(0, |time| match time.into_std().duration_since(UNIX_EPOCH) {
            Ok(after) => i64::try_from(after.as_nanos()).unwrap_or(i64::MAX),
            Err(before) => i64::try_from(before.duration().as_nanos()).map_or(i64::MIN, |nanoseconds| -nanoseconds),
        });
        #[cfg(unix)]
        let (changed, mode, owner) = {
            use cap_std::fs::MetadataExt;
            let changed = metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec());
            (changed, metadata.mode(), (metadata.uid(), metadata.gid()))
        };
        #[cfg(not(unix))]
        let (changed, mode, owner) = match (metadata.is_dir(), metadata.permissions().readonly()) {
            (true, _) => (modified, 0o755, (0, 0)),
            (false, read_only) => (modified, if read_only { 0o444 } else { 0o644 }, (0, 0)),
        };
        Self {
            kind: metadata.file_type().into(),
            identity: (Portable::dev(metadata), Portable::ino(metadata)),
            size: metadata.len(),
            modified,
            changed,
            mode: mode & 0o777,
            special: mode & 0o7000,
            links: Portable::nlink(metadata),
            owner,
        }
    }

    pub fn is_directory(&self) -> bool {
        self.kind == EntryKind::Directory
    }

    /// The permission bits, with the special ones if it is a folder.
    pub fn full_mode(&self) -> u32 {
        if self.is_directory() { self.mode | self.special } else { self.mode }
    }

    /// Whether this is still the file that `earlier` described, though it may have gained or lost a name.
    pub fn continues(&self, earlier: &Self) -> bool {
        (self.kind, self.identity) == (earlier.kind, earlier.identity)
            && (self.is_directory() || (self.size, self.modified) == (earlier.size, earlier.modified))
    }

    pub fn is_ours(&self) -> bool {
        #[cfg(unix)]
        return self.owner.0 == rustix::process::geteuid().as_raw();
        #[cfg(not(unix))]
        true
    }

    pub fn only_we_can_write(&self) -> bool {
        // Where each user has a group of their own, the usual umask lets that group write.
        #[cfg(unix)]
        let others = if self.owner.1 == rustix::process::getegid().as_raw() { 0o002 } else { 0o022 };
        #[cfg(not(unix))]
        let others = 0;
        self.is_ours() && self.mode & others == 0
    }
}

pub(crate) fn system_time(nanoseconds: i64) -> SystemTime {
    let distance = Duration::from_nanos(nanoseconds.unsigned_abs());
    if nanoseconds < 0 { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance }
}

/// Nanoseconds since the Unix epoch.
pub(crate) fn current_time() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    i64::try_from(elapsed.as_nanos()).unwrap_or(i64::MAX)
}
