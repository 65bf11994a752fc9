//! The iterators that pass some items on and drop the others.

use std::cell::Cell;

use fuelbox_runtime::error::ignoring;
use fuelbox_runtime::prelude::*;

use super::Source;

#[derive(Trace)]
struct Compress {
    data: Value,
    selectors: Value,
}

iterator_class!(Compress, COMPRESS, "compress", CompressMethods);

#[natives("compress")]
impl CompressMethods {
    fn __new__(class: &Ref<Class>, #[named] data: &Value, selectors: &Value) -> PyResult<Ref<Compress>> {
        class.instantiate(Compress { data: data.get_iter()?, selectors: selectors.get_iter()? })
    }
}

impl NativeIterator for Compress {
    fn next(&self) -> PyResult<Option<Value>> {
        while let Some(item) = self.data.next_item()?
            && let Some(selector) = self.selectors.next_item()?
        {
            if selector.is_true()? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }
}

#[derive(Trace)]
struct DropWhile {
    predicate: Value,
    source: Value,
    is_dropping: Cell<bool>,
}

iterator_class!(DropWhile, DROP_WHILE, "dropwhile", DropWhileMethods);

#[natives("dropwhile")]
impl DropWhileMethods {
    fn __new__(class: &Ref<Class>, predicate: Value, iterable: &Value) -> PyResult<Ref<DropWhile>> {
        class.instantiate(DropWhile { predicate, source: iterable.get_iter()?, is_dropping: Cell::new(true) })
    }
}

impl NativeIterator for DropWhile {
    fn next(&self) -> PyResult<Option<Value>> {
        while let Some(item) = self.source.next_item()? {
            if !self.is_dropping.get() || !self.predicate.call1(&item)?.is_true()? {
                self.is_dropping.set(false);
                return Ok(Some(item));
            }
        }
        Ok(None)
    }
}

#[derive(Trace)]
struct TakeWhile {
    predicate: Value,
    source: Source,
}

iterator_class!(TakeWhile, TAKE_WHILE, "takewhile", TakeWhileMethods);

#[natives("takewhile")]
impl TakeWhileMethods {
    fn __new__(class: &Ref<Class>, predicate: Value, iterable: &Value) -> PyResult<Ref<TakeWhile>> {
        class.instantiate(TakeWhile { predicate, source: Source::of(iterable)? })
    }
}

impl NativeIterator for TakeWhile {
    fn next(&self) -> PyResult<Option<Value>> {
        if let Some(item) = self.source.next()?
            && self.predicate.call1(&item)?.is_true()?
        {
            return Ok(Some(item));
        }
        self.source.close();
        Ok(None)
    }
}

#[derive(Trace)]
struct FilterFalse {
    predicate: Option<Value>,
    source: Value,
}

iterator_class!(FilterFalse, FILTER_FALSE, "filterfalse", FilterFalseMethods);

#[natives("filterfalse")]
impl FilterFalseMethods {
    fn __new__(class: &Ref<Class>, predicate: &Value, iterable: &Value) -> PyResult<Ref<FilterFalse>> {
        class.instantiate(FilterFalse { predicate: predicate.non_none().cloned(), source: iterable.get_iter()? })
    }
}

impl NativeIterator for FilterFalse {
    fn next(&self) -> PyResult<Option<Value>> {
        while let Some(item) = self.source.next_item()? {
            let passes = match &self.predicate {
                Some(predicate) => predicate.call1(&item)?.is_true()?,
                None => item.is_true()?,
            };
            if !passes {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }
}

#[derive(Trace)]
struct Slice {
    source: Source,
    consumed: Cell<i64>,
    /// The index of the next item to pass on.
    wanted: Cell<i64>,
    stop: i64,
    step: i64,
}

iterator_class!(Slice, SLICE, "islice", SliceMethods);

/// `None` for anything but `None` or an integer of at least `least`.
fn slice_argument(given: Option<&Value>, default: i64, least: i64) -> PyResult<Option<i64>> {
    let Some(given) = given.and_then(Value::non_none) else { return Ok(Some(default)) };
    Ok(ignoring(Exc::Exception, given.to_i64())?.filter(|&number| number >= least))
}

#[natives("islice")]
impl SliceMethods {
    fn __new__(
        class: &Ref<Class>,
        iterable: &Value,
        first: &Value,
        second: Maybe<&Value>,
        step: Option<&Value>,
    ) -> PyResult<Ref<Slice>> {
        const RANGE: &str = "must be None or an integer: 0 <= x <= sys.maxsize.";
        let (start, stop) = second.0.map_or((None, first), |second| (Some(first), second));
        let stop = slice_argument(Some(stop), i64::MAX, i64::MIN)?.filter(|&stop| stop != -1);
        let Some(stop) = stop else { bail!(ValueError, "Stop argument for islice() {RANGE}") };
        let Some(start) = slice_argument(start, 0, 0)?.filter(|_| stop >= 0) else {
            bail!(ValueError, "Indices for islice() {RANGE}");
        };
        let Some(step) = slice_argument(step, 1, 1)? else {
            bail!(ValueError, "Step for islice() must be a positive integer or None.");
        };
        let source = Source::of(iterable)?;
        class.instantiate(Slice { source, consumed: Cell::new(0), wanted: Cell::new(start), stop, step })
    }
}

impl Slice {
    fn pull(&self) -> PyResult<Option<Value>> {
        self.consumed.update(|consumed| consumed + 1);
        self.source.next().inspect_err(|_| self.source.close())
    }
}

impl NativeIterator for Slice {
    fn next(&self) -> PyResult<Option<Value>> {
        while self.consumed.get() < self.wanted.get() {
            if self.pull()?.is_none() {
                return Ok(None);
            }
        }
        if self.consumed.get() >= self.stop {
            self.source.close();
            return Ok(None);
        }
        self.wanted.update(|wanted| wanted.saturating_add(self.step).min(self.stop));
        self.pull()
    }
}
