//! The endings that code cannot catch.

use std::fmt;

use crate::waiting::Interruption;
use crate::{Error, Exceeded, Limit};

#[derive(Clone, Debug)]
pub enum Stop {
    Limit(Limit),
    /// A limit on a call, its result or a module. The message has its remedy.
    CallLimit {
        exceeded: Exceeded,
        message: String,
    },
    Cancelled,
    /// Going on could repeat or misreport an effect.
    Conflict(String),
    /// An approver or a tool will answer later.
    Suspended,
    /// Our own fault.
    Fault(Error),
}

impl Stop {
    pub fn fault(message: impl fmt::Display) -> Self {
        Self::Fault(Error::internal(message))
    }
}

impl From<Interruption> for Stop {
    fn from(interruption: Interruption) -> Self {
        match interruption {
            Interruption::Cancelled => Self::Cancelled,
            Interruption::Deadline => Self::Limit(Limit::Timeout),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

// An error, so that it can unwind the guest as a trap does.
impl std::error::Error for Stop {}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
