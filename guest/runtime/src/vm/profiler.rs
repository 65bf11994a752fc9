//! Tells the host where a profiled run is. The host reads the fuel.
//!
//! Each kind of report takes the same path every time. The host learns what that costs from two in a row,
//! and leaves it out of its figures.

use std::cell::Cell;

use fuelbox_compile::bytecode::{self, Mark, Op, ScopeKind};

use super::frame::Frame;
use super::generator::{self, Step};
use super::{Code, Source, call, callee};
use crate::host::{Event, Phase, host};
use crate::prelude::*;
use crate::types::function::Function;

static IS_ON: Global<Cell<bool>> = Global::new(Cell::new(false));

/// Profiles the rest of this instance's life.
#[cold]
pub fn start() {
    IS_ON.set(true);
    enter(Phase::Calibration);
    enter(Phase::Calibration);
    enter(Phase::StartUp);
}

#[inline(always)]
pub fn enter(phase: Phase) {
    if IS_ON.get() {
        report_phase(phase);
    }
}

#[cold]
#[inline(never)]
fn report_phase(phase: Phase) {
    host().enter_phase(phase);
}

/// Adds marks to a program that has just been compiled, if it is being profiled.
pub(super) fn prepare(code: &mut bytecode::Code, source: &Source) -> PyResult<()> {
    if IS_ON.get() {
        enter(Phase::Calibration);
        let places = fuelbox_compile::add_marks(code, &|offset| source.line(offset) as u32);
        host().declare(&places.functions, &places.lines);
        calibrate()?;
        enter(Phase::Compile);
    }
    Ok(())
}

fn calibrate() -> PyResult<()> {
    report(Event::Suspend, 0);
    report(Event::Suspend, 0);
    let marks = [Mark::Call, Mark::Call, Mark::Line, Mark::Leave].map(|mark| Op::Mark { mark, place: 0 });
    let code = bytecode::Code { ops: [&marks[..], &[Op::ReturnNone]].concat(), ..Default::default() };
    let code = Code::link(code, Source::new(String::new(), String::new()))?;
    Function::top_level(code, Dict::new()).call(&[]).map(drop)
}

#[inline(never)]
pub(super) fn mark(f: Frame, mark: Mark, place: u32) {
    let event = match mark {
        Mark::Call => Event::Call,
        Mark::Line => Event::Line,
        Mark::Leave => Event::Leave,
        Mark::Pause => Event::Pause,
        Mark::Proceed => Event::Proceed,
    };
    report(event, place);
    if mark == Mark::Pause {
        callee::announce_next(f);
    }
}

/// A call from Rust. That is how an operator or a property of the program's reaches a module's code.
#[inline(always)]
pub fn call_function(function: &Ref<Function>, values: &[Value], names: &[Value]) -> PyResult {
    if IS_ON.get() { call_and_report(function, values, names) } else { call::call_function(function, values, names) }
}

#[cold]
#[inline(never)]
fn call_and_report(function: &Ref<Function>, values: &[Value], names: &[Value]) -> PyResult {
    let is_named = !callee::is_marked(function.code()) && function.code().scope == ScopeKind::Function;
    if !is_named || !Frame::current().is_some_and(|f| callee::is_marked(f.code())) {
        return call::call_function(function, values, names);
    }
    report(Event::Pause, 0);
    callee::announce(function.as_value());
    report(Event::Proceed, 0);
    let result = call::call_function(function, values, names);
    report(Event::LeaveCallee, 0);
    result
}

#[inline(never)]
fn report(event: Event, place: u32) {
    host().mark(event, limits::recursion_depth(), place);
}

/// An exception is taking the running frame off the stack.
#[inline(always)]
pub(super) fn unwinding() {
    if IS_ON.get() {
        report(Event::Suspend, 0);
    }
}

/// One step of a delegation, which suspends and resumes its frame without passing a mark.
#[inline(always)]
pub(super) fn delegate(f: Frame, iterator: &Value, sent: Value) -> PyResult<Step> {
    if IS_ON.get() { delegate_and_report(f, iterator, sent) } else { generator::send(iterator, sent) }
}

#[cold]
#[inline(never)]
fn delegate_and_report(f: Frame, iterator: &Value, sent: Value) -> PyResult<Step> {
    let mut pc = f.pc();
    pc.jump(-1);
    let Op::Mark { place, .. } = *pc.previous() else { return generator::send(iterator, sent) };
    report(Event::Resume, place);
    let step = generator::send(iterator, sent);
    if let Ok(Step::Yielded(_)) = step {
        report(Event::Suspend, place);
    }
    step
}
