//! What `wasmtime-wasi` is given to work with: the run's streams, clocks and entropy, and nothing of the machine's.

use std::convert::Infallible;
use std::time::Duration;

use rand_core::TryRng;
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, WasiCtxBuilder};

use super::shared_host::SharedHost;
use super::streams::{Input, Output};
use super::types::Invocation;
use crate::wit::console::Channel;

/// The bytes of entropy that are fetched at once.
const ENTROPY_BLOCK: u32 = 256;

/// The most random bytes of one call, which nothing interrupts.
const MAX_RANDOM_BYTES: u64 = 16 << 20;

pub(super) fn builder(host: &SharedHost, invocation: &Invocation) -> WasiCtxBuilder {
    let entropy = || Entropy { host: host.clone(), unused: Vec::new() };
    let mut builder = WasiCtxBuilder::new();
    builder
        .args(&invocation.arguments)
        .envs(&invocation.environment)
        .initial_cwd(&invocation.working_directory)
        .stdin(Input::Stdin(host.clone()))
        .stdout(Output::Console(host.clone(), Channel::Stdout))
        .stderr(Output::Console(host.clone(), Channel::Stderr))
        .wall_clock(host.clone())
        .monotonic_clock(host.clone())
        .secure_random(entropy())
        .insecure_random(entropy())
        .insecure_random_seed(u128::from_le_bytes(invocation.seed))
        .max_random_size(MAX_RANDOM_BYTES);
    builder
}

impl HostWallClock for SharedHost {
    fn resolution(&self) -> Duration {
        Duration::from_nanos(1)
    }

    /// WASI has no times before 1970.
    fn now(&self) -> Duration {
        Duration::from_nanos(self.or_defer(self.wall_clock()).unwrap_or(0).max(0).unsigned_abs())
    }
}

impl HostMonotonicClock for SharedHost {
    fn resolution(&self) -> u64 {
        1
    }

    /// Every timer ends once the run has been stopped.
    fn now(&self) -> u64 {
        self.or_defer(self.monotonic_clock()).unwrap_or(u64::MAX)
    }
}

struct Entropy {
    host: SharedHost,
    unused: Vec<u8>,
}

impl Entropy {
    /// Zero once the run has been stopped, when the program no longer gets to use it.
    fn next_byte(&mut self) -> u8 {
        if self.unused.is_empty() {
            let block = self.host.or_defer(self.host.entropy(ENTROPY_BLOCK));
            self.unused = block.unwrap_or_else(|| vec![0; ENTROPY_BLOCK as usize]);
        }
        self.unused.pop().unwrap_or(0)
    }
}

impl TryRng for Entropy {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes(std::array::from_fn(|_| self.next_byte())))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes(std::array::from_fn(|_| self.next_byte())))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| self.next_byte());
        Ok(())
    }
}
