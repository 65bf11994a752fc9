//! Patterns, subjects and templates through `re`: see `python/patterns.py`.

#![no_main]

use fuelbox_fuzz::apart::{self, Worker};
use fuelbox_fuzz::{interpreter, reference};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(
    init: apart::start(Worker::Reused, || interpreter::start_with(&["patterns"]), |data| reference::compare("patterns", data)),
    |data: &[u8]| -> Corpus { apart::check(data) }
);
