//! How values cross between a worker and its parent, and how a journal holds them.
//!
//! Numbers are little-endian. A list is a `u64` count and its items, a variant is a byte and its fields, and a frame
//! is a `u64` length and one value. It is not serde, because decoding has to answer for every byte that it allocates.

#![allow(missing_docs)]

use std::fmt;

/// The bytes of a frame's length.
pub const HEADER: usize = 8;

/// The bytes are not a message, or are too large a one.
#[derive(Debug, PartialEq)]
pub struct Malformed;

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a message is malformed")
    }
}

impl std::error::Error for Malformed {}

pub struct Reader<'a> {
    bytes: &'a [u8],
    /// How much more may be allocated.
    allowance: usize,
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        self.bytes.split_off(..count).ok_or(Malformed)
    }
}

pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed>;

    fn put_all(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.put(out));
    }

    fn take_all(count: usize, reader: &mut Reader<'_>) -> Result<Vec<Self>, Malformed> {
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(Self::take(reader)?);
        }
        Ok(items)
    }
}

/// Appends a frame that holds `value`.
pub fn frame(value: &impl Wire, out: &mut Vec<u8>) {
    let start = out.len();
    out.extend([0; HEADER]);
    value.put(out);
    let length = (out.len() - start - HEADER) as u64;
    out[start..][..HEADER].copy_from_slice(&length.to_le_bytes());
}

/// A frame that holds `value`.
pub fn framed(value: &impl Wire) -> Vec<u8> {
    let mut out = Vec::with_capacity(512);
    frame(value, &mut out);
    out
}

/// Decodes the whole of a frame's body, allocating at most `allowance` bytes.
pub fn parse<T: Wire>(bytes: &[u8], allowance: usize) -> Result<T, Malformed> {
    let mut reader = Reader { bytes, allowance };
    let value = T::take(&mut reader)?;
    if reader.bytes.is_empty() { Ok(value) } else { Err(Malformed) }
}

/// Takes one value off the front of `bytes`.
pub fn parse_next<T: Wire>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let mut reader = Reader { bytes, allowance: usize::MAX };
    let value = T::take(&mut reader)?;
    *bytes = reader.bytes;
    Ok(value)
}

/// Implements [`Wire`] for structs, given their fields.
#[macro_export]
macro_rules! records {
    ($($type:ty { $($field:ident),* })*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
                Ok(Self { $($field: Wire::take(reader)?),* })
            }
        }
    )*};
}

/// Implements [`Wire`] for enums, given their variants and a name for each field.
#[macro_export]
macro_rules! variants {
    ($($type:ty $(where $($parameter:ident),+)? { $($variant:ident $(($($field:ident),*))?),* $(,)? })*) => {$(
        const _: () = {
            enum Tag { $($variant),* }

            impl $(<$($parameter: Wire),+>)? Wire for $type {
                fn put(&self, out: &mut Vec<u8>) {
                    match self {$(
                        Self::$variant $(($($field),*))? => {
                            out.push(Tag::$variant as u8);
                            $($($field.put(out);)*)?
                        }
                    )*}
                }

                fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
                    let tag = u8::take(reader)?;
                    $(if tag == Tag::$variant as u8 {
                        $($(let $field = Wire::take(reader)?;)*)?
                        return Ok(Self::$variant $(($($field),*))?);
                    })*
                    Err(Malformed)
                }
            }
        };
    )*};
}

/// Declares enums that implement [`Wire`]. The names of their fields are only for the reader.
#[macro_export]
macro_rules! messages {
    ($($(#[$about:meta])* enum $name:ident {
        $($(#[$note:meta])* $variant:ident $(($($field:ident: $type:ty),*))?,)*
    })*) => {$(
        $(#[$about])*
        pub enum $name { $($(#[$note])* $variant $(($($type),*))?),* }

        variants! { $name { $($variant $(($($field),*))?),* } }
    )*};
}

pub use {messages, records, variants};

variants! {
    Option<T> where T { None, Some(value) }
    Result<T, E> where T, E { Ok(value), Err(error) }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
                reader.bytes(size_of::<Self>())?.try_into().map(Self::from_le_bytes).map_err(|_| Malformed)
            }
        }
    )*};
}

numbers!(u16, u32, u64, i32, i64);

impl Wire for u8 {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        reader.bytes.split_off_first().copied().ok_or(Malformed)
    }

    fn put_all(items: &[Self], out: &mut Vec<u8>) {
        // With room for the small fields that follow, which would otherwise double a large buffer.
        out.reserve(items.len() + 256);
        out.extend_from_slice(items);
    }

    fn take_all(count: usize, reader: &mut Reader<'_>) -> Result<Vec<Self>, Malformed> {
        reader.bytes(count).map(<[u8]>::to_vec)
    }
}

impl<const N: usize> Wire for [u8; N] {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self);
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        reader.bytes(N)?.try_into().map_err(|_| Malformed)
    }
}

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push((*self).into());
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        u8::take(reader)?.try_into().map_err(|_| Malformed)
    }
}

impl Wire for () {
    fn put(&self, _out: &mut Vec<u8>) {}

    fn take(_reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(())
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok((A::take(reader)?, B::take(reader)?))
    }
}

fn put_list<T: Wire>(items: &[T], out: &mut Vec<u8>) {
    (items.len() as u64).put(out);
    T::put_all(items, out);
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_list(self, out);
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let count = usize::try_from(u64::take(reader)?).ok().filter(|&count| count <= reader.bytes.len());
        let count = count.ok_or(Malformed)?;
        reader.allowance = reader.allowance.checked_sub(count.saturating_mul(size_of::<T>())).ok_or(Malformed)?;
        T::take_all(count, reader)
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_list(self.as_bytes(), out);
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        Self::from_utf8(Vec::take(reader)?).map_err(|_| Malformed)
    }
}
