//! `slice`.

use crate::prelude::*;

#[derive(Trace)]
pub struct Slice {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

payload!(Slice, SLICE, Slice);

pub static SLICE: ClassDef = ClassDef::new::<Slice>("slice");

/// A slice applied to a length.
#[derive(Clone, Copy)]
pub struct Indices {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
    pub count: usize,
}

impl Indices {
    pub fn positions(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator {
        (0..self.count).map(move |nth| (self.start + nth as i64 * self.step) as usize)
    }

    /// The positions as a range, if the step is 1.
    pub fn range(self) -> Option<std::ops::Range<usize>> {
        (self.step == 1).then(|| self.start as usize..self.start as usize + self.count)
    }
}

/// A bound of a slice, or the `start` or `end` of a method such as `find`.
pub fn bound(value: &Value) -> PyResult<Option<i64>> {
    if value.is_none() {
        return Ok(None);
    } else if !value.has_index() {
        bail!(TypeError, "slice indices must be integers or None or have an __index__ method");
    }
    value.to_clamped_i64().map(Some)
}

impl Slice {
    /// `len` is asked last, since `__index__` may change the sequence.
    pub fn indices(&self, len: impl FnOnce() -> usize) -> PyResult<Indices> {
        let step = bound(&self.step)?.unwrap_or(1);
        if step == 0 {
            bail!(ValueError, "slice step cannot be zero");
        }
        let (start, stop) = (bound(&self.start)?, bound(&self.stop)?);
        let len = len() as i64;
        let (lowest, highest) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let clamp = |index: i64| if index < 0 { (index + len).max(lowest) } else { index.min(highest) };
        let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
        let (start, stop) = (start.map_or(first, clamp), stop.map_or(last, clamp));
        let distance = (stop - start) * step.signum();
        let count = if distance > 0 { (distance - 1) / step.abs() + 1 } else { 0 };
        Ok(Indices { start, stop, step, count: count as usize })
    }
}
