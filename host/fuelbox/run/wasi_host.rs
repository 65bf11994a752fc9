//! A run as a WASI program's host. Like the interpreter's, this only translates.

use std::collections::BTreeSet;
use std::time::Duration;

use fuelbox_core::budget::Meter;
use fuelbox_core::{Budget, Stop};
use fuelbox_engine::GuestMeter;
use fuelbox_engine::sandbox_abi::ImportFuture;
use fuelbox_engine::sandbox_abi::wit::{console, files};
use fuelbox_engine::wasi::{self, Errno, Status};
use fuelbox_files::disk::{bytes_to_text as text, text_to_bytes};
use fuelbox_files::{Failure, Forbidden, Metadata, Refusal, Transaction};

use super::captured::Captured;
use super::context::RunContext;
use super::files::ask_and_operate;
use super::system::System;
use super::translation::{self, channel, entries, entry_kind, open_options};
use crate::wasi::{Exit, Invocation, Loaded, Programs};

const EPERM: Errno = 1;
const EBADF: Errno = 9;

/// WASI has no modes, so what a program makes gets the usual ones.
const FILE_MODE: u16 = 0o666;
const FOLDER_MODE: u32 = 0o777;

/// The most that a program may pass in one call, if its memory limit is no lower.
const MAX_TRANSFER: u64 = 64 << 20;

/// A pinned clock starts at zero, and Go's runtime takes that for a broken one.
const MONOTONIC_START: u64 = 1_000_000_000;

type FileResult<T> = Result<Result<T, Errno>, Stop>;

/// It keeps its own account of the program's store, since the interpreter that called it has one too.
pub(super) struct WasiHost<'a> {
    context: &'a mut RunContext,
    files: &'a mut Transaction,
    /// In place of the run's own streams.
    captured: Option<&'a mut Captured>,
    store_fuel: u64,
    memory: u64,
    /// The program can reach no other file that the run has open.
    handles: BTreeSet<u64>,
    pub last_refusal: Option<Box<Refusal>>,
}

impl<'a> WasiHost<'a> {
    pub fn new(context: &'a mut RunContext, files: &'a mut Transaction, captured: Option<&'a mut Captured>) -> Self {
        Self { context, files, captured, store_fuel: 0, memory: 0, handles: BTreeSet::new(), last_refusal: None }
    }

    /// `None` if it was refused its folders.
    pub async fn run(
        &mut self,
        programs: &Programs,
        loaded: &Loaded,
        arguments: Vec<String>,
    ) -> Result<Option<Exit>, Stop> {
        let given: Vec<_> = arguments.iter().skip(1).chain(programs.environment.iter().map(|(_, text)| text)).collect();
        let Ok(preopens) = self.operate(|files, meter| files.preopens(meter, &given))? else { return Ok(None) };
        let RunContext { budget, system, .. } = &mut *self.context;
        let invocation = Invocation {
            arguments,
            environment: programs.environment.clone(),
            preopens,
            working_directory: programs.working_directory.clone(),
            seed: system.entropy(budget, 16)?.try_into().unwrap_or_default(),
            max_transfer: budget.limits().memory.min(MAX_TRANSFER),
        };
        // One more than is left, since a store stops counting at empty.
        let (fuel, watch) = (budget.fuel_left().saturating_add(1), budget.watch().clone());
        let deadline = watch.deadline.as_deref().ok_or_else(|| Stop::fault("a run has no deadline"))?;
        let due = self.due();
        let time_left = || deadline.left().min(due.saturating_sub(deadline.elapsed()));
        self.store_fuel = fuel;
        watch.over(Box::pin(programs.loader.run(loaded, invocation, self, fuel, &time_left))).await?.map(Some)
    }

    /// When a call's own time is up, on the run's clock.
    fn due(&self) -> Duration {
        self.captured.as_ref().map_or(Duration::MAX, |captured| captured.due())
    }

    fn operate<T>(
        &mut self,
        operation: impl FnOnce(&mut Transaction, &mut dyn Meter) -> Result<T, Failure>,
    ) -> FileResult<T> {
        let result = operation(self.files, &mut self.context.budget);
        self.translate(result)
    }

