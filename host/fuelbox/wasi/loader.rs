//! Finds a WASI program's native code, or makes it within the policy's bounds, and finds somewhere for it to run.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use fuelbox_core::Stop;
use fuelbox_core::fork::PerProcess;
use fuelbox_core::policy::units::{format_duration, format_size};
use fuelbox_core::waiting;
use fuelbox_engine::LoadOptions;
use fuelbox_engine::wasi::{self, Exit, Host, Instance, Invocation, Program, Rejection, TimeLeft};
use tokio::sync::OwnedMutexGuard;

use super::problems::exceeded;
use super::workers;
use crate::module::Binary;
use crate::{Error, Isolation, Limits, Policy, WasiLimit, WasiLimits};

/// How many programs stay loaded.
const MAX_RECENT: usize = 8;

pub(crate) fn check_feature() -> Result<(), Error> {
    Ok(())
}

pub(crate) struct Loader {
    options: LoadOptions,
    bounds: WasiLimits,
    /// Its `worker` is also the compiler.
    isolation: Isolation,
    limits: Limits,
    shared: PerProcess<Shared>,
}

#[derive(Default)]
struct Shared {
    /// By digest. One that was turned down is kept too, or code could have it compiled again and again.
    recent: Mutex<VecDeque<Recent>>,
    /// One module is compiled at a time, so that the bound on memory is the sandbox's.
    turn: Arc<tokio::sync::Mutex<()>>,
}

type Recent = ([u8; 32], Result<Program, String>);

pub(crate) struct Loaded {
    program: Program,
    digest: [u8; 32],
}

impl Loader {
    pub fn new(policy: &Policy, options: LoadOptions, compiler: Option<PathBuf>) -> Self {
        let mut isolation = policy.isolation.clone();
        isolation.worker = isolation.worker.or(compiler);
        Self {
            options,
            bounds: policy.wasi.clone(),
            isolation,
            limits: policy.limits.clone(),
            shared: PerProcess::new(),
        }
    }

    /// The inner error says why it is no program that can be run.
    pub async fn load(&self, binary: &Binary) -> Result<Result<Loaded, String>, Stop> {
        let digest = binary.digest;
        let program = match self.find(&digest) {
            Some(program) => program,
            None => self.compile_in_time(binary).await?,
        };
        let program = match program {
            Ok(program) => Ok(program),
            Err(Rejection::Invalid(reason)) => Err(reason),
            Err(Rejection::Memory) => {
                let what = format!("compiling the module needs more than {}", format_size(self.bounds.compile_memory));
                return Err(exceeded(WasiLimit::CompileMemory, &what));
            }
        };
        let mut recent = self.recent();
        recent.retain(|(other, _)| *other != digest);
        recent.push_front((digest, program.clone()));
        recent.truncate(MAX_RECENT);
        Ok(program.map(|program| Loaded { program, digest }))
    }

    pub async fn run(
        &self,
        Loaded { program, digest }: &Loaded,
        invocation: Invocation,
        host: &mut dyn Host,
        fuel: u64,
        time_left: TimeLeft<'_>,
    ) -> Result<Exit, Stop> {
        if !self.isolation.enabled {
            return Instance::new(program, &invocation).run(host, fuel).await;
        }
        let workers = workers::open(&self.isolation, &self.limits)?.ok_or_else(|| Stop::fault("there is no worker"))?;
        workers.run((program, *digest), &self.options, invocation, host, fuel, time_left).await
    }

    fn recent(&self) -> MutexGuard<'_, VecDeque<Recent>> {
        self.shared.get(Shared::default).recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, digest: &[u8; 32]) -> Option<Result<Program, Rejection>> {
        let recent = self.recent().iter().find(|(other, _)| other == digest).map(|(_, program)| program.clone());
        let recent = recent.map(|program| program.map_err(Rejection::Invalid));
        recent.or_else(|| Program::cached(digest, self.options.jit, self.options.cache.as_deref()))
    }

    /// The time includes the wait for its turn.
    async fn compile_in_time(&self, binary: &Binary) -> Result<Result<Program, Rejection>, Stop> {
        let mut timer = pin!(waiting::sleep(self.bounds.compile_time));
        let mut work = pin!(async {
            let turn = Arc::clone(&self.shared.get(Shared::default).turn).lock_owned().await;
            match self.find(&binary.digest) {
                Some(program) => Ok(program),
                None => self.compile(binary, turn).await,
            }
        });
        poll_fn(|context| match timer.as_mut().poll(context) {
            Poll::Pending => work.as_mut().poll(context).map_err(Stop::Fault),
            Poll::Ready(waited) => {
                let what =
                    format!("compiling the module took longer than {}", format_duration(self.bounds.compile_time));
                Poll::Ready(waited.map_err(Stop::Fault).and(Err(exceeded(WasiLimit::CompileTime, &what))))
            }
        })
        .await
    }

    /// A worker is killed if this is dropped. A thread cannot be, so it keeps the `turn` until it has ended.
    async fn compile(&self, binary: &Binary, turn: OwnedMutexGuard<()>) -> Result<Result<Program, Rejection>, Error> {
        let (LoadOptions { jit, cache, on_compile }, Binary { bytes, digest }) = (self.options.clone(), binary.clone());
        on_compile.iter().for_each(|notify| notify());
        let compiled = match workers::open(&self.isolation, &self.limits)? {
            Some(workers) => Some(workers.compile(&bytes, jit, &self.bounds).await?),
            None => None,
        };
        let max_memory = self.bounds.compile_memory;
        waiting::in_background(move || {
            let (_turn, artifact) = (turn, compiled.unwrap_or_else(|| wasi::compile(&bytes, jit, max_memory))?);
            // SAFETY: `compile` has just made these bytes, here or in a worker of this same build.
            unsafe { Program::load(&artifact, &digest, jit, cache.as_deref()) }
        })
        .await
    }
}
