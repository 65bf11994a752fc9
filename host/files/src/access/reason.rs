//! Every reason for which the file boundary refuses, and the [`Denial`] that says so.

use fuelbox_core::{Denial, Remedy, Rule};

use crate::rules::names::quote;

/// What code can ask for, and no policy allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forbidden {
    /// Starting a process.
    Process,
    /// Making a symbolic or a hard link.
    Link,
    /// Making a FIFO or a device.
    SpecialFile,
    /// Changing an owner, a flag or an extended attribute.
    FileAttributes,
    /// Making a socket, or looking up a host's name.
    Socket,
    /// Using a path that leads out of the open folder at which it starts.
    LeavingFolder,
}

/// A rule that protects a path from change.
pub(super) struct Protection {
    /// What the audit log calls the rule.
    pub id: String,
    /// What messages call it.
    pub rule: String,
    /// The pattern that lifts it from the path.
    pub unprotect: String,
}

pub(super) enum Reason {
    /// The command is denied, whatever the path.
    Command(Denial),
    Forbidden(Forbidden),

    // The path may not be named.
    OutsideMounts {
        mount_points: String,
        /// Only if some mounts are, and some are not.
        writable: Option<String>,
    },
    HostPath {
        guest_path: String,
    },
    AmbiguousMount {
        namesake: String,
    },
    EscapingLink,
    WindowsName(&'static str),
    OtherSpelling {
        first: String,
    },
    Reserved,
    Hidden {
        id: String,
        rule: String,
        unhide: String,
    },
    HiddenHardLink,
    LinkSearchFailed,
    SpecialFile,

    // What is there may not be seen.
    ReadNotApproved(String),
    QuestionWouldShowFile,

    // What is there may not be changed.
    ReadOnly {
        writable: Option<String>,
    },
    Protected(Protection),
    UnexpandedName {
        name: String,
        meaning: &'static str,
        mount_points: String,
    },
    LostInScratch {
        writable: Option<String>,
    },
    MovedLink,
    InMovedFolder(Box<Reason>),
    AttributesOfHostEntry,
    AttributesOfMountPoint,
}

impl Reason {
    pub fn denial(self, path: &str) -> Denial {
        self.denial_of(&quote(path))
    }

    /// `subject` is what the sentence is about.
    fn denial_of(self, subject: &str) -> Denial {
        let deny = |rule, predicate: &str| Denial::new(rule, format!("{subject} {predicate}"));
        let never = |name: &str| Rule::Never(name.into());
        match self {
            Self::Command(denial) => denial,
            Self::Forbidden(Forbidden::Process) => Denial::new(never("process"), "the sandbox runs no processes"),
            Self::Forbidden(Forbidden::Link) => Denial::new(never("link"), "the sandbox makes no links"),
            Self::Forbidden(Forbidden::SpecialFile) => {
                Denial::new(never("special-file"), "the sandbox makes no special files")
            }
            Self::Forbidden(Forbidden::FileAttributes) => {
                Denial::new(never("file-attributes"), "the sandbox cannot change owners, flags or extended attributes")
            }
            Self::Forbidden(Forbidden::Socket) => Denial::new(never("socket"), "the sandbox has no sockets"),
            Self::Forbidden(Forbidden::LeavingFolder) => {
                Denial::new(Rule::Mounts, "a path cannot lead out of the folder at which it starts")
            }

            Self::OutsideMounts { mount_points, writable } => {
                let hint = writable.map(|folders| format!("; code can write in {folders}")).unwrap_or_default();
                deny(Rule::Mounts, &format!("is outside every mount (there is only {mount_points}{hint})"))
                    .with_remedy(Remedy::Mount)
            }
            Self::HostPath { guest_path } => deny(
                Rule::HostPath,
                &format!("is a mount's path on the host; in the sandbox, use {}", quote(&guest_path)),
            ),
            Self::AmbiguousMount { namesake } => deny(
                Rule::Mounts,
                &format!(
                    "and {} look the same to a WASI program; mount the folder elsewhere, with DIR::GUEST_PATH",
                    quote(&namesake)
                ),
            ),
            Self::EscapingLink => deny(
                Rule::Mounts,
                "goes through a link that leaves its mount; mount the link's target and use that path",
            ),
            Self::WindowsName(flaw) => deny(Rule::WindowsName, &format!("is not a safe name on Windows: {flaw}")),
            Self::OtherSpelling { first } => deny(
                Rule::Spelling,
                &format!("is another spelling of {} on this file system; use only that one", quote(&first)),
            ),
            Self::Reserved => deny(
                Rule::Reserved,
                "belongs to fuelbox itself (its state, cache, policy or audit log); nothing relaxes that",
            ),
            Self::Hidden { id, rule, unhide } => {
                deny(Rule::Hidden(id), &format!("is hidden by {rule}")).with_remedy(Remedy::Unhide(unhide))
            }
            Self::HiddenHardLink => deny(Rule::Hidden("hard-link".into()), "is a hard link to a hidden file")
                .with_remedy(Remedy::UnhideLinkedFile),
            Self::LinkSearchFailed => deny(Rule::Links, "cannot be checked, since the search for links failed"),
            Self::SpecialFile => {
                deny(Rule::SpecialFile, "is a FIFO, a socket or a device; only regular files and folders can be used")
            }

            Self::ReadNotApproved(answer) => Denial::new(Rule::Approval("read_file".into()), answer),
            Self::QuestionWouldShowFile => Denial::new(
                Rule::Command("read_file".into()),
                format!(
                    "the change to {subject} needs approval, and asking would show the file, but read_file is not \
                     allowed; replace it whole, or append to it"
                ),
            ),

            Self::ReadOnly { writable } => {
                let hint = writable.map(|folders| format!(" (code can write in {folders})")).unwrap_or_default();
                deny(Rule::ReadOnly, &format!("is on a read-only mount{hint}")).with_remedy(Remedy::RemountWritable)
            }
            Self::Protected(Protection { id, rule, unprotect }) => {
                deny(Rule::Protected(id), &format!("is protected by {rule}")).with_remedy(Remedy::Unprotect(unprotect))
            }
            Self::UnexpandedName { name, meaning, mount_points } => deny(
                Rule::UnexpandedName,
                &format!("would create {}, which reads as {meaning}; use a path in {mount_points}", quote(&name)),
            ),
            Self::LostInScratch { writable } => {
                let lost = "is in the private /tmp, which ends with this command, so it would be lost";
                match writable {
                    Some(mount_point) => deny(Rule::Scratch, &format!("{lost}; write to {mount_point}")),
                    None => deny(Rule::Scratch, lost).with_remedy(Remedy::MountWritable),
                }
            }
            Self::MovedLink => deny(Rule::Link, "is a link, and code can neither create nor move links"),
            Self::InMovedFolder(reason) => {
                reason.denial_of(&format!("{subject} cannot be renamed, because something in it"))
            }
            Self::AttributesOfHostEntry => deny(
                never("file-attributes"),
                "was there before the run; code can set the permissions only of what it has made or written",
            ),
            Self::AttributesOfMountPoint => deny(
                never("file-attributes"),
                "is the top of a mount, or holds one, so its permissions and times cannot be set",
            ),
        }
    }
}
