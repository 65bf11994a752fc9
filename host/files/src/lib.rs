//! The file boundary of fuelbox: the mounts and `/tmp` as one POSIX tree that
//! changes only through a [`Transaction`], and the change sets that wait for review. Use it through `fuelbox`.
//!
//! Each module uses only those that are listed after it.
//!
//! | Module | Job |
//! |---|---|
//! | `transaction` | the operations of one run; it joins the parts below |
//! | `files` | opens the mounts of one sandbox |
//! | `access` | makes every decision and every refusal |
//! | `review` | turns a run's changes into a change set, and back |
//! | `conflicts` | tracks which versions of the host's files a run depends on |
//! | `overlay` | holds the staged changes and the open files |
//! | `changes` | stores, shows and applies change sets |
//! | `links` | finds the second names that links give to files |
//! | `mounts`, `state` | the mounted folders, and the state folder |
//! | `commit` | changes many files at once, or none |
//! | `rules` | matches names against the hidden and protected patterns |
//! | `attributes`, `disk` | the host's file system, on each platform |
//! | `cost`, `failure`, `errno` | what an operation costs, and how it fails |

// Some of what a change set records is read only for its diff.
#![cfg_attr(not(feature = "diff"), allow(dead_code))]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod access;
mod attributes;
mod changes;
mod commit;
mod conflicts;
mod cost;
pub mod disk;
pub mod errno;
mod failure;
mod files;
mod links;
mod mounts;
mod overlay;
mod review;
pub mod rules;
mod state;
#[cfg(test)]
mod tests;
mod transaction;

pub use self::access::{AccessSet, Forbidden, Proposal};
pub use self::changes::{Applied, ChangeSet, ChangeSets, Selection, StoragePaths};
pub use self::conflicts::{Observations, SeenFiles};
pub use self::disk::EntryKind;
pub use self::failure::{Failure, Refusal};
pub use self::files::{Files, Setup};
pub use self::overlay::OpenOptions;
pub use self::state::{LIFETIME, StateFolder, now};
pub use self::transaction::{
    CommitError, Dependencies, Metadata, SavedChanges, SavedScratch, Savepoint, SessionFiles, Transaction, Written,
};
