//! A WASI program in a worker, as the parent sees it.

use std::future;
use std::time::Duration;

use fuelbox_core::policy::{Isolation, Limits, WasiLimits};
use fuelbox_core::{Error, Stop};
use fuelbox_engine::wasi::{Exit, Host, Invocation, Program, Rejection, TimeLeft};
use fuelbox_engine::{IMPORT_FUEL, LoadOptions, with_wasi_imports};

use crate::connection::IpcError;
use crate::launcher::{Launcher, readable_cache};
use crate::protocol::message::{FromWorker, ProgramImport, ProgramSetup, ProgramTask, Setup};
use crate::protocol::wire::framed;
use crate::remote::malformed;
use crate::transport::Expected;

/// Twice what a program's call can move.
const MAX_FRAME: usize = 2 << 20;

/// Starts a worker for each thing that is to be done with a WASI program. Dropping a future kills its worker.
pub struct ProgramWorkers(Launcher);

impl ProgramWorkers {
    /// Checks the path of the executable. No worker is started yet.
    pub fn new(isolation: &Isolation, limits: &Limits) -> Result<Self, Error> {
        Launcher::new(isolation, limits).map(Self)
    }

    /// As [`fuelbox_engine::wasi::compile`], where the system holds it to its memory. The caller keeps the time.
    pub async fn compile(
        &self,
        binary: &[u8],
        jit: bool,
        limits: &WasiLimits,
    ) -> Result<Result<Vec<u8>, Rejection>, Error> {
        let program = Some(ProgramTask::Compile(binary.into(), jit, limits.compile_memory));
        // On Windows the parent sets the limit, to four times this and a margin.
        let setup = Setup { memory: limits.compile_memory / 4, guest: None, program, test_file: String::new() };
        let mut connection = self.0.connect(&setup).await?;
        let max_size = usize::try_from(limits.compile_memory).unwrap_or(usize::MAX);
        let timeout = limits.compile_time.saturating_add(Duration::from_secs(1));
        let reply = async {
            connection.send(&framed(&setup), timeout).await?;
            connection.receive(max_size, Expected::Later, timeout).await
        };
        match reply.await {
            Ok(FromWorker::Compiled(artifact)) => Ok(artifact),
            Ok(FromWorker::CannotStart(reason)) => {
                Ok(Err(Rejection::Invalid(format!("the compiler failed: {reason}"))))
            }
            // A failed allocation ends a process without a word.
            Err(IpcError::Exited { .. }) => Ok(Err(Rejection::Memory)),
            Ok(_) => Err(self.0.not_a_worker(IpcError::Malformed)),
            Err(error) => Err(self.0.not_a_worker(error)),
        }
    }

    /// As [`Instance::run`](fuelbox_engine::wasi::Instance::run), in a worker that the kernel confines.
    pub async fn run(
        &self,
        (program, digest): (&Program, [u8; 32]),
        options: &LoadOptions,
        invocation: Invocation,
        host: &mut dyn Host,
        fuel: u64,
        time_left: TimeLeft<'_>,
    ) -> Result<Exit, Stop> {
        let task =
            ProgramTask::Run(ProgramSetup { digest, jit: options.jit, cache: readable_cache(options), invocation });
        let artifact = || future::ready(program.artifact().map_err(|_| Error::internal("its code cannot be copied")));
        let mut connection = self.0.start_with(None, Some(task), artifact).await?;
        let (mut outgoing, mut expected) = (framed(&fuel), Expected::Soon);
        loop {
            let exchange = async {
                connection.send(&std::mem::take(&mut outgoing), time_left()).await?;
                connection.receive(MAX_FRAME, expected, time_left()).await
            };
            let message = match exchange.await {
                Ok(message) => message,
                // The host knows whose time is up.
                Err(error) => return host.begin_import(u64::MAX, 0).and(Err(error.into())),
            };
            expected = if matches!(message, FromWorker::Progress(_)) { Expected::Later } else { Expected::Soon };
            let cost = if matches!(message, FromWorker::ProgramCall(..)) { IMPORT_FUEL } else { 0 };
            message.store_fuel().map_or(Ok(()), |store_fuel| host.begin_import(store_fuel, cost))?;
            match message {
                FromWorker::ProgramCall(_, import) => outgoing = serve(host, import).await?,
                FromWorker::MemoryInUse(bytes) => host.charge_memory(bytes)?,
                FromWorker::MemoryRequest(bytes) => outgoing = framed(&host.request_memory(bytes)?),
                FromWorker::Progress(_) => {}
                FromWorker::Stopped(_, reason) => return Err(reason.into()),
                FromWorker::Exited(_, exit) => return Ok(exit),
                _ => return Err(malformed()),
            }
        }
    }
}

macro_rules! define_serve {
    (
        immediate { $($i_name:ident($($i_arg:ident: $i_type:ty),*) -> $i_result:ty;)* }
        waiting { $($w_name:ident($($w_arg:ident: $w_type:ty),*) -> $w_result:ty;)* }
    ) => {
        /// The frame that answers an import.
        async fn serve(host: &mut dyn Host, import: ProgramImport) -> Result<Vec<u8>, Stop> {
            Ok(match import {
                $(ProgramImport::$i_name($($i_arg),*) => framed(&host.$i_name($($i_arg),*)?),)*
                $(ProgramImport::$w_name($($w_arg),*) => framed(&host.$w_name($($w_arg),*).await?),)*
            })
        }
    };
}

with_wasi_imports!(define_serve);