    fn operate_on<T>(
        &mut self,
        handle: u64,
        operation: impl FnOnce(&mut Transaction, &mut dyn Meter) -> Result<T, Failure>,
    ) -> FileResult<T> {
        if self.handles.contains(&handle) { self.operate(operation) } else { Ok(Err(EBADF)) }
    }

    async fn operate_asking<T>(
        &mut self,
        operation: impl FnMut(&mut Transaction, &mut Budget) -> Result<T, Failure>,
    ) -> Result<Result<T, Failure>, Stop> {
        ask_and_operate(self.context, self.files, operation).await
    }

    fn translate<T>(&mut self, result: Result<T, Failure>) -> FileResult<T> {
        let refused = |refusal| {
            self.last_refusal = Some(refusal);
            EPERM
        };
        translation::separate(&mut self.context.budget, result, refused, |number| number)
    }
}

impl Drop for WasiHost<'_> {
    fn drop(&mut self) {
        self.handles.iter().for_each(|&handle| self.files.close(handle));
        self.context.budget.release(self.memory);
    }
}

impl GuestMeter for WasiHost<'_> {
    fn begin_import(&mut self, store_fuel: u64, cost: u64) -> Result<(), Stop> {
        let burnt = self.store_fuel.saturating_sub(store_fuel);
        self.store_fuel -= burnt;
        self.context.budget.work(burnt.saturating_add(cost))?;
        self.captured.as_mut().map_or(Ok(()), |captured| captured.check_time(&self.context.budget))
    }

    fn end_import(&mut self) -> Option<u64> {
        None
    }

    fn charge_memory(&mut self, bytes: u64) -> Result<(), Stop> {
        self.context.budget.hold(bytes.saturating_sub(self.memory))?;
        self.context.budget.release(self.memory.saturating_sub(bytes));
        self.memory = bytes;
        Ok(())
    }

    fn request_memory(&mut self, bytes: u64) -> Result<bool, Stop> {
        Ok(self.charge_memory(bytes).is_ok())
    }
}

