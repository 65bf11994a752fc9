//! What a run did to files and through tools, as its outcome tells it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Value;

/// What became of a run's writes. `/tmp` is left out.
///
/// ```
/// let changes = fuelbox::Changes::default();
/// for change in &changes.committed {
///     println!("{} {}", change.kind, change.path);
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Changes {
    /// Changes that reached a host folder.
    pub committed: Vec<Change>,
    /// Changes that wait in `change_set`, those of a session's earlier runs included.
    pub pending: Vec<Change>,
    /// Changes that were thrown away because the run failed.
    pub discarded: Vec<Change>,
    /// The ID of the change set that holds `pending`.
    pub change_set: Option<String>,
    /// How many entries were left out of the folders that the run listed.
    pub hidden_entries: u64,
    /// How many links in those folders lead out of their mount, so that nothing could follow them.
    pub outward_links: u64,
}

impl Changes {
    /// A sentence that says what the run's listings left out, if anything. Show it to whoever relies on the result.
    ///
    /// ```
    /// let mut changes = fuelbox::Changes::default();
    /// assert_eq!(changes.omissions(), None);
    /// changes.hidden_entries = 2;
    /// assert!(changes.omissions().unwrap().contains("2 hidden entries"));
    /// ```
    pub fn omissions(&self) -> Option<String> {
        let counts = [
            (self.hidden_entries, "hidden entry", "hidden entries"),
            (self.outward_links, "link that leaves its mount", "links that leave their mount"),
        ];
        let counted = |(count, one, several): (u64, &str, &str)| match count {
            0 => None,
            1 => Some(format!("1 {one}")),
            _ => Some(format!("{count} {several}")),
        };
        let parts: Vec<String> = counts.into_iter().filter_map(counted).collect();
        (!parts.is_empty()).then(|| {
            format!("left out of the folders that were listed: {}; a total or a copy may be short", parts.join(" and "))
        })
    }
}

/// One file or folder that a run changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The absolute path, as code sees it.
    pub path: String,
    /// What happened there.
    pub kind: ChangeKind,
    /// Whether it is a folder.
    pub directory: bool,
    /// The new size in bytes.
    pub size: u64,
    /// The rule that protects this path. Such a change is applied only on request.
    pub protected: Option<String>,
}

impl Change {
    #[doc(hidden)]
    pub fn new(path: String, kind: ChangeKind, directory: bool, size: u64, protected: Option<String>) -> Self {
        Self { path, kind, directory, size, protected }
    }
}

/// What happened to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// Nothing was there before.
    Created,
    /// Something else was there before.
    Modified,
    /// Nothing is there now. A rename is a removal and a creation.
    Removed,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Created => "created",
            Self::Modified => "modified",
            Self::Removed => "removed",
        })
    }
}

/// A call of a tool with effects, or an HTTP request that may change something. A failed run does not undo it.
///
/// ```
/// use fuelbox::{EffectStatus, Policy, Sandbox, Tool};
///
/// let sandbox = Sandbox::builder(Policy::default()).tool(Tool::new("ship", "{}", |_| Ok(true.into()))?).build()?;
/// let outcome = sandbox.run("ship()\n1 / 0")?;
/// assert_eq!((outcome.effects[0].name.as_str(), outcome.effects[0].status), ("ship", EffectStatus::Completed));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The tool or command.
    pub name: String,
    /// A dict.
    pub arguments: Value,
    /// What the tool was given as `ToolCall::idempotency_key`.
    pub idempotency_key: String,
    /// What is known of it.
    pub status: EffectStatus,
}

impl Effect {
    #[doc(hidden)]
    pub fn new(name: String, arguments: Value, idempotency_key: String, status: EffectStatus) -> Self {
        Self { name, arguments, idempotency_key, status }
    }
}

/// Whether an [`Effect`] happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EffectStatus {
    /// It happened in this run, or in an earlier attempt under the same key that this run did not match.
    Completed,
    /// It happened in an earlier attempt under the same key, or before a pause, and that result was used.
    Reused,
    /// The tool said that it failed.
    Failed,
    /// It timed out, panicked, lost its connection or was cut off, so it may or may not have happened.
    Unknown,
    /// The tool will give its result later, to the run's resumption.
    Pending,
}

impl fmt::Display for EffectStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Completed => "completed",
            Self::Reused => "reused",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
            Self::Pending => "pending",
        })
    }
}
