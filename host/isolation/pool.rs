//! A sandbox's workers: starting them, and keeping the idle ones warm. No two sandboxes share one.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::connection::{Breakdown, Connection, framed};
use super::message::{Confinement, Order, Report, Setup};
use super::process::{Expected, Process};
use super::wire::Wire;
use crate::guest::Loader;
use crate::{Error, Limits, text};

const MOST_IDLE: usize = 16;

/// A worker has the run's timeout to start in, though never less or more than this.
const START_UP: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(30)];

/// The most that a worker may say at once before it is ready.
const LARGEST_GREETING: usize = 4 << 10;

pub(crate) struct Workers {
    executable: PathBuf,
    reuse: bool,
    memory: u64,
    patience: Duration,
    idle: Mutex<Vec<Connection>>,
}

impl Workers {
    pub(super) fn new(executable: PathBuf, reuse: bool, limits: &Limits) -> Self {
        let patience = limits.timeout.clamp(START_UP[0], START_UP[1]);
        Self { executable, reuse, memory: limits.memory, patience, idle: Mutex::default() }
    }

    pub async fn lease(self: &Arc<Self>, loader: &Loader) -> Result<Lease, Error> {
        let connection = match std::iter::from_fn(|| self.idle()?.pop()).find(Connection::is_sound) {
            Some(connection) => connection,
            None => Box::pin(self.start(Some(loader))).await?.0,
        };
        Ok(Lease { connection: Some(connection), condition: Condition::Unused, pool: Arc::clone(self) })
    }

    /// Starts a worker without a guest, to see what confines it.
    pub(super) async fn try_out(&self) -> Result<Confinement, Error> {
        Ok(self.start(None).await?.1)
    }

    async fn start(&self, loader: Option<&Loader>) -> Result<(Connection, Confinement), Error> {
        let process = Process::start(&self.executable, self.memory).await;
        let mut connection =
            Connection::new(process.map_err(|error| self.unfit(&format!("cannot be started: {error}")))?);
        let (greeting, ours) =
            (connection.receive(LARGEST_GREETING, Expected::Soon, self.patience).await, super::build());
        let stranger = |why: &str| self.unfit(&format!("does not behave like the fuelbox executable: {why}"));
        match greeting {
            Ok(Report::Hello(build)) if build == ours => {}
            Ok(Report::Hello(build)) => {
                return Err(self.unfit(&format!("is {build}, but this is {ours}; they must match")));
            }
            Ok(_) => return Err(stranger(&self.explain(Breakdown::Malformed))),
            Err(breakdown) => return Err(stranger(&self.explain(breakdown))),
        }
        let setup = Setup {
            memory: self.memory,
            jit: loader.is_none_or(|loader| loader.jit),
            cache: loader.and_then(|loader| Some(loader.cache.as_ref()?.to_str()?.to_owned())),
            is_trial: loader.is_none(),
        };
        let mut report = self.answer(&mut connection, &setup).await?;
        if let (Report::NeedsCode, Some(loader)) = (&report, loader) {
            report = self.answer(&mut connection, &loader.artifact().await?).await?;
        }
        match report {
            Report::Ready(confinement) => Ok((connection, confinement)),
            Report::Unfit(reason) => Err(self.unfit(&format!("will run nothing, since {reason}"))),
            _ => Err(stranger(&self.explain(Breakdown::Malformed))),
        }
    }

    async fn answer(&self, connection: &mut Connection, answer: &impl Wire) -> Result<Report, Error> {
        let failed = |breakdown| Error::internal(format!("the worker failed to start: {}", self.explain(breakdown)));
        connection.send(&framed(answer), self.patience).await.map_err(failed)?;
        connection.receive(LARGEST_GREETING, Expected::Soon, self.patience).await.map_err(failed)
    }

    fn explain(&self, breakdown: Breakdown) -> String {
        match breakdown {
            Breakdown::Gone(how) => format!("it ended ({how})"),
            Breakdown::Malformed => "it sent something else than a worker does".into(),
            Breakdown::Late => format!("it said nothing for {} seconds", self.patience.as_secs()),
        }
    }

    fn unfit(&self, why: &str) -> Error {
        Error::policy(text::one_line(&format!("the worker {} {why}", self.executable.display())))
    }

    /// Gives up rather than wait, since `fork` may have copied the lock while another thread held it.
    fn idle(&self) -> Option<MutexGuard<'_, Vec<Connection>>> {
        (0..100).find_map(|_| self.idle.try_lock().inspect_err(|_| thread::yield_now()).ok())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Unused,
    /// It has ended a run normally, and dropped the instance.
    Finished,
    /// Between batches of rows.
    HoldsRows,
    /// Between the runs of a session.
    HoldsSession,
    /// In the middle of an order. It stays so if that goes wrong in any way.
    Busy,
}

/// One worker, for one run or one session. Dropping it kills the worker, unless it is fit for another.
pub(crate) struct Lease {
    connection: Option<Connection>,
    pub(super) condition: Condition,
    pool: Arc<Workers>,
}

impl Lease {
    pub(super) fn connection(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("a worker that was ended gets no more orders")
    }

    /// Kills a worker that is in the middle of an order.
    pub(super) fn end_if_busy(&mut self) {
        self.connection.take_if(|_| self.condition == Condition::Busy);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        let is_fit = match self.condition {
            Condition::Unused => true,
            Condition::Finished => self.pool.reuse,
            Condition::HoldsRows => self.pool.reuse && connection.send_at_once(&Order::Forget),
            Condition::HoldsSession | Condition::Busy => false,
        };
        if is_fit && let Some(mut idle) = self.pool.idle().filter(|idle| idle.len() < MOST_IDLE) {
            idle.push(connection);
        }
    }
}
