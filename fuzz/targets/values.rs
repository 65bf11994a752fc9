//! The codec on both sides of the boundary, and the host's JSON. An input is tried as an encoding and as JSON.

#![no_main]

use fuelbox_core::value::{Value, codec};
use fuelbox_fuzz::apart::{self, Worker};
use fuelbox_fuzz::{interpreter, memory};
use fuelbox_runtime::host::Completion;
use libfuzzer_sys::fuzz_target;

const MEMORY: usize = 16 << 10;

fuzz_target!(init: apart::start(Worker::Reused, interpreter::start, survives_the_guest), |data: &[u8]| {
    let (decoded, peak) = memory::measure(|| codec::decode(data, MEMORY as u64));
    // Closing a dict copies it, and the stack of open containers is outside the limit.
    assert!(peak <= 4 * MEMORY + 2 * data.len() + (48 << 10), "decoding took {peak} bytes");
    let as_row = codec::rows::decode(data, MEMORY as u64).map(|(value, _)| format!("{value:?}"));
    assert_eq!(as_row.ok(), decoded.as_ref().ok().map(|value| format!("{value:?}")), "rows decode differently");
    if let Ok(value) = decoded {
        survives_the_codec(&value);
        survives_json(&value);
        apart::check(data);
    }
    if let Ok(text) = str::from_utf8(data) {
        reads_as_json(text);
    }
});

/// As `==`, but NaN is itself, and the zeros differ.
fn assert_same(one: &Value, other: &Value) {
    assert_eq!(format!("{one:?}"), format!("{other:?}"));
}

fn survives_the_codec(value: &Value) {
    let encoded = codec::encode_result(value).expect("what was decoded can be encoded");
    assert_same(&codec::decode(&encoded, u64::MAX).expect("what was encoded can be decoded"), value);
    assert!(codec::decode(&encoded[..encoded.len() - 1], u64::MAX).is_err(), "a cut value was accepted");
}

/// The guest may refuse a value, such as a date that is none, and may tidy one, such as a set with repeats.
fn survives_the_guest(data: &[u8]) {
    let value = codec::decode(data, u64::MAX).expect("it was decoded before");
    let Ok(inputs) = codec::encode_inputs(&[("x".into(), value.clone())]) else { return };
    match fuelbox_interpreter::run(interpreter::program("x", &inputs)) {
        Completion::Returned(success) => {
            let encoded = success.value.expect("an input can be a result");
            let returned = codec::decode(&encoded, u64::MAX).expect("the host can read a result");
            if is_tidy(&value) {
                assert_same(&returned, &value);
            }
        }
        Completion::Raised(exception) => {
            let is_refusal = !is_tidy(&value) || exception.message.contains("U+DD800");
            assert!(is_refusal && exception.kind != "SystemError", "{}", exception.traceback);
        }
        Completion::Disallowed(reason) => panic!("{reason}"),
    }
}

fn is_tidy(value: &Value) -> bool {
    use Value::*;
    match value {
        None | Bool(_) | Int(_) | BigInt(_) | Float(_) | Complex(..) | Str(_) | Bytes(_) => true,
        List(items) | Tuple(items) => items.iter().all(is_tidy),
        Dict(entries) => matches!(&entries[..], [(Str(_) | Int(_), item)] if is_tidy(item)),
        _ => false,
    }
}

fn survives_json(value: &Value) {
    let json = serde_json::to_string(value).expect("every value has JSON");
    assert_same(&Value::from_json(&json).unwrap_or_else(|error| panic!("{error}: {json}")), value);
}

fn reads_as_json(text: &str) {
    let standard = serde_json::from_str::<serde_json::Value>(text);
    match Value::from_json(text) {
        Ok(value) => {
            survives_json(&value);
            // It may be too deep to cross.
            if codec::encode_result(&value).is_ok() {
                survives_the_codec(&value);
            }
        }
        Err(error) => {
            let is_ours = ["$python", "4,300 digits"].iter().any(|rule| error.to_string().contains(rule));
            assert!(standard.is_err() || is_ours, "valid JSON: {error}");
        }
    }
}
