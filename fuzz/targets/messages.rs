//! What a worker says to its parent. An input is tried as a stream's first bytes, and as a frame's body.

#![no_main]

#[path = "../../host/isolation/message.rs"]
#[allow(dead_code)]
mod message;
#[path = "../../host/isolation/wire.rs"]
#[allow(dead_code)]
mod wire;

use fuelbox_boundary::bindings::fuelbox::sandbox as wit;
use fuelbox_fuzz::memory;

use libfuzzer_sys::fuzz_target;
use message::{Decoded, decode};

/// Small enough for an input to ask for more.
const LARGEST: usize = 512;

fuzz_target!(|data: &[u8]| {
    check(data);
    check(&[&(data.len() as u64).to_le_bytes(), data].concat());
});

fn check(stream: &[u8]) {
    let (decoded, peak) = memory::measure(|| decode(stream, LARGEST));
    assert!(peak <= LARGEST, "decoding took {peak} bytes");
    match decoded {
        Ok(Decoded::Whole(report, length)) => {
            let mut frame = Vec::new();
            wire::frame(&report, &mut frame);
            assert_eq!(frame, stream[..length], "a report has two encodings");
            // A parent that reads what it lacks must never read into the next frame.
            for cut in 0..length {
                let lacks = decode(&frame[..cut], LARGEST);
                assert!(
                    matches!(lacks, Ok(Decoded::Lacks(more)) if (1..=length - cut).contains(&more)),
                    "cut at {cut}"
                );
            }
        }
        Ok(Decoded::Lacks(more)) => assert!((1..=LARGEST).contains(&more), "it waits for {more} bytes"),
        Err(wire::Malformed) => {}
    }
}
