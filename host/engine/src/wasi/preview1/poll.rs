//! `poll_oneoff`. Descriptors are always ready, so a program waits only for the run's clock.

use wasmtime_wasi::p1::types::{
    Clockid, Errno, Event, EventFdReadwrite, Eventrwflags, Eventtype, Fd, Size, Subclockflags, Subscription,
    SubscriptionClock, SubscriptionU,
};
use wasmtime_wasi::{HostMonotonicClock, HostWallClock};
use wiggle::{GuestMemory, GuestPtr};

use super::descriptors::Entry;
use super::{Preview1, Result};
use crate::wasi::filesystem::Failure;

const MAX_SUBSCRIPTIONS: Size = 4096;

impl Preview1 {
    pub(super) async fn poll(
        &mut self,
        memory: &mut GuestMemory<'_>,
        subscriptions: GuestPtr<[Subscription]>,
        events: GuestPtr<[Event]>,
    ) -> Result<Size> {
        if !(1..=MAX_SUBSCRIPTIONS).contains(&subscriptions.len()) {
            return Err(Errno::Inval.into());
        }
        let mut coming = Vec::new();
        for subscription in subscriptions.iter() {
            let Subscription { userdata, u: subject } = memory.read(subscription?)?;
            let nothing = EventFdReadwrite { nbytes: 0, flags: Eventrwflags::empty() };
            let (wait, type_, fd_readwrite) = match subject {
                SubscriptionU::Clock(clock) => (self.time_until(&clock)?, Eventtype::Clock, nothing),
                SubscriptionU::FdRead(it) => (0, Eventtype::FdRead, self.readiness(it.file_descriptor, true)?),
                SubscriptionU::FdWrite(it) => (0, Eventtype::FdWrite, self.readiness(it.file_descriptor, false)?),
            };
            coming.push((wait, Event { userdata, error: Errno::Success, type_, fd_readwrite }));
        }
        let first = coming.iter().map(|(wait, _)| *wait).min().unwrap_or(0);
        if first > 0 {
            self.host.sleep(first).await.map_err(Failure::from)?;
        }
        coming.retain(|(wait, _)| *wait == first);
        let count = coming.len() as Size;
        for ((_, event), place) in coming.into_iter().zip(events.iter()) {
            memory.write(place?, event)?;
        }
        Ok(count)
    }

    fn time_until(&self, clock: &SubscriptionClock) -> Result<u64> {
        let now = match clock.id {
            Clockid::ProcessCputimeId | Clockid::ThreadCputimeId => return Err(Errno::Inval.into()),
            _ if !clock.flags.contains(Subclockflags::SUBSCRIPTION_CLOCK_ABSTIME) => 0,
            Clockid::Realtime => HostWallClock::now(&self.host).as_nanos() as u64,
            Clockid::Monotonic => HostMonotonicClock::now(&self.host),
        };
        Ok(clock.timeout.saturating_sub(now))
    }

    fn readiness(&mut self, fd: Fd, is_reading: bool) -> Result<EventFdReadwrite> {
        let is_at_end = match (self.descriptors.get(fd)?, is_reading) {
            (Entry::File(open), true) => open.file.stat()?.size <= open.position,
            (Entry::Stdin, true) | (Entry::Console(_) | Entry::File(_), false) => false,
            _ => return Err(Errno::Badf.into()),
        };
        let flags = if is_at_end { Eventrwflags::FD_READWRITE_HANGUP } else { Eventrwflags::empty() };
        Ok(EventFdReadwrite { nbytes: 1, flags })
    }
}
