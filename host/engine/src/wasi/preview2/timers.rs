//! The monotonic clock. `wasmtime-wasi`'s timers need Tokio, and wait for the machine's time rather than the run's.

use std::future::poll_fn;
use std::task::Poll;

use wasmtime::component::Resource;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock;
use wasmtime_wasi::p2::{DynPollable, Pollable, subscribe};
use wasmtime_wasi::{HostMonotonicClock, async_trait};

use super::Preview2;
use crate::wasi::shared_host::SharedHost;

impl monotonic_clock::Host for Preview2 {
    fn now(&mut self) -> wasmtime::Result<u64> {
        Ok(self.host.now())
    }

    fn resolution(&mut self) -> wasmtime::Result<u64> {
        Ok(self.host.resolution())
    }

    fn subscribe_instant(&mut self, end: u64) -> wasmtime::Result<Resource<DynPollable>> {
        let timer = self.table.push(Timer { host: self.host.clone(), end })?;
        subscribe(&mut self.table, timer)
    }

    fn subscribe_duration(&mut self, nanoseconds: u64) -> wasmtime::Result<Resource<DynPollable>> {
        self.subscribe_instant(self.host.now().saturating_add(nanoseconds))
    }
}

struct Timer {
    host: SharedHost,
    end: u64,
}

/// Says when it is dropped that the program has stopped waiting, as it may for another reason.
struct Waiting<'a>(&'a SharedHost);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.set_wait(None);
    }
}

#[async_trait]
impl Pollable for Timer {
    /// It needs no waker, since whoever drives the program sleeps for it.
    async fn ready(&mut self) {
        let waiting = Waiting(&self.host);
        poll_fn(|_| match self.end.saturating_sub(waiting.0.now()) {
            0 => Poll::Ready(()),
            left => {
                waiting.0.set_wait(Some(left));
                Poll::Pending
            }
        })
        .await;
    }
}
