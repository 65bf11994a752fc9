//! Iteration.

use std::cell::Cell;

use crate::error::ignoring;
use crate::prelude::*;

/// Iterates over anything from Rust: `for item in value.iterate()? { let item = item?; }`.
pub enum Iter {
    List(Ref<List>, usize),
    Tuple(Ref<Tuple>, usize),
    Other(Value),
}

impl Iterator for Iter {
    type Item = PyResult;

    #[inline(always)]
    fn next(&mut self) -> Option<PyResult> {
        let (item, index) = match self {
            Self::List(list, index) => (list.get(*index), index),
            Self::Tuple(tuple, index) => (tuple.get(*index).cloned(), index),
            Self::Other(iterator) => return iterator.next_item().transpose(),
        };
        *index += 1;
        item.map(Ok)
    }
}

impl Value {
    #[inline]
    pub fn iterate(&self) -> PyResult<Iter> {
        if let Some(list) = self.exact::<List>() {
            Ok(Iter::List(list.clone(), 0))
        } else if let Some(tuple) = self.exact::<Tuple>() {
            Ok(Iter::Tuple(tuple.clone(), 0))
        } else {
            self.get_iter().map(Iter::Other)
        }
    }

    /// All the items.
    pub fn to_vec(&self) -> PyResult<Vec<Self>> {
        if let Some(list) = self.exact::<List>() {
            return Ok(list.borrow().clone());
        } else if let Some(tuple) = self.exact::<Tuple>() {
            return Ok(tuple.to_vec());
        }
        let (iterator, mut items) = (self.get_iter()?, Vec::new());
        while let Some(item) = iterator.next_item()? {
            items.push(item);
        }
        Ok(items)
    }

    pub fn is_iterable(&self) -> bool {
        match self.class().lookup(name!("__iter__")) {
            Some(method) => !method.is_none(),
            None => self.class().lookup(name!("__getitem__")).is_some(),
        }
    }

    pub fn is_iterator(&self) -> bool {
        self.class().next.is_some() || self.class().lookup(name!("__next__")).is_some()
    }

    /// Python's `iter(self)`.
    pub fn get_iter(&self) -> PyResult {
        let class = self.class();
        if class.next.is_some() {
            return Ok(self.clone());
        }
        match class.lookup(name!("__iter__")) {
            Some(method) if !method.is_none() => {
                let iterator = method.call_as_method(self, Args::new(&[]))?;
                if !iterator.is_iterator() {
                    bail!(TypeError, "iter() returned non-iterator of type '{}'", iterator.type_name());
                }
                Ok(iterator)
            }
            None if self.is_iterable() => Ok(Ref::new(IndexIterator(Slot::new(self.clone()), Cell::new(0))).into()),
            _ => bail!(TypeError, "'{}' object is not iterable", self.type_name()),
        }
    }

    /// The next item of an iterator, or `None` at its end.
    #[inline(always)]
    pub fn next_item(&self) -> PyResult<Option<Self>> {
        // Iterators wrap iterators, as deep as a program likes.
        let _nested = limits::nest("")?;
        Ok(Some(self.next_or_unbound()?).filter(Self::is_bound))
    }

    /// As `next_item`, for a caller that is not itself an iterator.
    #[inline(always)]
    pub(crate) fn next_or_unbound(&self) -> PyResult {
        match self.header().and_then(|header| header.class().next) {
            Some(next) => next(self),
            None => self.special_next(),
        }
    }

    #[inline(never)]
    fn special_next(&self) -> PyResult {
        match ignoring(Exc::StopIteration, self.call_special(name!("__next__"), &[]))? {
            Some(item) => item.ok_or_else(|| self.not_an_iterator()),
            None => Ok(Self::UNBOUND),
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn not_an_iterator(&self) -> Raised {
        error!(TypeError, "'{}' object is not an iterator", self.type_name())
    }
}

/// Iterates over an object that has only `__getitem__`.
#[derive(Trace)]
struct IndexIterator(Slot, Cell<i64>);

payload!(IndexIterator, INDEX_ITERATOR);

static INDEX_ITERATOR: ClassDef = ClassDef::iterator::<IndexIterator>("iterator");

impl NativeIterator for IndexIterator {
    fn next(&self) -> PyResult<Option<Value>> {
        let Some(sequence) = self.0.non_none() else { return Ok(None) };
        let item = ignoring(Exc::IndexError, sequence.get_item(&Value::int(self.1.get())));
        let item = ignoring(Exc::StopIteration, item)?.flatten();
        self.1.set(self.1.get() + 1);
        if item.is_none() {
            self.0.take();
        }
        Ok(item)
    }
}
