//! Starting a worker, and checking that it is fit to run code.

use std::path::PathBuf;
use std::time::Duration;

use fuelbox_core::policy::{Isolation, Limits};
use fuelbox_core::{Error, text};
use fuelbox_engine::sandbox_abi::SandboxAbi;
use fuelbox_engine::{Guest, GuestInfo, GuestKind, LoadOptions};

use crate::connection::{Connection, IpcError};
use crate::protocol;
use crate::protocol::message::{Confinement, FromWorker, GuestSetup, ProgramTask, Setup};
use crate::protocol::wire::{Wire, framed};
use crate::test_file::TestFile;
use crate::transport::{Expected, Transport};

/// A worker has the run's timeout to start in, within these bounds.
const MIN_START_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_START_TIMEOUT: Duration = Duration::from_secs(30);

/// The most that a worker may say at once before it is ready.
const MAX_GREETING: usize = 4 << 10;

/// Says where code would run and what confines it, and adds what this system lacks to `warnings`.
/// It starts a worker to find out.
pub fn describe(isolation: &Isolation, limits: &Limits, warnings: &mut Vec<String>) -> Result<Vec<String>, Error> {
    let launcher = Launcher::new(isolation, limits)?;
    let confinement = pollster::block_on(launcher.probe())?;
    warnings.extend(confinement.gaps);
    let which =
        if isolation.reuse { "a worker process, which later runs reuse" } else { "a new worker process each time" };
    let summary = [format!("in Wasmtime, in {which}"), format!("worker: {}", launcher.executable.display())];
    Ok(summary.into_iter().chain(confinement.enforced).collect())
}

/// On Windows a worker is in its AppContainer from the start, and cannot read the cache.
pub(crate) fn readable_cache(options: &LoadOptions) -> Option<String> {
    options.cache.as_ref().filter(|_| !cfg!(windows))?.to_str().map(str::to_owned)
}

#[derive(Clone)]
pub(crate) struct Launcher {
    executable: PathBuf,
    memory: u64,
    timeout: Duration,
}

impl Launcher {
    pub fn new(isolation: &Isolation, limits: &Limits) -> Result<Self, Error> {
        let Some(executable) = isolation.worker.clone() else {
            return Err(Error::policy("isolation needs isolation.worker, the path of the fuelbox executable"));
        };
        let invalid = |why: &str| {
            let remedy = "give the path of the fuelbox executable, since PATH is never searched";
            Error::policy(text::one_line(&format!("isolation.worker is {}: {why}; {remedy}", executable.display())))
        };
        if !executable.is_absolute() {
            return Err(invalid("the path must be absolute"));
        }
        if !executable.metadata().map_err(|error| invalid(&error.to_string()).with_source(error))?.is_file() {
            return Err(invalid("it is not a file"));
        }
        let timeout = limits.timeout.clamp(MIN_START_TIMEOUT, MAX_START_TIMEOUT);
        Ok(Self { executable, memory: limits.memory, timeout })
    }

    /// Starts a worker that has loaded `guest`. A worker never compiles: what the cache lacks, it gets from here.
    pub async fn start(&self, guest: &Guest<SandboxAbi>, options: &LoadOptions) -> Result<Connection, Error> {
        let GuestInfo { digest, fixed_memory, kind } = guest.info();
        let (is_runtime, cache) = (kind == GuestKind::Runtime, readable_cache(options));
        let wanted = GuestSetup { digest, fixed_memory, is_runtime, jit: options.jit, cache };
        self.start_with(Some(wanted), None, || guest.artifact(options)).await
    }

    /// Starts a worker that is confined, and has loaded one of the two. `artifact` gives its code.
    pub async fn start_with<F: Future<Output = Result<Vec<u8>, Error>>>(
        &self,
        guest: Option<GuestSetup>,
        program: Option<ProgramTask>,
        artifact: impl FnOnce() -> F,
    ) -> Result<Connection, Error> {
        let (setup, _test_file) = self.setup(guest, program)?;
        let mut connection = self.connect(&setup).await?;
        let mut reply = self.exchange(&mut connection, &setup).await?;
        if matches!(reply, FromWorker::NeedsCode) {
            reply = self.exchange(&mut connection, &artifact().await?).await?;
        }
        self.expect_ready(reply).map(|_| connection)
    }

    /// Starts a worker without a guest, to see what confines it.
    async fn probe(&self) -> Result<Confinement, Error> {
        let (setup, _test_file) = self.setup(None, None)?;
        let mut connection = self.connect(&setup).await?;
        self.expect_ready(self.exchange(&mut connection, &setup).await?)
    }

    /// The file must be kept until the worker is ready.
    fn setup(&self, guest: Option<GuestSetup>, program: Option<ProgramTask>) -> Result<(Setup, TestFile), Error> {
        let file = TestFile::new(&self.executable).map_err(|error| {
            self.unusable(&format!("cannot be tested without a temporary file: {error}")).with_source(error)
        })?;
        Ok((Setup { memory: self.memory, guest, program, test_file: file.path.to_string_lossy().into() }, file))
    }

    /// Starts the executable, and checks that it is of this version.
    pub async fn connect(&self, setup: &Setup) -> Result<Connection, Error> {
        let transport = Transport::start(&self.executable, setup.guest_memory()).await;
        let transport =
            transport.map_err(|error| self.unusable(&format!("cannot be started: {error}")).with_source(error));
        let (mut connection, ours) = (Connection::new(transport?), protocol::version());
        match connection.receive(MAX_GREETING, Expected::Soon, self.timeout).await {
            Ok(FromWorker::Hello(theirs)) if theirs == ours => Ok(connection),
            Ok(FromWorker::Hello(theirs)) => {
                Err(self.unusable(&format!("is {theirs}, but this is {ours}; they must match")))
            }
            Ok(_) => Err(self.not_a_worker(IpcError::Malformed)),
            Err(error) => Err(self.not_a_worker(error)),
        }
    }

    async fn exchange(&self, connection: &mut Connection, message: &impl Wire) -> Result<FromWorker, Error> {
        let failed = |error| Error::internal(format!("the worker failed to start: {error}")).with_source(error);
        connection.send(&framed(message), self.timeout).await.map_err(failed)?;
        connection.receive(MAX_GREETING, Expected::Soon, self.timeout).await.map_err(failed)
    }

    fn expect_ready(&self, reply: FromWorker) -> Result<Confinement, Error> {
        match reply {
            FromWorker::Ready(confinement) => Ok(confinement),
            FromWorker::CannotStart(reason) => Err(self.unusable(&format!("will run nothing, since {reason}"))),
            _ => Err(self.not_a_worker(IpcError::Malformed)),
        }
    }

    pub fn not_a_worker(&self, error: IpcError) -> Error {
        self.unusable(&format!("does not behave like the fuelbox executable: {error}")).with_source(error)
    }

    fn unusable(&self, why: &str) -> Error {
        Error::policy(text::one_line(&format!("the worker {} {why}", self.executable.display())))
    }
}
