//! The streams of a WASI program that is called as a tool, and the limits of that one call.

use std::time::Duration;

use fuelbox_core::policy::units::{format_duration, format_size};
use fuelbox_core::{Budget, Stop};
use fuelbox_tools::CallError;

use super::console::Console;
use super::transcript::ProgramEnd;
use crate::{Channel, ToolLimits};

pub(super) struct Captured {
    pub input: Console,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The limit of the call that stopped the program, in words that follow the tool's name.
    pub exceeded: Option<CallError>,
    limits: ToolLimits,
    /// The fuel that it had burnt when its time was up.
    pub timed_out_at: Option<u64>,
    fuel_before: u64,
    end: End,
}

/// When the call's time is up.
#[derive(Clone, Copy)]
enum End {
    /// On the run's clock.
    At(Duration),
    /// A call from before a pause is stopped where it was then, if it was, however long it takes now.
    Repeated(Option<u64>),
}

impl Captured {
    pub fn new(stdin: Vec<u8>, limits: ToolLimits, budget: &Budget, earlier: Option<&ProgramEnd>) -> Self {
        let due = End::At(budget.deadline().elapsed().saturating_add(limits.timeout));
        let (input, end) = (Console::new(stdin, None), earlier.map_or(due, |it| End::Repeated(it.timed_out_at)));
        let (stdout, stderr, exceeded, timed_out_at) = Default::default();
        Self { input, stdout, stderr, exceeded, limits, timed_out_at, fuel_before: budget.fuel_used(), end }
    }

    /// The memory that its output has been charged.
    pub fn size(&self) -> u64 {
        (self.stdout.len() + self.stderr.len()) as u64
    }

    pub fn write(&mut self, budget: &mut Budget, channel: Channel, bytes: &[u8]) -> Result<(), Stop> {
        if self.size() + bytes.len() as u64 > self.limits.result_size {
            return Err(
                self.stop(CallError::TooLarge(format!("printed more than {}", format_size(self.limits.result_size))))
            );
        }
        budget.work(bytes.len() as u64)?;
        budget.hold(bytes.len() as u64)?;
        if channel == Channel::Stdout { &mut self.stdout } else { &mut self.stderr }.extend_from_slice(bytes);
        Ok(())
    }

    /// When its time is up, on the run's clock.
    pub fn due(&self) -> Duration {
        if let End::At(due) = self.end { due } else { Duration::MAX }
    }

    pub fn check_time(&mut self, budget: &Budget) -> Result<(), Stop> {
        let is_up = match self.end {
            End::At(due) => budget.deadline().elapsed() >= due,
            End::Repeated(fuel) => fuel.is_some_and(|fuel| budget.fuel_used() - self.fuel_before >= fuel),
        };
        if is_up { Err(self.time_out(budget)) } else { Ok(()) }
    }

    pub fn time_out(&mut self, budget: &Budget) -> Stop {
        self.timed_out_at.get_or_insert(budget.fuel_used() - self.fuel_before);
        self.stop(CallError::TimedOut(format!("took longer than {}", format_duration(self.limits.timeout))))
    }

    /// Only the program is stopped. Its caller finds out why from `exceeded`.
    fn stop(&mut self, reason: CallError) -> Stop {
        self.exceeded.get_or_insert(reason);
        Stop::Cancelled
    }
}
