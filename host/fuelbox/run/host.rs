//! The run as the guest's host. This only translates: every decision is made by the capability that it calls.

use std::time::Duration;

use fuelbox_core::{Budget, Stop, waiting};
use fuelbox_engine::HasBudget;
use fuelbox_engine::sandbox_abi::wit::{console, files, profiler, tools};
use fuelbox_engine::sandbox_abi::{Host, ImportFuture};
use fuelbox_files::disk::{bytes_to_text as text, text_to_bytes};
use fuelbox_files::{Failure, Forbidden, Metadata, Refusal, Transaction, errno};
use fuelbox_tools::{Declaration, ReportedError};

use super::capabilities::Run;
use super::rows::RowMeter;
use super::scope::Scope;
use super::system::System;
use super::translation::{self, entry_kind, open_options};
use crate::profile::Profiler;
use crate::runtime::Library;

/// The inner error is for code to handle, and the outer one ends the run.
type FileResult<T> = Result<Result<T, files::Failure>, Stop>;

impl HasBudget for Run {
    fn budget(&mut self) -> &mut Budget {
        &mut self.context.budget
    }
}

impl Host for Run {
    fn write(&mut self, channel: console::Channel, bytes: Vec<u8>) -> Result<(), Stop> {
        self.context.console.write(&mut self.context.budget, translation::channel(channel), &bytes)
    }

    fn read(&mut self, limit: u32) -> Result<Vec<u8>, Stop> {
        self.context.console.read(&mut self.context.budget, limit)
    }

    fn wall_clock(&mut self) -> Result<i64, Stop> {
        Ok(self.context.repeat(|it| &mut it.wall_clock, System::wall_clock).0)
    }

    fn monotonic_clock(&mut self) -> Result<u64, Stop> {
        Ok(self.context.repeat(|it| &mut it.monotonic_clock, System::monotonic_clock).0)
    }

    fn entropy(&mut self, length: u32) -> Result<Vec<u8>, Stop> {
        self.context.system.entropy(&mut self.context.budget, length)
    }

