//! Which host folder, if any, lies behind a guest path.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fs, io};

use fuelbox_core::Error;
use fuelbox_core::error::explain;
use fuelbox_core::policy::{Mount, MountMode};

use crate::commit::{self, RecoveryError};
use crate::disk::{self, Root, is_within};
use crate::rules::{ReservedPaths, names, python};

pub(crate) const SCRATCH: &str = "/tmp";

#[derive(Debug, thiserror::Error)]
enum MountError {
    #[error("{}", explain(.0))]
    Open(#[source] io::Error),
    #[error("its guest path {} must be absolute and plain, like /data", names::quote(.0))]
    BadGuestPath(String),
    #[error("{0} overlaps the private /tmp; name another place with DIR::GUEST_PATH")]
    OverlapsScratch(String),
    #[error("it lies in fuelbox's own state or cache folder, or in an MCP server's `directory`")]
    Reserved,
    #[error("the path of a folder under review must be valid Unicode")]
    NotUnicode,
    #[error("it overlaps the mount of '{}'; mounts must be separate folders", .0.display())]
    OverlapsOnHost(PathBuf),
    #[error(
        "{at} overlaps {other_at}, where '{}' is mounted; name another place with DIR::GUEST_PATH", other.display()
    )]
    OverlapsInGuest { at: String, other_at: String, other: PathBuf },
}

pub(crate) struct Mounted {
    pub root: Arc<Root>,
    pub at: String,
    pub mode: MountMode,
    /// The host path's names, folded: rules see them, so mounting `.git/hooks` itself gains nothing.
    pub folded: Vec<String>,
    /// The host paths by which the user is likely to know the folder.
    pub spellings: Vec<PathBuf>,
    /// Whether it had an `__init__.py` when it was opened.
    pub is_package: bool,
    everything_executable: OnceLock<bool>,
}

impl Mounted {
    fn open(mount: &Mount, earlier: &[Self], reserved: &ReservedPaths) -> Result<Self, MountError> {
        let root = Root::open(&mount.path).map_err(MountError::Open)?;
        let at = guest_path(mount, &root, earlier.is_empty())?;
        let folded = names::fold_path(root.path());
        if reserved.covers(&folded) {
            return Err(MountError::Reserved);
        }
        if mount.mode == MountMode::Review && root.path().to_str().is_none() {
            return Err(MountError::NotUnicode);
        }
        for other in earlier {
            let path = other.root.path();
            if root.contains(&other.root) || other.root.contains(&root) {
                return Err(MountError::OverlapsOnHost(path.into()));
            }
            if is_within(&at, &other.at) || is_within(&other.at, &at) {
                return Err(MountError::OverlapsInGuest { at, other_at: other.at.clone(), other: path.into() });
            }
        }
        Ok(Self {
            spellings: spellings(&mount.path, root.path()),
            is_package: matches!(root.inspect(python::INITIALISER), Ok(Some(_))),
            root: Arc::new(root),
            at,
            mode: mount.mode,
            folded,
            everything_executable: OnceLock::new(),
        })
    }

    /// The part of a guest path that lies inside this mount. Empty for the mount itself.
    pub fn relative<'a>(&self, path: &'a str) -> &'a str {
        disk::beneath(path, &self.at)
    }

    /// The folded names of the host path behind a guest path.
    pub fn host_names(&self, path: &str) -> Vec<String> {
        self.folded.iter().cloned().chain(disk::components(self.relative(path)).map(names::fold)).collect()
    }

    pub fn is_executable(&self, mode: u32) -> bool {
        let find_out = || self.root.marks_everything_executable(self.mode == MountMode::Write);
        mode & 0o111 != 0 && !self.everything_executable.get_or_init(find_out)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    Mount(usize),
    Scratch,
    /// A folder that exists only to hold mounts or scratch files: `/`, `/tmp`, or `/a` above a mount at `/a/b`.
    Virtual,
    Outside,
}

pub(crate) struct Mounts(Vec<Mounted>);

