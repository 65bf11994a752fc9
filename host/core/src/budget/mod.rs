//! The meter of one run. Everything that a run uses is charged here.

mod explanation;

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::policy::{Limits, SessionLimits};
use crate::waiting::{Clock, Deadline, Watch};
use crate::{Cancellation, Limit, Stop, Usage};

/// What a run's budget is shared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Nothing.
    #[default]
    Alone,
    /// The other runs of a session, under the session's limits as well as its own.
    Session,
    /// The other commands of a stream, under one run's limits.
    Stream,
}

pub struct Budget {
    limits: Limits,
    session: SessionLimits,
    scope: Scope,
    /// The most that this run may use, given what earlier ones did.
    allowed: Usage,
    used: Usage,
    deadline: Arc<Deadline>,
    watch: Watch,
    /// The store's fuel when it was last seen.
    store_fuel: u64,
    /// A tighter bound on the fuel used than the run's, for one row.
    ceiling: u64,
    has_new_ceiling: bool,
    guest_memory: u64,
    host_memory: u64,
    was_refused_memory: bool,
    /// Why a charge from the file boundary was turned down.
    stopped_by: Option<Stop>,
}

impl Budget {
    pub fn new(
        limits: &Limits,
        session: &SessionLimits,
        scope: Scope,
        spent: &Usage,
        cancellation: Option<Cancellation>,
        clock: Clock,
    ) -> Self {
        let (limits, session) = (limits.clone(), session.clone());
        macro_rules! allow {
            ($limit:ident, $spent:ident) => {
                match scope {
                    Scope::Alone => limits.$limit,
                    Scope::Session => limits.$limit.min(session.$limit.saturating_sub(spent.$spent)),
                    Scope::Stream => limits.$limit.saturating_sub(spent.$spent),
                }
            };
        }
        let allowed = Usage {
            fuel: allow!(fuel, fuel),
            memory: limits.memory,
            operations: allow!(operations, operations),
            output: allow!(output, output),
            written: allow!(written, written),
            files: allow!(files, files),
            time: allow!(timeout, time),
        };
        let deadline = Arc::new(Deadline::new(allowed.time, clock));
        Self {
            limits,
            session,
            scope,
            allowed,
            used: Usage::default(),
            watch: Watch { deadline: Some(Arc::clone(&deadline)), cancellation },
            deadline,
            store_fuel: 0,
            ceiling: u64::MAX,
            has_new_ceiling: false,
            guest_memory: 0,
            host_memory: 0,
            was_refused_memory: false,
            stopped_by: None,
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    pub fn usage(&self) -> Usage {
        Usage { fuel: self.used.fuel.min(self.allowed.fuel), time: self.deadline.elapsed(), ..self.used }
    }

    pub fn fuel_used(&self) -> u64 {
        self.used.fuel
    }

    pub fn fuel_left(&self) -> u64 {
        self.allowed.fuel.min(self.ceiling).saturating_sub(self.used.fuel)
    }

    /// Lets the run burn only this much more, until the next call.
    pub fn allow_only(&mut self, fuel: u64) {
        (self.ceiling, self.has_new_ceiling) = (self.used.fuel.saturating_add(fuel), fuel < u64::MAX);
    }

    /// Whether the store's fuel is wrong: for a new ceiling, or by `tolerance` in charges for the host's work.
    pub fn is_refill_due(&self, tolerance: u64) -> bool {
        self.has_new_ceiling || self.store_fuel.saturating_sub(self.fuel_left()) >= tolerance
    }

    pub fn output_left(&self) -> u64 {
        self.allowed.output - self.used.output
    }

    pub fn memory_left(&self) -> u64 {
        self.allowed.memory.saturating_sub(self.guest_memory + self.host_memory)
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.left()
    }

    pub fn deadline(&self) -> &Deadline {
        &self.deadline
    }

    /// What has been used so far, for [`rewind`](Self::rewind).
    pub fn mark(&self) -> Usage {
        self.used
    }

    /// Gives back the fuel and operations of an attempt that will be made again.
    pub fn rewind(&mut self, mark: Usage) {
        (self.used.fuel, self.used.operations) = (mark.fuel, mark.operations);
    }

    /// The fuel to put in the store. It is one more than is left, since a store stops counting at empty,
    /// and a run that needed exactly its budget must differ from one that needed more.
    pub fn refill_store_fuel(&mut self) -> u64 {
        (self.store_fuel, self.has_new_ceiling) = (self.fuel_left().saturating_add(1), false);
        self.store_fuel
    }

    /// The store's fuel when it was last seen.
    pub fn store_fuel(&self) -> u64 {
        self.store_fuel
    }

    /// Charges what the guest has burnt since the store's fuel was last seen.
    pub fn observe_store_fuel(&mut self, store_fuel: u64) {
        self.used.fuel = self.used.fuel.saturating_add(self.store_fuel.saturating_sub(store_fuel));
        self.store_fuel = store_fuel;
    }

    /// Charges fuel for the host's work, and checks the deadline and cancellation.
    pub fn work(&mut self, fuel: u64) -> Result<(), Stop> {
        self.used.fuel = self.used.fuel.saturating_add(fuel);
        if self.used.fuel > self.allowed.fuel.min(self.ceiling) {
            return Err(Stop::Limit(Limit::Fuel));
        }
        Ok(self.watch.check()?)
    }

    pub fn operation(&mut self) -> Result<(), Stop> {
        spend(&mut self.used.operations, 1, self.allowed.operations, Limit::Operations)
    }

    pub fn output(&mut self, bytes: u64) -> Result<(), Stop> {
        spend(&mut self.used.output, bytes, self.allowed.output, Limit::Output)
    }

    pub fn written(&mut self, bytes: u64) -> Result<(), Stop> {
        spend(&mut self.used.written, bytes, self.allowed.written, Limit::Written)
    }

    /// Charges one more file or folder created, changed or removed.
    pub fn changed_file(&mut self) -> Result<(), Stop> {
        spend(&mut self.used.files, 1, self.allowed.files, Limit::Files)
    }

    /// Charges memory that the host holds until the run ends.
    pub fn hold(&mut self, bytes: u64) -> Result<(), Stop> {
        self.set_memory(self.guest_memory, self.host_memory.saturating_add(bytes))
    }

    pub fn release(&mut self, bytes: u64) {
        self.host_memory = self.host_memory.saturating_sub(bytes);
    }

    pub fn set_guest_memory(&mut self, bytes: u64) -> Result<(), Stop> {
        self.set_memory(bytes, self.host_memory).inspect_err(|_| self.was_refused_memory = true)
    }

    pub fn guest_memory(&self) -> u64 {
        self.guest_memory
    }

    /// Whether the guest has asked for memory in vain.
    pub fn was_refused_memory(&self) -> bool {
        self.was_refused_memory
    }

    fn set_memory(&mut self, guest: u64, host: u64) -> Result<(), Stop> {
        let total = guest.checked_add(host).filter(|total| *total <= self.allowed.memory);
        self.used.memory = self.used.memory.max(total.ok_or(Stop::Limit(Limit::Memory))?);
        (self.guest_memory, self.host_memory) = (guest, host);
        Ok(())
    }

    /// Why the file boundary was told to stop.
    pub fn reason_for_stopping(&mut self) -> Stop {
        self.stopped_by.take().unwrap_or_else(|| Stop::fault("a file operation stopped without a reason"))
    }
}

fn spend(used: &mut u64, amount: u64, allowed: u64, limit: Limit) -> Result<(), Stop> {
    *used = used.checked_add(amount).filter(|total| *total <= allowed).ok_or(Stop::Limit(limit))?;
    Ok(())
}

/// The run's budget, as the file boundary sees it.
pub trait Meter {
    fn charge(&mut self, charge: Charge) -> Result<(), Stopped>;
}

#[derive(Clone, Copy, Debug)]
pub enum Charge {
    Operation,
    Written(u64),
    /// One more file or folder created, changed or removed.
    Entry,
    /// Host memory held until the run ends.
    Memory(u64),
    /// Fuel, which depends only on what the guest can see. Also the moment to check the deadline.
    Work(u64),
}

/// The [`Meter`] ended the run, and knows why.
#[derive(Debug)]
pub struct Stopped;

impl Meter for Budget {
    fn charge(&mut self, charge: Charge) -> Result<(), Stopped> {
        let charged = match charge {
            Charge::Operation => self.operation(),
            Charge::Written(bytes) => self.written(bytes),
            Charge::Entry => self.changed_file(),
            Charge::Memory(bytes) => self.hold(bytes),
            Charge::Work(fuel) => self.work(fuel),
        };
        charged.map_err(|stop| {
            self.stopped_by = Some(stop);
            Stopped
        })
    }
}
