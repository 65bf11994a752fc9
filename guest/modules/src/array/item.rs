//! The type of an array's items.

use fuelbox_runtime::code_point;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::int::Int;

use crate::packing::scalar::Scalar;

pub const TYPECODES: &str = "bBuwhHiIlLqQfd";

#[derive(Clone, Copy, PartialEq)]
pub struct ItemType {
    pub code: char,
    scalar: Scalar,
}

fn only_character(value: &Value) -> Option<char> {
    value.downcast::<Str>().filter(|text| text.char_count() == 1)?.char_at(0)
}

impl ItemType {
    pub fn of(typecode: &Value) -> PyResult<Self> {
        match only_character(typecode) {
            Some(code) if TYPECODES.contains(code) => {
                Ok(Self { code, scalar: Scalar::native(code).unwrap_or(Scalar::Unsigned(4)) })
            }
            Some(_) => bail!(ValueError, "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)"),
            None => bail!(TypeError, "array() argument 1 must be a unicode character, not {}", typecode.type_name()),
        }
    }

    #[inline]
    pub fn size(self) -> usize {
        self.scalar.size()
    }

    #[inline]
    pub fn is_text(self) -> bool {
        matches!(self.code, 'u' | 'w')
    }

    #[inline]
    pub fn encode(self, value: &Value) -> PyResult<u64> {
        if self.is_text() {
            let character = only_character(value).map(|character| code_point::from_char(character).into());
            character.ok_or_else(|| error!(TypeError, "array item must be unicode character"))
        } else if let Scalar::Float(_) = self.scalar {
            Ok(self.scalar.encode_float(value.to_f64()?))
        } else {
            let integer = value.to_index()?;
            self.scalar.encode_int(&integer).ok_or_else(|| self.overflow(&integer))
        }
    }

    #[inline]
    pub fn decode(self, word: u64) -> PyResult {
        if !self.is_text() {
            return Ok(self.scalar.decode(word));
        }
        let character = code_point::to_char(word as u32).map(char::into_value);
        character.ok_or_else(|| error!(ValueError, "character U+{word:x} is not in range [U+0000; U+10ffff]"))
    }

    #[cold]
    fn overflow(self, integer: &Value) -> Raised {
        let is_negative = Int::of(integer).is_some_and(Int::is_negative);
        let name = match (self.code, is_negative) {
            ('b', _) => "signed char",
            ('B', _) => "unsigned byte integer",
            ('h', _) => "signed short integer",
            ('H', _) => "unsigned short",
            ('i', _) => "signed integer",
            ('I', false) => "unsigned int",
            ('I' | 'L', true) => return error!(OverflowError, "can't convert negative value to unsigned int"),
            ('l', _) => return error!(OverflowError, "Python int too large to convert to C long"),
            ('L', _) => return error!(OverflowError, "Python int too large to convert to C unsigned long"),
            ('Q', true) => return error!(OverflowError, "can't convert negative int to unsigned"),
            _ => return error!(OverflowError, "int too big to convert"),
        };
        error!(OverflowError, "{name} is {}", if is_negative { "less than minimum" } else { "greater than maximum" })
    }
}