impl Mounts {
    pub fn open(wanted: &[Mount], reserved: &ReservedPaths) -> Result<Self, Error> {
        let mut mounts = Vec::new();
        for mount in wanted {
            let opened = Mounted::open(mount, &mounts, reserved).map_err(|error| {
                Error::policy(format!("cannot mount '{}': {error}", mount.path.display())).with_source(error)
            })?;
            mounts.push(opened);
        }
        Ok(Self(mounts))
    }

    pub fn recover(&self) -> Result<(), RecoveryError> {
        self.0.iter().try_for_each(|mount| commit::recover(&mount.root))
    }

    pub fn working_directory(&self) -> &str {
        self.0.first().map_or("/", |mount| &mount.at)
    }

    pub fn zone(&self, path: &str) -> Zone {
        if let Some(index) = self.0.iter().position(|mount| is_within(path, &mount.at)) {
            Zone::Mount(index)
        } else if self.holds_mount_point(path) {
            Zone::Virtual
        } else if is_within(path, SCRATCH) {
            Zone::Scratch
        } else {
            Zone::Outside
        }
    }

    pub fn holding(&self, path: &str) -> Option<&Mounted> {
        self.0.iter().find(|mount| is_within(path, &mount.at))
    }

    /// Whether there is a private `/tmp`. A mount at `/` is the whole tree, so that it can have a `tmp` of its own.
    pub fn has_scratch(&self) -> bool {
        self.0.iter().all(|mount| mount.at != "/")
    }

    /// The guest paths of the mounts, then of `/tmp`.
    pub fn mount_points(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|mount| mount.at.as_str()).chain(self.has_scratch().then_some(SCRATCH))
    }

    /// The mount points, for a message.
    pub fn list_mount_points(&self) -> String {
        self.mount_points().collect::<Vec<_>>().join(", ")
    }

    /// `None` if no mount can be written.
    pub fn list_writable(&self) -> Option<String> {
        let writable = self.iter().filter(|mount| mount.mode != MountMode::Read).map(|mount| mount.at.as_str());
        Some(Vec::from_iter(writable).join(", ")).filter(|list| !list.is_empty())
    }

    /// Whether `path` is a mount point, or a folder above one.
    pub fn holds_mount_point(&self, path: &str) -> bool {
        self.mount_points().any(|at| is_within(at, path))
    }

    /// The mode of the mount that holds `path`.
    pub fn mode_at(&self, path: &str) -> Option<MountMode> {
        self.holding(path).map(|mount| mount.mode)
    }
}

impl std::ops::Deref for Mounts {
    type Target = [Mounted];

    fn deref(&self) -> &[Mounted] {
        &self.0
    }
}

fn spellings(given: &Path, canonical: &Path) -> Vec<PathBuf> {
    // A shell keeps the links in its working directory's path, where the system has resolved them.
    let in_shell = env::var_os("PWD").map(|folder| Path::new(&folder).join(given));
    let others = [std::path::absolute(given).ok(), in_shell].into_iter().flatten();
    let is_other = |path: &PathBuf| path.is_absolute() && path != canonical;
    let others = others.filter(is_other).filter(|path| fs::canonicalize(path).is_ok_and(|path| path == canonical));
    [canonical.into()].into_iter().chain(others).collect()
}

fn guest_path(mount: &Mount, root: &Root, first: bool) -> Result<String, MountError> {
    let wanted = match &mount.at {
        Some(at) => at.clone(),
        None if first => "/workspace".into(),
        None => {
            let name = mount.path.file_name().or(root.path().file_name()).unwrap_or_default();
            format!("/{}", name.to_string_lossy())
        }
    };
    if !wanted.starts_with('/') || wanted.contains('\0') || disk::components(&wanted).any(|name| name == "..") {
        return Err(MountError::BadGuestPath(wanted));
    }
    let at: String = disk::components(&wanted).flat_map(|name| ["/", name]).collect();
    if at == SCRATCH {
        return Err(MountError::OverlapsScratch(wanted));
    }
    Ok(if at.is_empty() { "/".into() } else { at })
}
