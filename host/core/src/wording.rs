//! Advice on which setting to change, and the words for it at each front door.

use std::fmt;
use std::sync::Arc;

use crate::{Exceeded, Limit, ToolLimit, WasiLimit};

/// A change of settings that would get past a refusal, a limit or an error.
///
/// It displays as advice for a policy in Rust or in a file. A [`Wording`] can put it in other words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Raise a limit of each run.
    RaiseLimit(Limit),
    /// Start a new session, or raise a limit of sessions.
    RaiseSessionLimit(Limit),
    /// Raise a limit of one tool.
    RaiseToolLimit {
        /// The tool or HTTP command.
        tool: String,
        /// Which of its limits.
        limit: ToolLimit,
    },
    /// Raise one of the policy's `wasi` limits.
    RaiseWasiLimit(WasiLimit),
    /// Raise the output or memory limit, which bound the size of a result.
    RaiseValueLimits,
    /// Give an MCP server longer to start.
    RaiseStartupTimeout {
        /// Its name in the policy.
        server: String,
    },
    /// Put this command on the allowlist.
    AllowCommand(String),
    /// Allow requests to this origin.
    AllowHost(String),
    /// Allow some host, since an HTTP command is allowed.
    AddHost,
    /// Allow an HTTP command, since a host is allowed.
    AllowHttpCommand,
    /// Allow less of a host that is sent a credential, or ask before each request.
    NarrowTarget,
    /// Allow the private address that a host resolves to.
    AllowPrivateAddress,
    /// Mount a folder.
    Mount,
    /// Mount some folder for writing or review.
    MountWritable,
    /// Mount a read-only folder for writing or review instead.
    RemountWritable,
    /// Show what this pattern hides.
    Unhide(String),
    /// Show the hidden file that a hard link leads to.
    UnhideLinkedFile,
    /// Review the change, or let what this pattern protects change.
    Unprotect(String),
    /// Review changes, since a run could empty the folder.
    ReviewDeletions,
    /// Review changes, since someone may run what is edited.
    ReviewEdits,
    /// Name a state folder, since there is no default.
    NameStateFolder,
    /// Name a state folder other than the one that failed.
    NameAnotherStateFolder,
    /// Run programs in the CPython runtime.
    UseCpython,
    /// Install the CPython runtime.
    InstallCpython,
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RaiseLimit(limit) => write!(out, "raise limits.{} in the policy", limit.key()),
            Self::RaiseSessionLimit(limit) => {
                write!(out, "start a new session, or raise session.{} in the policy", limit.key())
            }
            Self::RaiseToolLimit { tool, limit } => write!(out, "raise tools.{tool}.{} in the policy", limit.key()),
            Self::RaiseWasiLimit(limit) => write!(out, "raise wasi.{} in the policy", limit.key()),
            Self::RaiseValueLimits => write!(out, "raise limits.output or limits.memory in the policy"),
            Self::RaiseStartupTimeout { .. } => write!(out, "raise its startup_timeout in the policy"),
            Self::AllowCommand(name) => write!(out, "add \"{name}\" to commands in the policy"),
            Self::AllowHost(origin) => write!(out, "add \"{origin}\" to http.targets in the policy"),
            Self::AddHost => write!(out, "add one to http.targets in the policy"),
            Self::AllowHttpCommand => write!(out, "add one to commands in the policy"),
            Self::NarrowTarget => {
                write!(out, "give it a path or fewer methods, or set approval.http_request to \"ask\"")
            }
            Self::AllowPrivateAddress => {
                write!(out, "allow that address too, or list it in the target's private_addresses")
            }
            Self::Mount => write!(out, "add a folder to files.mounts in the policy"),
            Self::MountWritable => write!(out, "mount a folder with the mode \"write\" or \"review\""),
            Self::RemountWritable => write!(out, "mount the folder with the mode \"write\" or \"review\""),
            Self::Unhide(pattern) => write!(out, "to allow it, add \"{pattern}\" to files.unhide in a policy file"),
            Self::UnhideLinkedFile => write!(out, "to allow it, add that file to files.unhide in a policy file"),
            Self::Unprotect(pattern) => {
                write!(out, "use a review mount, or add \"{pattern}\" to files.unprotect in a policy file")
            }
            Self::ReviewDeletions => write!(out, "a review mount would show that first"),
            Self::ReviewEdits => write!(out, "a review mount shows edits before anyone runs them"),
            Self::NameStateFolder => write!(out, "name one with state in the policy"),
            Self::NameAnotherStateFolder => write!(out, "name another with state in the policy"),
            Self::UseCpython => write!(out, "the operator turns it on with runtime = \"cpython\" in the policy"),
            Self::InstallCpython => write!(out, "install it with `fuelbox runtime install FILE`"),
        }
    }
}

impl Exceeded {
    /// Raising this limit.
    #[doc(hidden)]
    pub fn remedy(&self) -> Remedy {
        match self.clone() {
            Self::Run(limit) => Remedy::RaiseLimit(limit),
            Self::Session(limit) => Remedy::RaiseSessionLimit(limit),
            Self::Tool { tool, limit } => Remedy::RaiseToolLimit { tool, limit },
            Self::Wasi(limit) => Remedy::RaiseWasiLimit(limit),
        }
    }
}

type Phrase = dyn Fn(&Remedy) -> Option<String> + Send + Sync;

/// How messages put each [`Remedy`], so that they name the settings that their reader has.
///
/// Code, the audit log and the outcome all get the same message.
///
/// ```
/// use fuelbox::{Limit, Policy, Remedy, Sandbox, Wording};
///
/// let wording = Wording::new(|remedy| match remedy {
///     Remedy::RaiseLimit(Limit::Output) => Some("ask for a larger plan".into()),
///     _ => None,
/// });
/// let mut policy = Policy::default();
/// policy.limits.output = 10;
/// let outcome = Sandbox::builder(policy).wording(wording).build()?.run("print('x' * 100)")?;
/// assert_eq!(outcome.error.unwrap().message, "output limit of 10 bytes reached; ask for a larger plan");
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Wording(Option<Arc<Phrase>>);

impl Wording {
    /// Where `phrase` returns `None`, the remedy is put as it displays.
    pub fn new(phrase: impl Fn(&Remedy) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(phrase)))
    }

    /// The words for a remedy.
    pub fn phrase(&self, remedy: &Remedy) -> String {
        self.0.as_ref().and_then(|phrase| phrase(remedy)).unwrap_or_else(|| remedy.to_string())
    }

    /// What went wrong, then a semicolon and the words for its remedy.
    pub fn advise(&self, what: impl fmt::Display, remedy: &Remedy) -> String {
        format!("{what}; {}", self.phrase(remedy))
    }
}

impl fmt::Debug for Wording {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Wording").finish_non_exhaustive()
    }
}
