//! An instance of the guest in a worker, as the parent sees it. The run, and so all authority, stays here.

use fuelbox_core::{Error, Limit, Stop, text};
use fuelbox_engine::sandbox_abi::wit::runs::{Completion, Expression};
use fuelbox_engine::sandbox_abi::{Host, Job};
use fuelbox_engine::{HasBudget, PageChanges, Pages};

use crate::connection::IpcError;
use crate::imports::serve_import;
use crate::pool::{Condition, Lease};
use crate::protocol::message::{FromWorker, StopReason, ToWorker};
use crate::protocol::wire::framed;
use crate::transport::Expected;

/// More than the guest's longest panic message, once that is escaped.
const MAX_FAULT_MESSAGE: usize = 8000;

/// What a frame may hold besides the lists and strings that the guest passes.
const FRAME_OVERHEAD: usize = 4 << 10;

/// How far beyond the guest's memory a message to it may go, and still be left for the guest to turn down.
const MAX_OVERSIZE: usize = 64 << 20;

/// An instance in a worker, whose imports an `H` in this process serves. It has the methods of
/// [`Instance`](fuelbox_engine::sandbox_abi::Instance), and charges the host's budget with the fuel that is burnt.
pub struct RemoteInstance<H> {
    lease: Lease,
    /// `None` between runs.
    host: Option<H>,
}

impl<H: Host + HasBudget> RemoteInstance<H> {
    /// The instance that the worker has ready.
    pub fn new(lease: Lease) -> Self {
        Self { lease, host: None }
    }

    /// Has `host` serve the calls that follow.
    pub fn attach(&mut self, host: H) {
        self.host = Some(host);
    }

    /// The host that is attached.
    pub fn host(&mut self) -> Option<&mut H> {
        self.host.as_mut()
    }

    /// Takes the host back. A worker that is still busy is killed, so that it gets no more of the processor.
    pub fn detach(&mut self) -> Option<H> {
        self.lease.end_if_busy();
        self.host.take()
    }

    /// Evaluates an expression or runs a program.
    pub async fn execute(&mut self, fuel: u64, job: Job) -> Result<Completion, Stop> {
        let (in_session, request) = match job {
            Job::Evaluate(expression) => (false, ToWorker::Evaluate(fuel, expression)),
            Job::Run(program) => (program.in_session, ToWorker::Run(fuel, program)),
        };
        let completion = self.complete(request).await?;
        self.lease.condition = if in_session { Condition::HoldsSession } else { Condition::Finished };
        Ok(completion)
    }

    /// Compiles an expression for [`evaluate_rows`](Self::evaluate_rows). Only for a new instance.
    pub async fn prepare_rows(
        &mut self,
        fuel: u64,
        expression: Expression,
        columns: &[String],
    ) -> Result<Completion, Stop> {
        let completion = self.complete(ToWorker::PrepareRows(fuel, expression, columns.to_vec())).await?;
        self.lease.condition = Condition::HoldsRows;
        Ok(completion)
    }

    /// Evaluates the prepared expression for each of the encoded `rows`.
    pub async fn evaluate_rows(&mut self, fuel: u64, rows: &[u8], is_limited: bool) -> Result<(), Stop> {
        let FromWorker::Evaluated(_) = self.request(ToWorker::EvaluateRows(fuel, rows.to_vec(), is_limited)).await?
        else {
            return Err(malformed());
        };
        self.lease.condition = Condition::HoldsRows;
        Ok(())
    }

    /// What has changed since the last snapshot, or since [`restore`](Self::restore). Only after a run of a session.
    pub async fn snapshot(&mut self) -> Result<PageChanges, Stop> {
        let FromWorker::ChangedPages(length, numbers, bytes) = self.request(ToWorker::Snapshot).await? else {
            return Err(malformed());
        };
        let changes = PageChanges { length, numbers, bytes };
        if !changes.is_sound(self.max_transfer()) {
            return Err(malformed());
        }
        self.lease.condition = Condition::HoldsSession;
        Ok(changes)
    }

