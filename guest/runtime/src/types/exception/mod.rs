//! Exceptions.

mod base;
mod details;
mod group;
mod hierarchy;
mod os_error;

pub use base::Exception;
pub use details::unicode_error;
pub(crate) use group::{merge_groups, split_for_clause};
pub use hierarchy::Exc;
pub use os_error::{file_error, os_error, strerror};
