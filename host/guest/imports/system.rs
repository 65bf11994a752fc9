//! The `system` interface.

use std::time::Duration;

use super::plumbing::CALL_FUEL;
use crate::run::{Limit, Run, Stop};
use crate::waiting;

pub(super) fn wall_clock(run: &mut Run) -> Result<i64, Stop> {
    Ok(run.system.wall_clock())
}

pub(super) fn monotonic_clock(run: &mut Run) -> Result<u64, Stop> {
    Ok(run.system.monotonic_clock())
}

pub(super) fn entropy(run: &mut Run, length: u32) -> Result<Vec<u8>, Stop> {
    run.system.entropy(&mut run.budget, length)
}

pub(super) async fn sleep(run: &mut Run, nanoseconds: u64) -> Result<(), Stop> {
    let asked = Duration::from_nanos(nanoseconds);
    let wait = asked.min(run.budget.time_left());
    waiting::sleep(wait).await?;
    run.budget.work(CALL_FUEL)?;
    run.system.slept(asked);
    if wait < asked { Err(Stop::Limit(Limit::Timeout)) } else { Ok(()) }
}