    /// Gives the guest the state that `pages` describe. Only for a new instance.
    pub async fn restore(&mut self, pages: &Pages) -> Result<(), Stop> {
        let PageChanges { length, numbers, bytes } = pages.to_changes();
        let FromWorker::Restored = self.request(ToWorker::Restore(length, numbers, bytes)).await? else {
            return Err(malformed());
        };
        self.lease.condition = Condition::HoldsSession;
        Ok(())
    }

    /// Whether its worker has died since the last run, or belongs to the parent of a `fork`.
    pub fn is_orphaned(&mut self) -> bool {
        !self.lease.connection().is_usable()
    }

    /// Keeps the worker from being used again.
    pub fn retire_worker(&mut self) {
        self.lease.condition = Condition::Busy;
    }

    fn attached(&mut self) -> &mut H {
        self.host.as_mut().expect("a worker gets requests only during a run")
    }

    /// The most bytes that the guest may pass at once, which is also the most that its state may be.
    fn max_transfer(&mut self) -> usize {
        let memory_limit = self.attached().budget().limits().memory;
        self.lease.guest().max_transfer(memory_limit)
    }

    async fn complete(&mut self, request: ToWorker) -> Result<Completion, Stop> {
        let FromWorker::Completed(_, completion) = self.request(request).await? else { return Err(malformed()) };
        Ok(completion)
    }

    /// Sends `request`, and serves the worker until it sends something that may be the answer.
    async fn request(&mut self, request: ToWorker) -> Result<FromWorker, Stop> {
        self.lease.condition = Condition::Busy;
        self.lease.connection().begin_turn();
        let max_size = self.max_transfer().saturating_add(FRAME_OVERHEAD);
        let (mut outgoing, mut expected) = (framed(&request), Expected::Soon);
        drop(request);
        loop {
            if outgoing.len() > max_size.saturating_add(MAX_OVERSIZE) {
                return Err(Stop::Limit(Limit::Memory));
            }
            let timeout = self.attached().budget().time_left();
            self.lease.connection().send(&std::mem::take(&mut outgoing), timeout).await?;
            let timeout = self.attached().budget().time_left();
            let message = self.lease.connection().receive(max_size, expected, timeout).await?;
            expected = if matches!(message, FromWorker::Progress(_)) { Expected::Later } else { Expected::Soon };
            let host = self.attached();
            match message.store_fuel() {
                // Nothing can check that it burnt no more than it says, but fuel never comes back.
                Some(store_fuel) if store_fuel > host.budget().store_fuel() => return Err(malformed()),
                Some(store_fuel) => host.budget().observe_store_fuel(store_fuel),
                None => {}
            }
            match message {
                FromWorker::Call(store_fuel, import) => serve_import(host, store_fuel, import, &mut outgoing).await?,
                FromWorker::MemoryInUse(bytes) => host.charge_memory(bytes)?,
                FromWorker::MemoryRequest(bytes) => outgoing = framed(&host.request_memory(bytes)?),
                FromWorker::Progress(_) => {}
                FromWorker::Stopped(_, reason) => return Err(reason.into()),
                last => return Ok(last),
            }
        }
    }
}

pub(crate) fn malformed() -> Stop {
    Stop::fault("the worker sent a malformed message, and was killed")
}

impl From<IpcError> for Stop {
    fn from(error: IpcError) -> Self {
        match error {
            IpcError::Exited { status, source } => {
                Error::internal(format!("the worker ended during the run ({status})")).with_source(source).into()
            }
            IpcError::Malformed => malformed(),
            IpcError::TimedOut(_) => Self::Limit(Limit::Timeout),
        }
    }
}

impl From<StopReason> for Stop {
    fn from(reason: StopReason) -> Self {
        match reason {
            StopReason::Fuel => Self::Limit(Limit::Fuel),
            StopReason::Memory => Self::Limit(Limit::Memory),
            StopReason::Nesting => Self::Limit(Limit::Nesting),
            StopReason::Stack => Self::Limit(Limit::Stack),
            StopReason::Fault(message) => Self::fault(text::one_line(&text::abridge(message, MAX_FAULT_MESSAGE))),
        }
    }
}
