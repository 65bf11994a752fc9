//! Between the types of the WIT file and those of the capabilities, for the hosts of both kinds of guest.

use fuelbox_core::{Budget, Stop};
use fuelbox_engine::sandbox_abi::wit::{console, files};
use fuelbox_files::disk::text_to_bytes;
use fuelbox_files::{EntryKind, Failure, OpenOptions, Refusal};

use crate::Channel;

/// Separates the failures that code may handle from those that end the run.
pub(super) fn separate<T, E>(
    budget: &mut Budget,
    result: Result<T, Failure>,
    refused: impl FnOnce(Box<Refusal>) -> E,
    failed: impl FnOnce(u16) -> E,
) -> Result<Result<T, E>, Stop> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Refused(refusal)) => Ok(Err(refused(refusal))),
        Err(Failure::Errno(number)) => Ok(Err(failed(number))),
        Err(Failure::Stopped) => Err(budget.reason_for_stopping()),
        Err(Failure::NeedsApproval(_)) => Err(Stop::fault("a read was not asked about")),
        Err(Failure::Fault(error)) => Err(error.into()),
    }
}

pub(super) fn channel(channel: console::Channel) -> Channel {
    match channel {
        console::Channel::Stdout => Channel::Stdout,
        console::Channel::Stderr => Channel::Stderr,
    }
}

pub(super) fn open_options(flags: files::Access, mode: u16) -> OpenOptions {
    OpenOptions {
        read: flags.contains(files::Access::READ),
        write: flags.contains(files::Access::WRITE),
        create: flags.contains(files::Access::CREATE),
        exclusive: flags.contains(files::Access::EXCLUSIVE),
        truncate: flags.contains(files::Access::TRUNCATE),
        mode: Some(mode.into()),
    }
}

pub(super) fn entry_kind(kind: EntryKind) -> files::EntryKind {
    match kind {
        EntryKind::File => files::EntryKind::File,
        EntryKind::Directory => files::EntryKind::Directory,
        EntryKind::Link => files::EntryKind::Link,
        EntryKind::Other => files::EntryKind::Other,
    }
}

pub(super) fn entries(listing: Vec<(String, EntryKind)>) -> Vec<files::Entry> {
    let entry = |(name, kind): (String, _)| files::Entry { name: text_to_bytes(&name).into(), kind: entry_kind(kind) };
    listing.into_iter().map(entry).collect()
}
