//! `for` and unpacking.
//!
//! A loop over a list, a tuple or a simple range allocates no iterator. Its two registers hold the sequence and an
//! index, or the range's end and next number. Any other loop has an iterator in the first and `None` in the second.

use fuelbox_compile::bytecode::Reg;

use super::Generator;
use super::frame::{Exit, Frame};
use crate::prelude::*;
use crate::types::range::Range;

#[inline(never)]
pub(super) fn start(frame: Frame, iter: Reg, src: Reg) -> PyResult<()> {
    let iterable = frame.get(src);
    let (first, second) = if iterable.exact::<List>().is_some() || iterable.exact::<Tuple>().is_some() {
        (iterable.clone(), Value::from_i32(0))
    } else if let Some((start, stop, 1)) = iterable.exact::<Range>().and_then(|range| range.small()) {
        (Value::int(stop), Value::int(start))
    } else {
        (iterable.get_iter()?, Value::NONE)
    };
    frame.set(iter, first);
    frame.set(iter.plus(1), second);
    Ok(())
}

/// The next item of a loop that has no iterator, whose second register holds `position`. Unbound at the end.
#[inline(always)]
pub(super) fn next_by_position(frame: Frame, iter: Reg, position: i64) -> Value {
    let source = frame.get(iter);
    frame.init(iter.plus(1), Value::known_small_int(position + 1));
    if let Some(stop) = source.as_small_int() {
        if position < stop { Value::known_small_int(position) } else { Value::UNBOUND }
    } else {
        source.item_at(position).unwrap_or(Value::UNBOUND)
    }
}

/// Enters a generator's frame for its next item, unless something stands in the way.
#[inline(always)]
pub(super) fn resume(generator: &Value) -> bool {
    generator.exact::<Generator>().and_then(|it| it.wake(Value::NONE)).map(|frame| frame.enter(Exit::Loop)).is_some()
}

fn items_of(source: &Value) -> PyResult<ops::Iter> {
    if source.quick_len().is_none() && !source.is_iterable() {
        bail!(TypeError, "cannot unpack non-iterable {} object", source.type_name());
    }
    source.iterate()
}

/// Exactly `count` items. No target is assigned unless all can be.
pub(super) fn unpack(source: &Value, count: usize) -> PyResult<Vec<Value>> {
    let mut items = Vec::with_capacity(count + 1);
    for item in items_of(source)?.take(count + 1) {
        items.push(item?);
    }
    if items.len() > count {
        bail!(ValueError, "too many values to unpack (expected {count})");
    } else if items.len() < count {
        bail!(ValueError, "not enough values to unpack (expected {count}, got {})", items.len());
    }
    Ok(items)
}

#[inline(never)]
pub(super) fn unpack_into(frame: Frame, first: Reg, source: &Value, count: usize) -> PyResult<()> {
    let copy = |items: &[Value]| items.iter().zip(0..).for_each(|(item, nth)| frame.set(first.plus(nth), item.clone()));
    match (source.downcast::<Tuple>(), source.exact::<List>()) {
        (Some(tuple), _) if tuple.len() == count && source.exact::<Tuple>().is_some() => copy(tuple),
        (_, Some(list)) if list.len() == count => copy(&list.borrow()),
        _ => copy(&unpack(source, count)?),
    }
    Ok(())
}

pub(super) fn unpack_star(frame: Frame, first: Reg, source: &Value, before: usize, after: usize) -> PyResult<()> {
    let mut items = items_of(source)?.collect::<PyResult<Vec<_>>>()?;
    if items.len() < before + after {
        bail!(ValueError, "not enough values to unpack (expected at least {}, got {})", before + after, items.len());
    }
    let last = items.split_off(items.len() - after);
    let middle = items.split_off(before).into_value();
    items.into_iter().chain([middle]).chain(last).zip(0..).for_each(|(item, nth)| frame.set(first.plus(nth), item));
    Ok(())
}
