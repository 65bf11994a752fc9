//! What the policy refused, and by which rule.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Remedy, Wording};

/// A refusal by the policy.
///
/// ```
/// use fuelbox::{Call, Policy, Remedy, Rule, Sandbox};
///
/// let problem = Sandbox::new(Policy::default())?.call(Call::delete_file("notes.txt"))?.error.unwrap();
/// let denial = problem.denial().unwrap();
/// assert_eq!(denial.rule, Rule::Command("delete_file".into()));
/// assert_eq!(denial.remedy, Some(Remedy::AllowCommand("delete_file".into())));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Denial {
    /// What stood in the way.
    pub rule: Rule,
    /// What was refused and why, on one line and without the remedy.
    pub reason: String,
    /// The change of settings that would allow it, if there is one.
    pub remedy: Option<Remedy>,
}

impl Denial {
    #[doc(hidden)]
    pub fn new(rule: Rule, reason: impl Into<String>) -> Self {
        Self { rule, reason: reason.into(), remedy: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// The reason and its remedy, as code and the audit log are told them.
    pub fn message(&self, wording: &Wording) -> String {
        self.remedy.as_ref().map_or_else(|| self.reason.clone(), |remedy| wording.advise(&self.reason, remedy))
    }
}

/// The rule behind a [`Denial`]. It displays as the audit log names it, such as `hidden:.env`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rule {
    /// Syntax beyond the allowlist, or a file or tool in an expression.
    Expression,
    /// This command is not allowed.
    Command(String),
    /// This tool is denied, or does not exist.
    Tool(String),
    /// This command or tool was not approved.
    Approval(String),
    /// This tool has been called too often in one run.
    Calls(String),
    /// This tool has been called too often of late.
    Rate(String),
    /// The path is outside every mount.
    Mounts,
    /// The mount is read-only.
    ReadOnly,
    /// The file is hidden, by this pattern or as a `hard-link`.
    Hidden(String),
    /// The file is protected, by this pattern or for its kind, such as `executable`.
    Protected(String),
    /// No policy allows this, such as a `process` or a `link`.
    Never(String),
    /// The file belongs to fuelbox itself.
    Reserved,
    /// The path is a FIFO, a socket or a device.
    SpecialFile,
    /// Links cannot be moved.
    Link,
    /// The search for links failed.
    Links,
    /// The name has characters that cannot be used safely.
    UnicodeName,
    /// The name is not safe on Windows.
    WindowsName,
    /// The name is another spelling of one that exists.
    Spelling,
    /// A command would write to a `/tmp` that ends with it.
    Scratch,
    /// The path is a mount's path on the host.
    HostPath,
    /// The name holds something that a shell would have expanded.
    UnexpandedName,
    /// This part of an HTTP request is not allowed.
    Http(HttpRule),
}

/// The part of an HTTP request that a [`Rule`] refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HttpRule {
    /// The scheme, host or port.
    Target,
    /// The path.
    Path,
    /// The method.
    Method,
    /// A header that code may not set.
    Header,
    /// The address that the host resolves to.
    Address,
    /// A URL that holds a credential.
    Credential,
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, detail): (_, &str) = match self {
            Self::Expression => ("expression", ""),
            Self::Command(detail) => ("command:", detail),
            Self::Tool(detail) => ("tool:", detail),
            Self::Approval(detail) => ("approval:", detail),
            Self::Calls(detail) => ("calls:", detail),
            Self::Rate(detail) => ("rate:", detail),
            Self::Mounts => ("mounts", ""),
            Self::ReadOnly => ("read-only", ""),
            Self::Hidden(detail) => ("hidden:", detail),
            Self::Protected(detail) => ("protected:", detail),
            Self::Never(detail) => ("never:", detail),
            Self::Reserved => ("reserved", ""),
            Self::SpecialFile => ("special-file", ""),
            Self::Link => ("link", ""),
            Self::Links => ("links", ""),
            Self::UnicodeName => ("unicode-name", ""),
            Self::WindowsName => ("windows-name", ""),
            Self::Spelling => ("spelling", ""),
            Self::Scratch => ("scratch", ""),
            Self::HostPath => ("host-path", ""),
            Self::UnexpandedName => ("unexpanded-name", ""),
            Self::Http(HttpRule::Target) => ("http:", "target"),
            Self::Http(HttpRule::Path) => ("http:", "path"),
            Self::Http(HttpRule::Method) => ("http:", "method"),
            Self::Http(HttpRule::Header) => ("http:", "header"),
            Self::Http(HttpRule::Address) => ("http:", "address"),
            Self::Http(HttpRule::Credential) => ("http:", "credential"),
        };
        write!(formatter, "{name}{detail}")
    }
}
