//! Builtins, called with awkward arguments and with callbacks that change them meanwhile: see `python/calls.py`.

#![no_main]

use fuelbox_fuzz::apart::{self, Worker};
use fuelbox_fuzz::interpreter::{self, NO_INPUTS};
use fuelbox_runtime::heap::collector;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(
    init: apart::start(Worker::Fresh, || interpreter::start_with(&["awkward", "calls"]), check),
    |data: &[u8]| -> Corpus { apart::check(data) }
);

fn check(data: &[u8]) {
    // The statements can damage the script itself, so that what it raises means nothing.
    fuelbox_interpreter::run(interpreter::program("check(data)", &interpreter::data_input(data)));
    fuelbox_interpreter::run(interpreter::program("variables.clear()", NO_INPUTS));
    collector::collect();
}
