//! One instance of the guest, wherever it runs.

use fuelbox_core::Stop;
use fuelbox_engine::sandbox_abi::wit::runs::{Completion, Expression, Program};
use fuelbox_engine::sandbox_abi::{self, Host, Job};
use fuelbox_engine::{HasBudget, Journal, Journaled, PageChanges, Pages};
#[cfg(feature = "isolation")]
use fuelbox_worker::RemoteInstance;

use super::loader::Source;

/// After an error, or if one of its futures is dropped, it is good for nothing but [`leave`](Self::leave).
pub(crate) enum Instance<R> {
    Local(sandbox_abi::Instance<Journaled<R>>),
    #[cfg(feature = "isolation")]
    Isolated(Box<RemoteInstance<Journaled<R>>>),
}

impl<R: Host + HasBudget> Instance<R> {
    pub fn new(source: Source) -> Self {
        match source {
            Source::Local(template) => Self::Local(sandbox_abi::Instance::new(template)),
            #[cfg(feature = "isolation")]
            Source::Worker(lease) => Self::Isolated(Box::new(RemoteInstance::new(lease))),
        }
    }

    /// Lends the instance the run that the following calls belong to.
    pub fn enter(&mut self, mut run: R) {
        let memory_limit = run.budget().limits().memory;
        let run = Journaled::new(run);
        match self {
            Self::Local(local) => local.attach(run, memory_limit),
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => remote.attach(run),
        }
    }

    /// Takes the run back, charged with the fuel that it burnt.
    pub fn leave(&mut self) -> R {
        self.run();
        let run = match self {
            Self::Local(local) => local.detach(),
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => remote.detach(),
        };
        run.expect("`leave` follows `enter`").host
    }

    /// The run that was lent, charged with the fuel that it has burnt so far.
    pub fn run(&mut self) -> &mut R {
        &mut self.journaled().host
    }

    fn journaled(&mut self) -> &mut Journaled<R> {
        let (store_fuel, run) = match self {
            Self::Local(local) => (local.take_store_fuel(), local.host()),
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => (None, remote.host()),
        };
        let run = run.expect("`run` follows `enter`");
        if let Some(store_fuel) = store_fuel {
            run.budget().observe_store_fuel(store_fuel);
        }
        run
    }

    pub async fn execute(&mut self, job: Job) -> Result<Completion, Stop> {
        let fuel = self.run().budget().refill_store_fuel();
        match self {
            Self::Local(local) => local.execute(fuel, job).await,
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => Box::pin(remote.execute(fuel, job)).await,
        }
    }

    /// Only for a new instance.
    pub async fn prepare_rows(&mut self, expression: Expression, columns: &[String]) -> Result<Completion, Stop> {
        let fuel = self.run().budget().refill_store_fuel();
        match self {
            Self::Local(local) => local.prepare_rows(fuel, expression, columns).await,
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => Box::pin(remote.prepare_rows(fuel, expression, columns)).await,
        }
    }

    pub async fn evaluate_rows(&mut self, rows: &[u8], is_limited: bool) -> Result<(), Stop> {
        let fuel = self.run().budget().refill_store_fuel();
        match self {
            Self::Local(local) => local.evaluate_rows(fuel, rows, is_limited).await,
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => Box::pin(remote.evaluate_rows(fuel, rows, is_limited)).await,
        }
    }

    /// Runs a program of a session. It has no journal if that would be too large, or if it might not repeat.
    pub async fn record(&mut self, program: Program) -> Result<(Completion, Option<Journal>), Stop> {
        let max_size = usize::try_from(self.run().budget().limits().memory / 4).unwrap_or(usize::MAX);
        self.journaled().begin_recording(&program, max_size);
        let completion = self.execute(Job::Run(program)).await?;
        let journal = self.journaled().end_recording(&completion);
        // Whether memory is refused depends on what the host holds, and a journal leaves that out.
        Ok((completion, journal.filter(|_| !self.run().budget().was_refused_memory())))
    }

    /// Repeats a run, which reaches nothing outside the guest.
    pub async fn replay(&mut self, journal: &Journal) -> Result<(), Stop> {
        let program = self.journaled().begin_replay(journal)?;
        let completion = self.execute(Job::Run(program)).await?;
        self.journaled().end_replay(&completion)
    }

    pub async fn snapshot(&mut self) -> Result<PageChanges, Stop> {
        match self {
            Self::Local(local) => local.snapshot().await,
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => Box::pin(remote.snapshot()).await,
        }
    }

    /// Only for a new instance.
    pub async fn restore(&mut self, pages: &Pages) -> Result<(), Stop> {
        match self {
            Self::Local(local) => local.restore(pages).await,
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => Box::pin(remote.restore(pages)).await,
        }
    }

    /// Whether its worker has been lost since the last run.
    pub fn is_orphaned(&mut self) -> bool {
        match self {
            Self::Local(_) => false,
            #[cfg(feature = "isolation")]
            Self::Isolated(remote) => remote.is_orphaned(),
        }
    }

    /// Keeps its worker, if it has one, from serving another run.
    pub fn retire_worker(&mut self) {
        #[cfg(feature = "isolation")]
        if let Self::Isolated(remote) = self {
            remote.retire_worker();
        }
    }
}
