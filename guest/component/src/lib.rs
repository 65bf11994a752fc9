//! The interpreter as a WebAssembly component: the exports of `wit/sandbox.wit`, and the heap.

#![cfg(target_arch = "wasm32")]

mod checkpoint;
mod heap;
mod imports;
mod libc;

use std::panic::PanicHookInfo;

use fuelbox_boundary::bindings::fuelbox::sandbox::faults;
use fuelbox_boundary::bindings::{Guest, export};
use fuelbox_boundary::{Completion, Expression, Host, Limit, Program};

use imports::Imports;

struct Component;

export!(Component);

impl Guest for Component {
    fn initialise(state_start: u32) {
        checkpoint::set_state_start(state_start as usize);
        std::panic::set_hook(Box::new(report_panic));
        fuelbox_interpreter::initialise(&Imports);
        heap::prepare_snapshot();
    }

    fn evaluate(expression: Expression) -> Completion {
        heap::set_limit(expression.limits.memory);
        fuelbox_interpreter::evaluate(expression)
    }

    fn run(program: Program) -> Completion {
        heap::set_limit(program.limits.memory);
        fuelbox_interpreter::run(program)
    }

    fn prepare_rows(expression: Expression, columns: Vec<String>) -> Completion {
        heap::set_limit(expression.limits.memory);
        fuelbox_interpreter::prepare_rows(expression, &columns)
    }

    fn evaluate_rows(rows: Vec<u8>, is_limited: bool) {
        fuelbox_interpreter::evaluate_rows(&rows, is_limited);
    }
}

fn report_panic(panic: &PanicHookInfo<'_>) {
    let message = panic.payload_as_str().unwrap_or("panic");
    // Collections panic, rather than ask the allocator, for a size beyond the address space.
    if message.ends_with("capacity overflow") {
        Imports.exceed(Limit::Memory);
    }
    match panic.location() {
        Some(location) => faults::abort(&format!("{message} ({location})")),
        None => faults::abort(message),
    }
}
