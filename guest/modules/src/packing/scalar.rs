//! C's number types as on 64-bit Linux, for `struct` and `array`. Each is held in the low bytes of a word.

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::int::Int;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Signed(u8),
    Unsigned(u8),
    Float(u8),
}

impl Scalar {
    pub fn native(code: char) -> Option<Self> {
        let size = match code.to_ascii_lowercase() {
            'b' => 1,
            'h' | 'e' => 2,
            'i' | 'f' => 4,
            'l' | 'q' | 'n' | 'd' => 8,
            _ => return None,
        };
        match code {
            'e' | 'f' | 'd' => Some(Self::Float(size)),
            'E' | 'F' | 'D' => None,
            'a'..='z' => Some(Self::Signed(size)),
            _ => Some(Self::Unsigned(size)),
        }
    }

    #[inline]
    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size.into()
    }

    /// The least and the greatest value of an integer type.
    #[inline]
    pub fn bounds(self) -> (i64, u64) {
        let spare = 64 - 8 * self.size();
        match self {
            Self::Signed(_) => (i64::MIN >> spare, u64::MAX >> (spare + 1)),
            _ => (0, u64::MAX >> spare),
        }
    }

    /// `None` if the integer is out of bounds.
    #[inline]
    pub fn encode_int(self, integer: &Value) -> Option<u64> {
        let (least, most) = self.bounds();
        match Int::of(integer)? {
            Int::Small(number) => (number >= least && (number < 0 || number as u64 <= most)).then_some(number as u64),
            Int::Big(number) => u64::try_from(number).ok().filter(|&number| number <= most),
        }
    }

    /// A number that is too large becomes an infinity.
    #[inline]
    pub fn encode_float(self, number: f64) -> u64 {
        match self.size() {
            2 => to_half(number).into(),
            4 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }

    #[inline]
    pub fn decode(self, word: u64) -> Value {
        match self {
            Self::Signed(size) => Value::int((word << (64 - 8 * size)) as i64 >> (64 - 8 * size)),
            Self::Unsigned(_) => word.into_value(),
            Self::Float(2) => Value::float(from_half(word as u16)),
            Self::Float(4) => Value::float(f32::from_bits(word as u32).into()),
            Self::Float(_) => Value::float(f64::from_bits(word)),
        }
    }
}

/// Reads a scalar's bytes, lowest first.
#[inline]
pub fn load(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.try_into().map_or(0, u64::from_le_bytes),
    }
}

#[inline]
pub fn store(bytes: &mut [u8], word: u64) {
    match bytes {
        [a] => *a = word as u8,
        [_, _, _, _] => bytes.copy_from_slice(&(word as u32).to_le_bytes()),
        [_, _, _, _, _, _, _, _] => bytes.copy_from_slice(&word.to_le_bytes()),
        _ => bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]),
    }
}

fn to_half(number: f64) -> u16 {
    let magnitude = match number.abs() {
        size if size.is_nan() => 0x7E00,
        65_520.0.. => 0x7C00,
        size => {
            // The leading bit of the mantissa carries into the exponent.
            let exponent = libm::ilogb(size).max(-14);
            (((exponent + 14) as u16) << 10) + libm::scalbn(size, 10 - exponent).round_ties_even() as u16
        }
    };
    u16::from(number.is_sign_negative()) << 15 | magnitude
}

fn from_half(bits: u16) -> f64 {
    let magnitude = match (bits >> 10 & 31, bits & 1023) {
        (31, 0) => f64::INFINITY,
        (31, _) => f64::NAN,
        (0, fraction) => libm::scalbn(fraction.into(), -24),
        (exponent, fraction) => libm::scalbn((fraction + 1024).into(), i32::from(exponent) - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
