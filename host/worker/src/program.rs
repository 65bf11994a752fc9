//! In a worker: compiling a WASI program, or running one whose every import is passed to the parent.

use std::path::Path;
use std::{future, io};

use fuelbox_core::{Stop, waiting};
use fuelbox_engine::sandbox_abi::ImportFuture;
use fuelbox_engine::sandbox_abi::wit::{console, files};
use fuelbox_engine::wasi::{self, Instance, Program};
use fuelbox_engine::with_wasi_imports;

use crate::channel::ParentChannel;
use crate::confinement;
use crate::imports::{RemoteHost, lost_parent};
use crate::protocol::message::{FromWorker, ProgramImport, ProgramSetup, ProgramTask};
use crate::stopping::{drive, stop_reason};

/// `confine` is called before any of the program runs.
pub(crate) fn carry_out(
    parent: &ParentChannel,
    task: &ProgramTask,
    confine: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    match task {
        ProgramTask::Compile(binary, jit, max_memory) => compile(parent, binary.clone(), *jit, *max_memory),
        ProgramTask::Run(setup) => {
            let instance = Instance::new(&load(parent, setup)?, &setup.invocation);
            confine()?;
            run(parent, instance)
        }
    }
}

/// What a compiler makes is executed, so confining it would protect nothing. Only its memory is limited.
fn compile(parent: &ParentChannel, binary: Vec<u8>, jit: bool, max_memory: u64) -> io::Result<()> {
    confinement::limit_memory(max_memory)?;
    let compiling = waiting::in_background(move || wasi::compile(&binary, jit, max_memory));
    parent.send(&FromWorker::Compiled(pollster::block_on(compiling).map_err(io::Error::other)?))
}

fn load(parent: &ParentChannel, ProgramSetup { digest, jit, cache, .. }: &ProgramSetup) -> io::Result<Program> {
    let loaded = match Program::cached(digest, *jit, cache.as_deref().map(Path::new)) {
        Some(loaded) => loaded,
        None => {
            let artifact: Vec<u8> = parent.ask(&FromWorker::NeedsCode)?;
            // SAFETY: a worker trusts its parent, which answers with the program's artifact.
            unsafe { Program::load(&artifact, digest, *jit, None) }
        }
    };
    loaded.map_err(|_| io::Error::other("it cannot load a program that its parent has loaded"))
}

fn run(parent: &ParentChannel, instance: Instance) -> io::Result<()> {
    let (mut host, fuel) = (RemoteHost::new(parent.clone()), parent.receive()?);
    parent.note_fuel(Some(fuel));
    let ending = drive(parent, instance.yield_interval(), instance.run(&mut host, fuel))?;
    parent.send(&match ending {
        Ok(exit) => FromWorker::Exited(host.store_fuel, exit),
        Err(stop) => FromWorker::Stopped(Some(host.store_fuel), stop_reason(stop)),
    })
}

macro_rules! pass_on {
    (
        immediate { $($i_name:ident($($i_arg:ident: $i_type:ty),*) -> $i_result:ty;)* }
        waiting { $($w_name:ident($($w_arg:ident: $w_type:ty),*) -> $w_result:ty;)* }
    ) => {
        impl wasi::Host for RemoteHost {
            $(fn $i_name(&mut self, $($i_arg: $i_type),*) -> Result<$i_result, Stop> {
                let call = FromWorker::ProgramCall(self.store_fuel, ProgramImport::$i_name($($i_arg),*));
                self.parent.ask(&call).map_err(lost_parent)
            })*
            $(fn $w_name(&mut self, $($w_arg: $w_type),*) -> ImportFuture<'_, $w_result> {
                let call = FromWorker::ProgramCall(self.store_fuel, ProgramImport::$w_name($($w_arg),*));
                Box::pin(future::ready(self.parent.ask(&call).map_err(lost_parent)))
            })*
        }
    };
}

with_wasi_imports!(pass_on);
