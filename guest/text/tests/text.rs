//! The behaviour of each method is compared with CPython's in `tests/python/text`.

use fuelbox_text::codecs::{Codec, Fault, Handler, NameLookup, Recovery, Replacement};
use fuelbox_text::float_repr;
use fuelbox_text::format::{Spec, Subject, push_float};

struct Strict;

impl Recovery for Strict {
    type Error = Fault;

    fn undecodable(&mut self, _: &str, _: &[u8], fault: Fault) -> Result<(String, usize), Fault> {
        Err(fault)
    }

    fn unencodable(&mut self, _: &str, _: &str, fault: Fault) -> Result<(Replacement, usize), Fault> {
        Err(fault)
    }

    fn refuse(&mut self, _: &str, _: &str, fault: Fault) -> Fault {
        fault
    }

    fn names(&self) -> NameLookup {
        NameLookup { character: |_| None, name: |_| None }
    }
}

#[test]
fn repr_turns_to_exponents_where_python_does() {
    for text in ["0.0001", "9.5e-05", "1e-05", "1e-06", "9999999999999998.0", "1e+16", "1.5e+300", "5e-324", "-0.0"] {
        assert_eq!(float_repr(text.parse().unwrap()), text);
    }
}

#[test]
fn the_quick_path_for_fixed_point_rounds_like_the_exact_one() {
    let mut state = 1_u64;
    for places in (0..24).cycle().take(20_000) {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let value = (state >> (state >> 58)) as f64 / 2_f64.powi((state >> 20 & 63) as i32);
        let spec = Spec::parse(&format!(".{places}f"), Subject::Float, &String::new).unwrap();
        let mut text = String::new();
        push_float(&mut text, value, &spec).unwrap();
        assert_eq!(text, format!("{value:.places$}"));
    }
}

#[test]
fn a_stream_decodes_the_same_a_byte_at_a_time() {
    let samples = [("UTF_8_SIG", "é😀"), ("utf16", "é😀"), ("utf-32", "é😀"), ("gb18030", "中ß😀"), ("EUC-JP", "日é")];
    for (name, text) in samples {
        let mut bytes = Vec::new();
        Codec::lookup(name).unwrap().encode(&mut bytes, text, Handler::Strict, &mut Strict).unwrap();
        let (mut codec, mut decoded, mut start) = (Codec::lookup(name).unwrap(), String::new(), 0);
        for end in 1..=bytes.len() {
            start += codec.decode(&mut decoded, &bytes[start..end], false, Handler::Strict, &mut Strict).unwrap();
        }
        assert_eq!((decoded.as_str(), start), (text, bytes.len()), "{name}");
    }
}

#[test]
fn a_stand_in_for_a_surrogate_cannot_be_decoded() {
    let mut codec = Codec::UTF8;
    let fault = codec.decode(&mut String::new(), "a\u{DD800}".as_bytes(), true, Handler::Strict, &mut Strict);
    assert_eq!(fault.map_err(|fault| fault.start..fault.end), Err(1..5));
}
