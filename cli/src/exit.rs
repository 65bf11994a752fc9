//! Exit statuses.

use std::fmt;

use fuelbox::{ErrorKind, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Done = 0,
    Raised = 1,
    Usage = 2,
    Blocked = 3,
    Limit = 4,
    Fault = 5,
    Conflict = 6,
    Suspended = 7,
    Cancelled = 130,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Done,
            Status::Error => Self::Raised,
            Status::Blocked => Self::Blocked,
            Status::Limit => Self::Limit,
            Status::Conflict => Self::Conflict,
            Status::Suspended => Self::Suspended,
            Status::Cancelled => Self::Cancelled,
            _ => Self::Fault,
        }
    }
}

/// An error is the user's, unless the library owns up to it.
impl From<&anyhow::Error> for Exit {
    fn from(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<fuelbox::Error>().map(fuelbox::Error::kind) {
            Some(ErrorKind::Internal) => Self::Fault,
            Some(ErrorKind::Conflict) => Self::Conflict,
            _ if error.is::<Conflict>() => Self::Conflict,
            _ if error.is::<crate::terminal::OutputFailed>() => Self::Fault,
            _ => Self::Usage,
        }
    }
}

/// A conflict that the command finds, where the library sees none.
#[derive(Debug)]
pub struct Conflict(pub String);

impl std::error::Error for Conflict {}

impl fmt::Display for Conflict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
