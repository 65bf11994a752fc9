//! The part of a policy that opens folders.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Which folders code can reach, and which names in them are hidden or protected: a policy file's `[files]`.
///
/// A pattern matches a name at any depth, and everything beneath it. `*` and `?` stay within a name, `**` spans
/// folders, and a leading `/` ties the pattern to the top of a mount. Letter case is ignored.
///
/// ```
/// use fuelbox::{FilePolicy, Mount, MountMode};
///
/// let mut files = FilePolicy::default();
/// files.mounts.push(Mount::new("reports", MountMode::Write));
/// files.hide.push("*.sqlite".into());
/// files.unprotect.push("requirements.txt".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FilePolicy {
    /// The folders that exist for code. The first is its working directory.
    pub mounts: Vec<Mount>,
    /// Patterns to hide, besides the default secrets.
    pub hide: Vec<String>,
    /// Patterns to show although a rule hides them.
    pub unhide: Vec<String>,
    /// Patterns to protect from change, besides the defaults.
    pub protect: Vec<String>,
    /// Patterns that may change although a rule protects them.
    pub unprotect: Vec<String>,
}

impl FilePolicy {
    /// Takes relative mount paths from `base`, the folder of the policy file.
    #[doc(hidden)]
    pub fn relative_to(&mut self, base: &Path) {
        for mount in &mut self.mounts {
            mount.path = base.join(crate::folders::expand_home(&mount.path));
        }
    }
}

/// A host folder, and where code finds it.
///
/// ```
/// use fuelbox::{Mount, MountMode};
///
/// let mount = Mount::new("exports", MountMode::Read).at("/data");
/// assert_eq!(mount, Mount::parse("exports::/data", MountMode::Read));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mount {
    /// The folder on the host.
    pub path: PathBuf,
    /// Its path for code. By default `/workspace` for the first mount and `/<folder name>` for the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// What becomes of writes.
    #[serde(default)]
    pub mode: MountMode,
}

impl Mount {
    /// A mount of `path` in its default place.
    pub fn new(path: impl Into<PathBuf>, mode: MountMode) -> Self {
        Self { path: path.into(), at: None, mode }
    }

    /// Puts the mount at this absolute POSIX path.
    #[must_use]
    pub fn at(mut self, guest_path: impl Into<String>) -> Self {
        self.at = Some(guest_path.into());
        self
    }

    /// Reads the command line's form, `DIR` or `DIR::GUEST_PATH`.
    pub fn parse(text: &str, mode: MountMode) -> Self {
        match text.rsplit_once("::") {
            Some((path, at)) => Self::new(crate::folders::expand_home(path), mode).at(at),
            None => Self::new(crate::folders::expand_home(text), mode),
        }
    }
}

/// What becomes of writes to a [`Mount`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MountMode {
    /// They are refused.
    #[default]
    Read,
    /// They reach the folder together, if the run succeeds.
    Write,
    /// They become a change set, and the folder stays untouched until someone applies it.
    Review,
}

impl MountMode {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Review => "review",
        }
    }
}

impl fmt::Display for MountMode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