impl wasi::Host for WasiHost<'_> {
    fn write(&mut self, stream: console::Channel, bytes: Vec<u8>) -> Result<(), Stop> {
        let RunContext { budget, console, .. } = &mut *self.context;
        match &mut self.captured {
            Some(captured) => captured.write(budget, channel(stream), &bytes),
            None => console.write(budget, channel(stream), &bytes),
        }
    }

    fn read(&mut self, limit: u32) -> Result<Vec<u8>, Stop> {
        let RunContext { budget, console, .. } = &mut *self.context;
        self.captured.as_mut().map_or(console, |captured| &mut captured.input).read(budget, limit)
    }

    fn wall_clock(&mut self) -> Result<i64, Stop> {
        Ok(self.context.repeat(|it| &mut it.wall_clock, System::wall_clock).0)
    }

    fn monotonic_clock(&mut self) -> Result<u64, Stop> {
        Ok(self.context.repeat(|it| &mut it.monotonic_clock, System::monotonic_clock).0.saturating_add(MONOTONIC_START))
    }

    fn entropy(&mut self, length: u32) -> Result<Vec<u8>, Stop> {
        self.context.system.entropy(&mut self.context.budget, length)
    }

    fn sleep(&mut self, nanoseconds: u64) -> ImportFuture<'_, ()> {
        Box::pin(async move {
            let (asked, due) = (Duration::from_nanos(nanoseconds), self.due());
            let left = due.saturating_sub(self.context.budget.deadline().elapsed());
            self.context.sleep(asked.min(left)).await?;
            match &mut self.captured {
                Some(captured) if asked > left => Err(captured.time_out(&self.context.budget)),
                Some(captured) => captured.check_time(&self.context.budget),
                None => Ok(()),
            }
        })
    }

    fn open(&mut self, path: Vec<u8>, access: files::Access) -> ImportFuture<'_, Result<u64, Errno>> {
        Box::pin(async move {
            let options = open_options(access, FILE_MODE);
            let opened = self.operate_asking(|files, meter| files.open(meter, &text(&path), options)).await?;
            self.handles.extend(opened.as_ref().ok());
            self.translate(opened)
        })
    }

    fn read_at(&mut self, file: u64, offset: u64, limit: u32) -> FileResult<Vec<u8>> {
        self.operate_on(file, |files, meter| files.read_at(meter, file, offset, limit))
    }

    fn write_at(&mut self, file: u64, offset: Option<u64>, bytes: Vec<u8>) -> FileResult<u64> {
        self.operate_on(file, |files, meter| files.write_at(meter, file, offset, &bytes))
    }

    fn resize(&mut self, file: u64, size: u64) -> FileResult<()> {
        self.operate_on(file, |files, meter| files.resize(meter, file, size))
    }

    fn stat_open(&mut self, file: u64) -> FileResult<Status> {
        self.operate_on(file, |files, meter| {
            files.locate_open(meter, file).map(|(metadata, path)| status(metadata, path))
        })
    }

    fn close(&mut self, file: u64) -> Result<(), Stop> {
        self.handles.take(&file).into_iter().for_each(|handle| self.files.close(handle));
        Ok(())
    }

    fn stat(&mut self, path: Vec<u8>, follow_links: bool) -> FileResult<Status> {
        let (path, mut resolved) = (text(&path), None);
        let found = self.files.locate(&mut self.context.budget, &path, follow_links).map(|(metadata, path)| {
            resolved = Some(path);
            metadata
        });
        let found = self.context.repeat_stat(&path, found);
        self.translate(found.map(|metadata| status(metadata, resolved.or(Some(path)))))
    }

    fn list_directory(&mut self, path: Vec<u8>) -> ImportFuture<'_, Result<Vec<files::Entry>, Errno>> {
        Box::pin(async move {
            let path = text(&path);
            let listed = self.operate_asking(|files, meter| files.list_directory(meter, &path)).await?;
            let listed = self.context.repeat_listing(&path, listed);
            self.translate(listed.map(entries))
        })
    }

    fn read_link(&mut self, path: Vec<u8>) -> FileResult<Vec<u8>> {
        self.operate(|files, meter| Ok(text_to_bytes(&files.read_link(meter, &text(&path))?).into()))
    }

    fn create_directory(&mut self, path: Vec<u8>) -> FileResult<()> {
        self.operate(|files, meter| files.create_directory(meter, &text(&path), FOLDER_MODE))
    }

    fn remove_file(&mut self, path: Vec<u8>) -> FileResult<()> {
        self.operate(|files, meter| files.remove_file(meter, &text(&path)))
    }

    fn remove_directory(&mut self, path: Vec<u8>) -> FileResult<()> {
        self.operate(|files, meter| files.remove_directory(meter, &text(&path)))
    }

    fn rename(&mut self, from: Vec<u8>, to: Vec<u8>) -> ImportFuture<'_, Result<(), Errno>> {
        Box::pin(async move {
            let renamed = self.operate_asking(|files, meter| files.rename(meter, &text(&from), &text(&to))).await?;
            self.translate(renamed)
        })
    }

    fn set_modified(&mut self, path: Vec<u8>, modified: Option<i64>) -> FileResult<()> {
        self.operate(|files, meter| files.set_modified(meter, &text(&path), modified))
    }

    fn attempt(&mut self, what: wasi::Forbidden) -> FileResult<()> {
        let action = match what {
            wasi::Forbidden::Link => Forbidden::Link,
            wasi::Forbidden::LinkTimes => Forbidden::FileAttributes,
            wasi::Forbidden::Socket => Forbidden::Socket,
            wasi::Forbidden::LeavingFolder => Forbidden::LeavingFolder,
        };
        self.operate(|files, meter| Err(files.refuse_forbidden(meter, action)))
    }
}

fn status(Metadata { kind, size, modified, .. }: Metadata, path: Option<String>) -> Status {
    Status { path: path.map(|path| text_to_bytes(&path).into()), kind: entry_kind(kind), size, modified }
}
