//! The methods of `bytes` and `bytearray` that make a changed copy.

use fuelbox_text::methods::case::{self, Conversion};
use fuelbox_text::methods::layout::{self, Justify};
use fuelbox_text::methods::search;

use super::{Buffer, Bytes, Either};
use crate::formatting::checked_width;
use crate::native::Place;
use crate::prelude::*;
use crate::types::str::cut_limit;

fn convert(this: &Either, conversion: Conversion) -> Value {
    let mut bytes = this.to_vec();
    case::convert_ascii(&mut bytes, conversion);
    this.like(bytes)
}

struct Fill(u8);

impl FromValue<'_> for Fill {
    fn from_value(value: &Value, place: Place) -> PyResult<Self> {
        match Buffer::of_string(value).as_deref() {
            Some(&[byte]) => Ok(Self(byte)),
            _ => Err(place.mismatch("a byte string of length 1", value)),
        }
    }
}

fn justify(this: &Either, how: Justify, width: i64, fill: &Fill) -> PyResult {
    this.build(|out| layout::justify(out, &**this, how, checked_width(width), &[fill.0]))
}

#[natives("bytes")]
impl TransformMethods {
    fn lower(this: Either) -> Value {
        convert(&this, Conversion::Lower)
    }

    fn upper(this: Either) -> Value {
        convert(&this, Conversion::Upper)
    }

    fn swapcase(this: Either) -> Value {
        convert(&this, Conversion::Swap)
    }

    fn title(this: Either) -> Value {
        convert(&this, Conversion::Title)
    }

    fn capitalize(this: Either) -> Value {
        convert(&this, Conversion::Capitalize)
    }

    fn ljust(this: Either, width: i64, #[default(Fill(b' '))] fillchar: Fill) -> PyResult {
        justify(&this, Justify::Left, width, &fillchar)
    }

    fn rjust(this: Either, width: i64, #[default(Fill(b' '))] fillchar: Fill) -> PyResult {
        justify(&this, Justify::Right, width, &fillchar)
    }

    fn center(this: Either, width: i64, #[default(Fill(b' '))] fillchar: Fill) -> PyResult {
        justify(&this, Justify::Center, width, &fillchar)
    }

    fn zfill(this: Either, width: i64) -> PyResult {
        this.build(|out| layout::zero_fill(out, &*this, checked_width(width)))
    }

    fn expandtabs(
        this: Either,
        #[named]
        #[default(8)]
        tabsize: i64,
    ) -> PyResult {
        this.build(|out| layout::expand_tabs(out, &*this, cut_limit(tabsize.max(0))))
    }

    fn replace(this: Either, old: Buffer, new: Buffer, #[default(-1)] count: i64) -> PyResult {
        this.build(|out| {
            if !search::replace(out, &*this, &old, &new, cut_limit(count))? {
                out.extend_from_slice(&this);
            }
            Ok(())
        })
    }

    fn join(this: Either, iterable: &Value) -> PyResult {
        if !iterable.is_iterable() {
            bail!(TypeError, "can only join an iterable");
        }
        let mut out = Vec::new();
        for (index, item) in iterable.to_vec()?.iter().enumerate() {
            let Some(bytes) = Buffer::try_of(item)? else {
                bail!(TypeError, "sequence item {index}: expected a bytes-like object, {} found", item.type_name());
            };
            limits::check_size(out.len() as u64 + bytes.len() as u64, 1);
            out.extend_from_slice(if index > 0 { &this } else { &[] });
            out.extend_from_slice(&bytes);
        }
        Ok(this.like(out))
    }

    fn translate(this: Either, table: &Value, #[named] delete: Maybe<Buffer>) -> PyResult {
        let table = table.non_none().map(Buffer::of).transpose()?;
        if table.as_ref().is_some_and(|table| table.len() != 256) {
            bail!(ValueError, "translation table must be 256 characters long");
        }
        let mut is_kept = [true; 256];
        delete.0.as_deref().unwrap_or_default().iter().for_each(|&byte| is_kept[usize::from(byte)] = false);
        let table = table.as_deref();
        let kept = this.iter().filter(|&&byte| is_kept[usize::from(byte)]);
        Ok(this.like(kept.map(|&byte| table.map_or(byte, |table| table[usize::from(byte)])).collect::<Vec<_>>()))
    }

    #[staticmethod]
    fn maketrans(from: Buffer, to: Buffer) -> PyResult<Ref<Bytes>> {
        if from.len() != to.len() {
            bail!(ValueError, "maketrans arguments must have same length");
        }
        let mut table: Vec<u8> = (0..=255).collect();
        from.iter().zip(to.iter()).for_each(|(&from, &to)| table[usize::from(from)] = to);
        Ok(Bytes::new(table))
    }
}
