//! In a worker: driving a guest until it stops, and saying why it did.

use std::io;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fuelbox_core::{Limit, Stop};

use crate::channel::ParentChannel;
use crate::protocol::message::StopReason;

/// Imports block here, so `work` is pending only when the guest yields.
pub(crate) fn drive<T>(parent: &ParentChannel, yield_interval: u64, work: impl Future<Output = T>) -> io::Result<T> {
    let mut work = pin!(work);
    loop {
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => return Ok(result),
            Poll::Pending => parent.note_yield(yield_interval)?,
        }
    }
}

pub(crate) fn stop_reason(stop: Stop) -> StopReason {
    match stop {
        Stop::Limit(Limit::Fuel) => StopReason::Fuel,
        Stop::Limit(Limit::Memory) => StopReason::Memory,
        Stop::Limit(Limit::Nesting) => StopReason::Nesting,
        Stop::Limit(Limit::Stack) => StopReason::Stack,
        Stop::Fault(error) => StopReason::Fault(error.to_string()),
        other => StopReason::Fault(format!("the worker stopped for a reason that is its parent's to give: {other}")),
    }
}
