//! `format`, f-strings, `str.format` and `%`: see `python/formats.py`.

#![no_main]

use fuelbox_fuzz::apart::{self, Worker};
use fuelbox_fuzz::{interpreter, reference};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(
    init: apart::start(Worker::Reused, || interpreter::start_with(&["formats"]), |data| reference::compare("formats", data)),
    |data: &[u8]| -> Corpus { apart::check(data) }
);
