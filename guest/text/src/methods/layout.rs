//! Padding and tabs.

use super::Text;
use crate::Result;

#[inline]
pub fn push_repeated<T: Text + ?Sized>(out: &mut T::Buffer, fill: &T, count: usize) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    T::reserve(out, count.saturating_mul(fill.raw().len()))?;
    match *fill.raw() {
        [byte @ 0..0x80] => (0..count).for_each(|_| T::push_ascii(out, byte)),
        _ => (0..count).for_each(|_| fill.append_to(out)),
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub enum Justify {
    Left,
    Center,
    Right,
}

pub fn justify<T: Text + ?Sized>(out: &mut T::Buffer, text: &T, how: Justify, width: usize, fill: &T) -> Result<()> {
    let spare = width.saturating_sub(text.unit_count());
    let before = match how {
        Justify::Left => 0,
        // Unlike `format`, `center` puts the odd unit on the left when the width is odd.
        Justify::Center => spare / 2 + (spare & width & 1),
        Justify::Right => spare,
    };
    push_repeated(out, fill, before)?;
    text.append_to(out);
    push_repeated(out, fill, spare - before)
}

pub(crate) fn push_ascii_run<T: Text + ?Sized>(out: &mut T::Buffer, byte: u8, count: usize) -> Result<()> {
    T::reserve(out, count)?;
    (0..count).for_each(|_| T::push_ascii(out, byte));
    Ok(())
}

pub fn zero_fill<T: Text + ?Sized>(out: &mut T::Buffer, text: &T, width: usize) -> Result<()> {
    let sign = usize::from(matches!(text.raw(), [b'+' | b'-', ..]));
    text[..sign].append_to(out);
    push_ascii_run::<T>(out, b'0', width.saturating_sub(text.unit_count()))?;
    text[sign..].append_to(out);
    Ok(())
}

pub fn expand_tabs<T: Text + ?Sized>(out: &mut T::Buffer, mut text: &T, tab_size: usize) -> Result<()> {
    while let Some(at) = memchr::memchr(b'\t', text.raw()) {
        text[..at].append_to(out);
        if tab_size > 0 {
            let line = memchr::memrchr2(b'\n', b'\r', &text.raw()[..at]).map_or(0, |end| end + 1);
            push_ascii_run::<T>(out, b' ', tab_size - text[line..at].unit_count() % tab_size)?;
        }
        text = &text[at + 1..];
    }
    text.append_to(out);
    Ok(())
}