    fn sleep(&mut self, nanoseconds: u64) -> ImportFuture<'_, ()> {
        Box::pin(self.context.sleep(Duration::from_nanos(nanoseconds)))
    }

    fn open(
        &mut self,
        path: Vec<u8>,
        flags: files::Access,
        mode: u16,
    ) -> ImportFuture<'_, Result<u64, files::Failure>> {
        Box::pin(async move {
            let result = self
                .with_files_asking(|files, meter| files.open(meter, &text(&path), open_options(flags, mode)))
                .await?;
            translate(self, result)
        })
    }

    fn read_at(&mut self, file: u64, offset: u64, limit: u32) -> FileResult<Vec<u8>> {
        operate(self, |files, meter| files.read_at(meter, file, offset, limit))
    }

    fn write_at(&mut self, file: u64, offset: Option<u64>, bytes: Vec<u8>) -> FileResult<u64> {
        operate(self, |files, meter| files.write_at(meter, file, offset, &bytes))
    }

    fn size(&mut self, file: u64) -> FileResult<u64> {
        operate(self, |files, meter| files.size(meter, file))
    }

    fn resize(&mut self, file: u64, size: u64) -> FileResult<()> {
        operate(self, |files, meter| files.resize(meter, file, size))
    }

    fn close(&mut self, file: u64) -> Result<(), Stop> {
        self.capabilities.iter_mut().for_each(|capabilities| capabilities.files.close(file));
        Ok(())
    }

    fn stat(&mut self, path: Vec<u8>, follow_links: bool) -> FileResult<files::Metadata> {
        let path = text(&path);
        let found = self.with_files(|files, meter| files.stat(meter, &path, follow_links));
        let found = self.context.repeat_stat(&path, found);
        let describe = |Metadata { kind, size, modified, mode, writable }| files::Metadata {
            kind: entry_kind(kind),
            size,
            modified,
            mode: mode as u16,
            writable,
        };
        translate(self, found.map(describe))
    }

    fn list_directory(&mut self, path: Vec<u8>) -> ImportFuture<'_, Result<Vec<files::Entry>, files::Failure>> {
        Box::pin(async move {
            let path = text(&path);
            let listed = self.with_files_asking(|files, meter| files.list_directory(meter, &path)).await?;
            let listed = self.context.repeat_listing(&path, listed);
            translate(self, listed.map(translation::entries))
        })
    }

    fn resolve(&mut self, path: Vec<u8>) -> FileResult<Vec<u8>> {
        operate(self, |files, meter| Ok(text_to_bytes(&files.resolve(meter, &text(&path))?).into()))
    }

    fn create_directory(&mut self, path: Vec<u8>, mode: u16) -> FileResult<()> {
        operate(self, |files, meter| files.create_directory(meter, &text(&path), mode.into()))
    }

    fn remove_file(&mut self, path: Vec<u8>) -> FileResult<()> {
        operate(self, |files, meter| files.remove_file(meter, &text(&path)))
    }

    fn remove_directory(&mut self, path: Vec<u8>) -> FileResult<()> {
        operate(self, |files, meter| files.remove_directory(meter, &text(&path)))
    }

    fn rename(&mut self, from: Vec<u8>, to: Vec<u8>) -> ImportFuture<'_, Result<(), files::Failure>> {
        Box::pin(async move {
            let result = self.with_files_asking(|files, meter| files.rename(meter, &text(&from), &text(&to))).await?;
            translate(self, result)
        })
    }

    fn set_mode(&mut self, path: Vec<u8>, mode: u16) -> FileResult<()> {
        operate(self, |files, meter| files.set_mode(meter, &text(&path), mode.into()))
    }

    fn set_modified(&mut self, path: Vec<u8>, modified: Option<i64>) -> FileResult<()> {
        operate(self, |files, meter| files.set_modified(meter, &text(&path), modified))
    }

    fn copy_extended_attributes(&mut self, from: Vec<u8>, to: Vec<u8>) -> FileResult<()> {
        operate(self, |files, meter| files.copy_extended_attributes(meter, &text(&from), &text(&to)))
    }

    fn attempt(&mut self, what: files::Forbidden) -> FileResult<()> {
        let action = match what {
            files::Forbidden::Process => Forbidden::Process,
            files::Forbidden::Link => Forbidden::Link,
            files::Forbidden::SpecialFile => Forbidden::SpecialFile,
            files::Forbidden::FileAttributes => Forbidden::FileAttributes,
        };
        operate(self, |files, meter| Err(files.refuse_forbidden(meter, action)))
    }

    fn available(&mut self) -> Result<Vec<tools::Tool>, Stop> {
        // An expression cannot await.
        let can_await = !self.is_expression();
        let describe = |(name, tool): (&str, &Declaration)| tools::Tool {
            name: name.into(),
            description: tool.description.clone(),
            parameters: tool.parameters.clone(),
            awaited: tool.is_async && can_await,
        };
        let tools: Vec<_> = self.tools().map(describe).collect();
        self.context.budget.work(tools.iter().map(|tool| 1000 + tool.description.len() as u64).sum())?;
        Ok(tools)
    }

    fn start(&mut self, name: String, arguments: Vec<u8>) -> ImportFuture<'_, Result<u64, tools::Failure>> {
        Box::pin(async move { Ok(self.start_call(&name, &arguments).await?.map_err(tool_failure)) })
    }

    fn wait(&mut self, nanoseconds: Option<u64>) -> ImportFuture<'_, Option<tools::Answer>> {
        Box::pin(async move {
            let answer = self.next_answer(nanoseconds.map(Duration::from_nanos)).await?;
            Ok(answer.map(|(ticket, result)| tools::Answer { ticket, outcome: result.map_err(tool_failure) }))
        })
    }

    fn extra_paths(&mut self) -> Result<Vec<Vec<u8>>, Stop> {
        Ok(self.library.as_ref().map(|library| library.added_paths()).unwrap_or_default())
    }

    fn describe(&mut self, path: Vec<u8>) -> FileResult<files::Metadata> {
        look_up(self, |library, budget| library.describe(budget, &path))
    }

    fn entries(&mut self, path: Vec<u8>) -> FileResult<Vec<files::Entry>> {
        look_up(self, |library, budget| library.entries(budget, &path))
    }

    fn contents(&mut self, path: Vec<u8>) -> FileResult<Vec<u8>> {
        look_up(self, |library, budget| library.contents(budget, &path))
    }

    fn show(&mut self, media_type: String, data: Vec<u8>) -> Result<Result<(), String>, Stop> {
        self.context.console.show(&mut self.context.budget, &media_type, data)
    }

    fn enter_phase(&mut self, phase: profiler::Phase) -> Result<(), Stop> {
        profiling(self).map(|(profiler, budget)| profiler.enter_phase(budget, phase))
    }

    fn declare(&mut self, functions: Vec<(String, u32)>, places: Vec<(u32, u32)>) -> Result<(), Stop> {
        let (profiler, budget) = profiling(self)?;
        profiler.declare(budget, functions, places)
    }

    fn mark(&mut self, event: profiler::Event, depth: u32, place: u32) -> Result<(), Stop> {
        let (profiler, budget) = profiling(self)?;
        profiler.mark(budget, event, depth, place)
    }

    fn callee(&mut self, name: String, is_builtin: bool) -> Result<(), Stop> {
        let (profiler, budget) = profiling(self)?;
        profiler.enter_callee(budget, name, is_builtin)
    }

    fn input_names(&mut self) -> Result<Vec<String>, Stop> {
        Ok(scope(self)?.inputs.entries.iter().map(|(name, _)| name.clone()).collect())
    }

    fn take_inputs(&mut self, names: Vec<String>) -> Result<Vec<u8>, Stop> {
        Ok(scope(self)?.take_inputs(names))
    }

    fn definitions(&mut self) -> Result<Option<(Vec<u8>, String)>, Stop> {
        Ok(scope(self)?.functions.definitions.clone())
    }

    fn refuel(&mut self) -> ImportFuture<'_, ()> {
        Box::pin(async move {
            if rows(self).and_then(|(rows, budget)| rows.refuel(budget))? {
                waiting::yield_now().await;
            }
            Ok(())
        })
    }

    fn begin_row(&mut self) -> Result<(), Stop> {
        rows(self).and_then(|(rows, budget)| rows.begin(budget))
    }

    fn finish_row(&mut self, value: Vec<u8>) -> Result<(), Stop> {
        rows(self).and_then(|(rows, budget)| rows.finish(budget, &value))
    }

    fn fail_row(&mut self, kind: String, message: String) -> Result<(), Stop> {
        rows(self).and_then(|(rows, budget)| rows.fail(budget, kind, message))
    }
}

