//! A parsed `struct` format.

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};

use super::ERROR;
use super::scalar::{Scalar, load, store};

/// Values of one type, side by side.
struct Run {
    code: char,
    scalar: Option<Scalar>,
    offset: u64,
    width: u64,
    count: u64,
}

pub struct Layout {
    runs: Vec<Run>,
    is_big_endian: bool,
    pub size: u64,
}

impl Layout {
    pub fn parse(format: &str) -> PyResult<Self> {
        let is_native = !format.starts_with(['=', '<', '>', '!']);
        let mut layout = Self { runs: Vec::new(), is_big_endian: format.starts_with(['>', '!']), size: 0 };
        let mut repeat = None::<u64>;
        for code in format.strip_prefix(['@', '=', '<', '>', '!']).unwrap_or(format).chars() {
            if let Some(digit) = code.to_digit(10) {
                repeat = Some(repeat.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            } else if repeat.is_some() || !matches!(code, ' ' | '\t'..='\r') {
                layout.append(code, repeat.take().unwrap_or(1), is_native)?;
            }
        }
        if repeat.is_some() {
            return Err(ERROR.raise("repeat count given without format specifier"));
        }
        Ok(layout)
    }

    fn append(&mut self, code: char, repeat: u64, is_native: bool) -> PyResult<()> {
        let scalar = match code {
            'l' if !is_native => Some(Scalar::Signed(4)),
            'L' if !is_native => Some(Scalar::Unsigned(4)),
            'n' | 'N' if !is_native => None,
            'P' if is_native => Some(Scalar::Unsigned(8)),
            _ => Scalar::native(code),
        };
        let (width, count) = match (scalar, code) {
            (Some(scalar), _) => (scalar.size() as u64, repeat),
            (_, 'c' | '?' | 'x') => (1, repeat),
            (_, 's' | 'p') => (repeat, 1),
            _ => return Err(ERROR.raise("bad char in struct format")),
        };
        let offset = if is_native && scalar.is_some() { self.size.next_multiple_of(width) } else { self.size };
        self.size = offset.saturating_add(width.saturating_mul(count));
        if self.size > i64::MAX as u64 {
            return Err(ERROR.raise("total struct size too long"));
        }
        if code != 'x' {
            self.runs.push(Run { code, scalar, offset, width, count });
        }
        Ok(())
    }

    /// Where each value lies. The whole size is known to fit in memory.
    fn fields(&self) -> impl Iterator<Item = (&Run, std::ops::Range<usize>)> {
        self.runs.iter().flat_map(|run| {
            let starts = (0..run.count).map(|index| (run.offset + index * run.width) as usize);
            starts.map(move |start| (run, start..start + run.width as usize))
        })
    }

    pub fn pack(&self, values: &[Value], caller: &str) -> PyResult<Vec<u8>> {
        let expected: u64 = self.runs.iter().map(|run| run.count).sum();
        if expected != values.len() as u64 {
            return Err(ERROR.raise(&format!("{caller} expected {expected} items for packing (got {})", values.len())));
        }
        let mut packed = vec![0; limits::check_size(self.size, 1)];
        for ((run, range), value) in self.fields().zip(values) {
            let field = &mut packed[range];
            match run.scalar {
                Some(scalar) => {
                    store(field, encode(scalar, run.code, value)?);
                    if self.is_big_endian {
                        field.reverse();
                    }
                }
                None => pack_bytes(run.code, value, field)?,
            }
        }
        Ok(packed)
    }

    /// There are at least `size` bytes.
    pub fn unpack(&self, packed: &[u8]) -> Value {
        let values = self.fields().map(|(run, range)| match (run.scalar, run.code, &packed[range]) {
            (Some(scalar), _, field) if self.is_big_endian => {
                scalar.decode(load(field).swap_bytes() >> (64 - 8 * field.len()))
            }
            (Some(scalar), _, field) => scalar.decode(load(field)),
            (_, '?', field) => Value::bool(field != [0]),
            (_, 'p', [length, text @ ..]) => Bytes::new(&text[..text.len().min((*length).into())]).into(),
            (_, _, field) => Bytes::new(field).into(),
        });
        Tuple::new(values.collect::<Vec<_>>()).into()
    }
}

fn encode(scalar: Scalar, code: char, value: &Value) -> PyResult<u64> {
    if let Scalar::Float(size) = scalar {
        let number = error::ignoring(Exc::Exception, value.to_f64())?;
        let number = number.ok_or_else(|| ERROR.raise("required argument is not a float"))?;
        let word = scalar.encode_float(number);
        if size < 8 && number.is_finite() && word == scalar.encode_float(f64::INFINITY.copysign(number)) {
            bail!(OverflowError, "float too large to pack with {code} format");
        }
        return Ok(word);
    } else if !value.has_index() {
        return Err(ERROR.raise("required argument is not an integer"));
    }
    let integer = value.to_index()?;
    let as_pointer = || integer.as_i64().filter(|_| code == 'P').map(|address| address as u64);
    scalar.encode_int(&integer).or_else(as_pointer).ok_or_else(|| {
        let (least, most) = scalar.bounds();
        ERROR.raise(&format!("'{code}' format requires {least} <= number <= {most}"))
    })
}

fn pack_bytes(code: char, value: &Value, field: &mut [u8]) -> PyResult<()> {
    let fill = |field: &mut [u8], text: &[u8]| {
        let length = field.len().min(text.len());
        field[..length].copy_from_slice(&text[..length]);
        length
    };
    match (code, field) {
        ('?', [byte]) => *byte = value.is_true()?.into(),
        ('c', [byte]) => match value.downcast::<Bytes>().map(|bytes| &bytes[..]) {
            Some([only]) => *byte = *only,
            _ => return Err(ERROR.raise("char format requires a bytes object of length 1")),
        },
        (_, field) => match (code, field, Buffer::of_string(value)) {
            (_, _, None) => return Err(ERROR.raise(&format!("argument for '{code}' must be a bytes object"))),
            ('p', [length, rest @ ..], Some(text)) => *length = fill(rest, &text).min(255) as u8,
            (_, field, Some(text)) => _ = fill(field, &text),
        },
    }
    Ok(())
}
