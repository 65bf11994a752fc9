//! The builtin functions that make or read text.

use crate::code_point;
use crate::prelude::*;
use crate::types::bytes::Buffer;

#[natives]
impl TextFunctions {
    fn ascii(obj: &Value) -> PyResult<Ref<Str>> {
        obj.ascii()
    }

    fn repr(obj: &Value) -> PyResult<Ref<Str>> {
        obj.repr()
    }

    fn format(value: &Value, format_spec: Maybe<&Ref<Str>>) -> PyResult<Ref<Str>> {
        format_spec.0.map_or_else(|| value.format(&Str::new("")), |spec| value.format(spec))
    }

    fn chr(i: &Value) -> PyResult<char> {
        let point @ 0..0x11_0000 = i.to_clamped_i64()? else { bail!(ValueError, "chr() arg not in range(0x110000)") };
        code_point::to_char(point as u32)
            .ok_or_else(|| error!(ValueError, "code points U+DD800 to U+DDFFF are not supported"))
    }

    fn ord(character: &Value) -> PyResult<u32> {
        let (len, first) = if let Some(text) = character.downcast::<Str>() {
            (text.char_count(), text.chars().next().map(code_point::from_char))
        } else if let Some(bytes) = Buffer::of_string(character) {
            (bytes.len(), bytes.first().map(|&byte| byte.into()))
        } else {
            bail!(TypeError, "ord() expected string of length 1, but {} found", character.type_name());
        };
        let point = first.filter(|_| len == 1);
        point.ok_or_else(|| error!(TypeError, "ord() expected a character, but string of length {len} found"))
    }
}
