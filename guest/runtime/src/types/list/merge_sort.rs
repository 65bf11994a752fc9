//! A stable merge sort whose comparison may fail, and need not be a total order.
//!
//! Up to 63 items are compared in just the order that CPython compares them, so short lists of NaNs or of sets
//! come out the same.

use crate::PyResult;

/// Shorter runs are lengthened by insertion, to between half of this and all of it.
const LONGEST_INSERTION: usize = 64;

struct Sorter<T, F> {
    less: F,
    spare: Vec<T>,
}

/// If a comparison fails, the contents of `items` are unspecified.
pub(super) fn merge_sort<T: Copy>(items: &mut [T], less: impl FnMut(T, T) -> PyResult<bool>) -> PyResult<()> {
    let mut sorter = Sorter { less, spare: Vec::new() };
    let mut shortest_run = items.len();
    while shortest_run >= LONGEST_INSERTION {
        shortest_run = shortest_run.div_ceil(2);
    }
    // Where each run starts that is yet to be merged. Each is longer than the next.
    let mut pending: Vec<usize> = Vec::new();
    let mut end = 0;
    while end < items.len() {
        let mut start = end;
        let natural = sorter.take_run(&mut items[start..])?;
        end = items.len().min(start + natural.max(shortest_run));
        sorter.insert_after(&mut items[start..end], natural)?;
        let is_last = end == items.len();
        while let Some(earlier) =
            pending.pop_if(|earlier| is_last || (start - *earlier).ilog2() <= (end - start).ilog2())
        {
            sorter.merge(&mut items[earlier..end], start - earlier)?;
            start = earlier;
        }
        if !is_last {
            pending.push(start);
        }
    }
    Ok(())
}

impl<T: Copy, F: FnMut(T, T) -> PyResult<bool>> Sorter<T, F> {
    /// Where the items stop rising, given that they do up to `end`.
    fn rise_from(&mut self, items: &[T], mut end: usize) -> PyResult<usize> {
        while end < items.len() && !(self.less)(items[end], items[end - 1])? {
            end += 1;
        }
        Ok(end)
    }

    /// The length of the run that the items start with, which is turned round if it falls.
    fn take_run(&mut self, items: &mut [T]) -> PyResult<usize> {
        let mut end = self.rise_from(items, 1)?;
        if end == items.len() || (end > 1 && (self.less)(items[0], items[end - 1])?) {
            return Ok(end);
        }
        // Each stretch of equal items is reversed twice, and so keeps its order.
        items[..end].reverse();
        let mut equal_from = end;
        end += 1;
        while end < items.len() {
            if (self.less)(items[end], items[end - 1])? {
                items[equal_from..end].reverse();
                equal_from = end;
            } else if (self.less)(items[end - 1], items[end])? {
                break;
            }
            end += 1;
        }
        items[equal_from..end].reverse();
        items[..end].reverse();
        self.rise_from(items, end)
    }

    /// Where an item belongs among sorted ones, after any that equal it.
    fn place_of(&mut self, item: T, sorted: &[T]) -> PyResult<usize> {
        let (mut low, mut high) = (0, sorted.len());
        while low < high {
            let middle = (low + high) / 2;
            if (self.less)(item, sorted[middle])? { high = middle } else { low = middle + 1 }
        }
        Ok(low)
    }

    /// Sorts items of which the first `sorted` are in order.
    fn insert_after(&mut self, items: &mut [T], sorted: usize) -> PyResult<()> {
        for at in sorted..items.len() {
            let item = items[at];
            let place = self.place_of(item, &items[..at])?;
            items.copy_within(place..at, place + 1);
            items[place] = item;
        }
        Ok(())
    }

    /// Merges the runs on either side of `middle`.
    fn merge(&mut self, items: &mut [T], middle: usize) -> PyResult<()> {
        let (mut out, mut right) = (self.place_of(items[middle], &items[..middle])?, middle);
        let mut spare = std::mem::take(&mut self.spare);
        spare.clear();
        spare.extend_from_slice(&items[out..middle]);
        let is_lopsided = spare.len() / 16 > items.len() - middle;
        let mut left = &spare[..];
        while let (Some(&first), Some(&second)) = (left.first(), items.get(right)) {
            if is_lopsided {
                let (before, after) = left.split_at(self.place_of(second, left)?);
                items[out..out + before.len()].copy_from_slice(before);
                (out, left, right) = (out + before.len(), after, right + 1);
                items[out] = second;
            } else if (self.less)(second, first)? {
                (items[out], right) = (second, right + 1);
            } else {
                (items[out], left) = (first, &left[1..]);
            }
            out += 1;
        }
        items[out..right].copy_from_slice(left);
        self.spare = spare;
        Ok(())
    }
}
