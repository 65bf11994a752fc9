//! The iterators that join sources or combine items.

use std::cell::{Cell, RefCell};

use fuelbox_runtime::ops::BinaryOp;
use fuelbox_runtime::prelude::*;

use super::Source;

#[derive(Trace)]
struct Accumulate {
    source: Value,
    function: Option<Value>,
    initial: Slot,
    total: RefCell<Option<Value>>,
}

iterator_class!(Accumulate, ACCUMULATE, "accumulate", AccumulateMethods);

#[natives("accumulate")]
impl AccumulateMethods {
    fn __new__(
        class: &Ref<Class>,
        #[named] iterable: &Value,
        func: Option<Value>,
        #[keyword] initial: Option<Value>,
    ) -> PyResult<Ref<Accumulate>> {
        let (source, initial) = (iterable.get_iter()?, Slot::new(initial.unwrap_or_default()));
        class.instantiate(Accumulate { source, function: func, initial, total: RefCell::default() })
    }
}

impl NativeIterator for Accumulate {
    fn next(&self) -> PyResult<Option<Value>> {
        let mut total = self.initial.take();
        if total.is_none() {
            let Some(item) = self.source.next_item()? else { return Ok(None) };
            let so_far = self.total.borrow().clone();
            total = match (so_far, &self.function) {
                (None, _) => item,
                (Some(so_far), Some(function)) => function.call(&[so_far, item])?,
                (Some(so_far), None) => ops::binary(BinaryOp::Add, &so_far, &item)?,
            };
        }
        self.total.replace(Some(total.clone()));
        Ok(Some(total))
    }
}

#[derive(Trace)]
struct Chain {
    iterables: Source,
    current: Source,
}

iterator_class!(Chain, CHAIN, "chain", ChainMethods, generic);

#[natives("chain")]
impl ChainMethods {
    fn __new__(class: &Ref<Class>, iterables: &[Value]) -> PyResult<Ref<Chain>> {
        Self::from_iterable(class, Tuple::from_slice(iterables).as_value())
    }

    fn from_iterable(class: &Ref<Class>, iterables: &Value) -> PyResult<Ref<Chain>> {
        class.instantiate(Chain { iterables: Source::of(iterables)?, current: Source(Slot::default()) })
    }
}

impl NativeIterator for Chain {
    fn next(&self) -> PyResult<Option<Value>> {
        loop {
            if let Some(item) = self.current.next()? {
                return Ok(Some(item));
            }
            let following = self.iterables.next().and_then(|next| next.as_ref().map(Value::get_iter).transpose());
            let Some(iterator) = following.inspect_err(|_| self.iterables.close())? else { return Ok(None) };
            self.current.0.set(iterator);
        }
    }
}

#[derive(Trace)]
struct Starmap {
    function: Value,
    source: Value,
}

iterator_class!(Starmap, STARMAP, "starmap", StarmapMethods);

#[natives("starmap")]
impl StarmapMethods {
    fn __new__(class: &Ref<Class>, function: Value, iterable: &Value) -> PyResult<Ref<Starmap>> {
        class.instantiate(Starmap { function, source: iterable.get_iter()? })
    }
}

impl NativeIterator for Starmap {
    fn next(&self) -> PyResult<Option<Value>> {
        let Some(arguments) = self.source.next_item()? else { return Ok(None) };
        match arguments.exact::<Tuple>() {
            Some(arguments) => self.function.call(arguments).map(Some),
            None => self.function.call(&arguments.to_vec()?).map(Some),
        }
    }
}

#[derive(Trace)]
struct ZipLongest {
    sources: Vec<Source>,
    filler: Value,
    has_failed: Cell<bool>,
}

iterator_class!(ZipLongest, ZIP_LONGEST, "zip_longest", ZipLongestMethods);

#[natives("zip_longest")]
impl ZipLongestMethods {
    fn __new__(class: &Ref<Class>, iterables: &[Value], fillvalue: Option<Value>) -> PyResult<Ref<ZipLongest>> {
        let sources = iterables.iter().map(Source::of).collect::<PyResult<_>>()?;
        class.instantiate(ZipLongest { sources, filler: fillvalue.unwrap_or_default(), has_failed: Cell::new(false) })
    }
}

impl NativeIterator for ZipLongest {
    fn next(&self) -> PyResult<Option<Value>> {
        if self.has_failed.get() {
            return Ok(None);
        }
        let (mut row, mut has_item) = (Vec::with_capacity(self.sources.len()), false);
        for source in &self.sources {
            let item = source.next().inspect_err(|_| self.has_failed.set(true))?;
            has_item |= item.is_some();
            row.push(item.unwrap_or_else(|| self.filler.clone()));
        }
        Ok(has_item.then(|| Tuple::new(row).into()))
    }
}
