//! The life of a worker: load the guest, give up every right, then carry out requests until the parent goes away.

use std::io;
use std::path::Path;

use fuelbox_core::{Error, Stop};
use fuelbox_engine::sandbox_abi::{Instance, Job};
use fuelbox_engine::{GuestInfo, GuestKind, PageChanges, Pages, Template};

use crate::channel::ParentChannel;
use crate::imports::RemoteHost;
use crate::protocol::message::{FromWorker, GuestSetup, Setup, ToWorker};
use crate::stopping::{drive, stop_reason};
use crate::{confinement, program, protocol};

/// Makes this process a worker, until its parent closes the connection. An error says why it cannot go on.
pub fn serve() -> Result<(), Error> {
    match serve_until_error() {
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(Error::input(&error).with_source(error)),
        _ => Ok(()),
    }
}

fn serve_until_error() -> io::Result<()> {
    // It comes before the greeting, so that an answer proves that the parent outlived it.
    let detached = confinement::detach();
    let parent = ParentChannel::open()?;
    let setup: Setup = parent.ask(&FromWorker::Hello(protocol::version()))?;
    let started = detached.and_then(|()| start(&parent, &setup));
    let started = started.inspect_err(|error| _ = parent.send(&FromWorker::CannotStart(error.to_string())));
    let Some(mut worker) = started? else { return Ok(()) };
    loop {
        worker.serve_one_instance()?;
        // The parent is busy with the last result meanwhile.
        worker.instance = worker.instance.renew();
        worker.instantiate()?;
    }
}

fn start(parent: &ParentChannel, setup: &Setup) -> io::Result<Option<Worker>> {
    if let Some(task) = &setup.program {
        return program::carry_out(parent, task, || confine(parent, setup, GuestKind::Program)).map(|()| None);
    }
    let worker = setup.guest.as_ref().map(|guest| Worker::load(parent, guest, setup.memory)).transpose()?;
    confine(parent, setup, setup.guest.as_ref().map_or(GuestKind::Interpreter, kind_of))?;
    Ok(worker)
}

/// Gives up every right, and tells the parent so.
fn confine(parent: &ParentChannel, setup: &Setup, kind: GuestKind) -> io::Result<()> {
    let confined = confinement::confine(setup.guest_memory(), kind, setup.test_file.as_ref());
    let confined = confined.map_err(|error| io::Error::other(error.context("this system cannot confine it")))?;
    parent.send(&FromWorker::Ready(confined))
}

fn kind_of(guest: &GuestSetup) -> GuestKind {
    if guest.is_runtime { GuestKind::Runtime } else { GuestKind::Interpreter }
}

struct Worker {
    parent: ParentChannel,
    instance: Instance<RemoteHost>,
    memory_limit: u64,
    yield_interval: u64,
}

impl Worker {
    fn load(parent: &ParentChannel, guest: &GuestSetup, memory_limit: u64) -> io::Result<Self> {
        let info = GuestInfo { digest: guest.digest, fixed_memory: guest.fixed_memory, kind: kind_of(guest) };
        let (cache, fetch) = (guest.cache.as_deref().map(Path::new), || parent.ask(&FromWorker::NeedsCode));
        // SAFETY: a worker trusts its parent, which answers with the guest's artifact.
        let template = unsafe { Template::precompiled(info, guest.jit, cache, fetch) };
        let template =
            template.map_err(|error| io::Error::other(Error::internal(format!("it {error}")).with_source(error)))?;
        let yield_interval = template.yield_interval();
        let mut worker =
            Self { parent: parent.clone(), instance: Instance::new(template), memory_limit, yield_interval };
        // The first instance also sets up whatever Wasmtime sets up lazily, which confinement would prevent.
        worker.instantiate()?;
        Ok(worker)
    }

    fn instantiate(&mut self) -> io::Result<()> {
        self.parent.note_fuel(None);
        drive(&self.parent, self.yield_interval, self.instance.instantiate())?.map_err(io::Error::other)?;
        self.instance.attach(RemoteHost::new(self.parent.clone()), self.memory_limit);
        Ok(())
    }

    fn serve_one_instance(&mut self) -> io::Result<()> {
        loop {
            let request = self.parent.receive()?;
            let (fuel, is_last) = match &request {
                ToWorker::DropInstance => return Ok(()),
                ToWorker::Evaluate(fuel, _) => (Some(*fuel), true),
                ToWorker::Run(fuel, program) => (Some(*fuel), !program.in_session),
                ToWorker::PrepareRows(fuel, ..) | ToWorker::EvaluateRows(fuel, ..) => (Some(*fuel), false),
                ToWorker::Snapshot | ToWorker::Restore(..) => (None, false),
            };
            self.parent.note_fuel(fuel);
            match drive(&self.parent, self.yield_interval, carry_out(&mut self.instance, request))? {
                Ok(answer) => self.parent.send(&answer)?,
                Err(stop) => {
                    self.parent.send(&FromWorker::Stopped(self.instance.take_store_fuel(), stop_reason(stop)))?;
                    return Err(io::Error::other("its instance has trapped"));
                }
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

async fn carry_out(instance: &mut Instance<RemoteHost>, request: ToWorker) -> Result<FromWorker, Stop> {
    let completion = match request {
        ToWorker::Evaluate(fuel, expression) => instance.execute(fuel, Job::Evaluate(expression)).await?,
        ToWorker::Run(fuel, program) => instance.execute(fuel, Job::Run(program)).await?,
        ToWorker::PrepareRows(fuel, expression, columns) => instance.prepare_rows(fuel, expression, &columns).await?,
        ToWorker::EvaluateRows(fuel, rows, is_limited) => {
            instance.evaluate_rows(fuel, &rows, is_limited).await?;
            return Ok(FromWorker::Evaluated(instance.take_store_fuel().unwrap_or(0)));
        }
        ToWorker::Snapshot => {
            let PageChanges { length, numbers, bytes } = instance.snapshot().await?;
            return Ok(FromWorker::ChangedPages(length, numbers, bytes));
        }
        ToWorker::Restore(length, numbers, bytes) => {
            let mut pages = Pages::default();
            pages.apply(&PageChanges { length, numbers, bytes });
            return instance.restore(&pages).await.map(|()| FromWorker::Restored);
        }
        ToWorker::DropInstance => unreachable!("it is not for the instance to carry out"),
    };
    Ok(FromWorker::Completed(instance.take_store_fuel().unwrap_or(0), completion))
}
