//! One run's view of the files. Nothing reaches the host until [`Transaction::commit`].
//!
//! An operation, from code or from a command, asks `access` whether its command is allowed, and resolves its path with
//! `walk`, which has each name on the way checked. It asks `access` again before it changes the overlay, and tells
//! `conflicts` what it has relied on. It decides nothing itself.

mod approvals;
mod attributes;
mod commands;
mod dependencies;
mod descent;
mod finish;
mod handles;
mod listing;
mod parts;
mod preopens;
mod rename;
mod saved_changes;
mod saved_scratch;
mod savepoint;
mod tree;
mod walk;

pub use self::commands::Written;
pub use self::dependencies::Dependencies;
pub use self::finish::CommitError;
pub use self::parts::{SessionFiles, Transaction};
pub use self::saved_changes::SavedChanges;
pub use self::saved_scratch::SavedScratch;
pub use self::savepoint::Savepoint;
pub use self::tree::Metadata;