fn operate<T>(
    run: &mut Run,
    operation: impl FnOnce(&mut Transaction, &mut Budget) -> Result<T, Failure>,
) -> FileResult<T> {
    let result = run.with_files(operation);
    translate(run, result)
}

fn look_up<T>(
    run: &mut Run,
    read: impl FnOnce(&Library, &mut Budget) -> Result<Result<T, u16>, Stop>,
) -> FileResult<T> {
    let found =
        run.library.as_ref().map_or(Ok(Err(errno::ENOENT)), |library| read(library, &mut run.context.budget))?;
    Ok(found.map_err(files::Failure::Errno))
}

fn translate<T>(run: &mut Run, result: Result<T, Failure>) -> FileResult<T> {
    let refused = |refusal: Box<Refusal>| files::Failure::Refused(refusal.message);
    translation::separate(&mut run.context.budget, result, refused, files::Failure::Errno)
}

fn tool_failure(failure: ReportedError) -> tools::Failure {
    match failure {
        ReportedError::Denied(reason) => tools::Failure::Refused(reason),
        ReportedError::Invalid(message) => tools::Failure::Invalid(message),
        ReportedError::Failed(message) => tools::Failure::Failed(message),
        ReportedError::TimedOut(message) => tools::Failure::TimedOut(message),
    }
}

fn profiling(run: &mut Run) -> Result<(&mut Profiler, &mut Budget), Stop> {
    let profiler = run.profiler.as_mut().ok_or_else(|| Stop::fault("the guest profiled an ordinary run"))?;
    Ok((profiler, &mut run.context.budget))
}

fn scope(run: &mut Run) -> Result<&mut Scope, Stop> {
    run.scope.as_deref_mut().ok_or_else(|| Stop::fault("the guest took a program for an expression"))
}

fn rows(run: &mut Run) -> Result<(&mut RowMeter, &mut Budget), Stop> {
    let rows = run.rows.as_mut().ok_or_else(|| Stop::fault("the guest reported a row in a run that has none"))?;
    Ok((rows, &mut run.context.budget))
}
