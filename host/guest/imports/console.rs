//! The `console` interface.

use super::wit::console as wit;
use crate::Channel;
use crate::run::{Run, Stop};

pub(super) fn write(run: &mut Run, channel: wit::Channel, bytes: Vec<u8>) -> Result<(), Stop> {
    let channel = match channel {
        wit::Channel::Stdout => Channel::Stdout,
        wit::Channel::Stderr => Channel::Stderr,
    };
    run.console.write(&mut run.budget, channel, &bytes)
}

pub(super) fn read(run: &mut Run, limit: u32) -> Result<Vec<u8>, Stop> {
    run.console.read(&mut run.budget, limit)
}
