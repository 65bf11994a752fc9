//! Which versions of the host's files a run depends on, so that its commit never overwrites someone else's edit.

mod seen;
mod tracker;

pub use self::seen::{Observations, SeenFiles};
pub(crate) use self::seen::{SessionObservations, Version};
pub(crate) use self::tracker::Conflicts;
