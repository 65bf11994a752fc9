//! What a worker says to its parent. An input is tried as a stream's first bytes, and as a frame's body.

#![no_main]

#[path = "../../host/engine/src/sandbox_abi/imports.rs"]
mod imports;
#[path = "../../host/worker/src/protocol/message.rs"]
#[allow(dead_code, non_camel_case_types)]
mod message;
#[path = "../../host/engine/src/wasi/types.rs"]
#[allow(dead_code)]
mod wasi;
#[path = "../../host/engine/src/wasi/imports.rs"]
mod wasi_imports;
#[path = "../../host/engine/src/wire.rs"]
#[allow(dead_code, unused_imports)]
mod wire;
#[path = "../../host/engine/src/wire_types.rs"]
mod wire_types;

use fuelbox_boundary::bindings::fuelbox::sandbox as wit;
use fuelbox_fuzz::memory;

use libfuzzer_sys::fuzz_target;
use message::{Decoded, decode};

/// Small enough for an input to ask for more.
const MAX_SIZE: usize = 512;

fuzz_target!(|data: &[u8]| {
    check(data);
    check(&[&(data.len() as u64).to_le_bytes(), data].concat());
});

fn check(stream: &[u8]) {
    let (decoded, peak) = memory::measure(|| decode(stream, MAX_SIZE));
    assert!(peak <= MAX_SIZE, "decoding took {peak} bytes");
    match decoded {
        Ok(Decoded::Complete(decoded, length)) => {
            let mut frame = Vec::new();
            wire::frame(&decoded, &mut frame);
            assert_eq!(frame, stream[..length], "a message has two encodings");
            // A parent that reads what it lacks must never read into the next frame.
            for cut in 0..length {
                let lacks = decode(&frame[..cut], MAX_SIZE);
                assert!(
                    matches!(lacks, Ok(Decoded::Incomplete(more)) if (1..=length - cut).contains(&more)),
                    "cut at {cut}"
                );
            }
        }
        Ok(Decoded::Incomplete(more)) => assert!((1..=MAX_SIZE).contains(&more), "it waits for {more} bytes"),
        Err(wire::Malformed) => {}
    }
}
