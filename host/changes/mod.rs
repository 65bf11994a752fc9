//! Change sets: what runs on a review mount leave for someone to look at.

mod store;

pub(crate) use self::store::{Folder, Manifest, Record, Revision, Side, Stored};
