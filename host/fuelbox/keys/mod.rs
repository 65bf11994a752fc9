//! Idempotency keys: a retry returns the recorded outcome and repeats no effect.
//!
//! A run holds its key's lock from before it starts until it ends, so a racing caller waits and then replays.
//! Its outcome is stored before its commit is decided, and counts only once that commit has created a receipt.
//!
//! The bytes of a suspended run are a key too. So they count only if this store has seen them, and are resumed once.

mod claim;
mod earlier;
mod key;
mod recording;
#[cfg(feature = "keys")]
mod sqlite;
mod store;

pub(crate) use self::claim::{Claim, Claimed};
pub(crate) use self::earlier::{Match, Source};
pub use self::key::Key;
pub(crate) use self::key::ScopedKey;
pub(crate) use self::recording::{Recording, StoredEffect, UsedCall};
pub(crate) use self::store::{Origin, SUSPENSION_LIFETIME};
