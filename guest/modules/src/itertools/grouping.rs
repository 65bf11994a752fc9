//! The iterators that gather neighbouring items.

use std::cell::{Cell, RefCell};

use fuelbox_runtime::prelude::*;

use super::Source;

#[derive(Trace)]
struct Batched {
    source: Value,
    is_done: Cell<bool>,
    size: i64,
    is_strict: bool,
}

iterator_class!(Batched, BATCHED, "batched", BatchedMethods);

#[natives("batched")]
impl BatchedMethods {
    fn __new__(
        class: &Ref<Class>,
        #[named] iterable: &Value,
        n: i64,
        #[keyword]
        #[default(false)]
        strict: bool,
    ) -> PyResult<Ref<Batched>> {
        if n < 1 {
            bail!(ValueError, "n must be at least one");
        }
        let source = iterable.get_iter()?;
        class.instantiate(Batched { source, is_done: Cell::new(false), size: n, is_strict: strict })
    }
}

impl NativeIterator for Batched {
    fn next(&self) -> PyResult<Option<Value>> {
        if self.is_done.replace(true) {
            return Ok(None);
        }
        let mut batch = Vec::with_capacity(self.size.min(64) as usize);
        while (batch.len() as i64) < self.size
            && let Some(item) = self.source.next_item()?
        {
            batch.push(item);
        }
        if batch.is_empty() {
            return Ok(None);
        } else if self.is_strict && (batch.len() as i64) < self.size {
            bail!(ValueError, "batched(): incomplete batch");
        }
        self.is_done.set(false);
        Ok(Some(Tuple::new(batch).into()))
    }
}

#[derive(Trace)]
struct Pairwise {
    source: Source,
    previous: RefCell<Option<Value>>,
}

iterator_class!(Pairwise, PAIRWISE, "pairwise", PairwiseMethods);

#[natives("pairwise")]
impl PairwiseMethods {
    fn __new__(class: &Ref<Class>, iterable: &Value) -> PyResult<Ref<Pairwise>> {
        class.instantiate(Pairwise { source: Source::of(iterable)?, previous: RefCell::default() })
    }
}

impl NativeIterator for Pairwise {
    fn next(&self) -> PyResult<Option<Value>> {
        let pull = || self.source.next().inspect_err(|_| self.source.close());
        let previous = self.previous.take().map_or_else(pull, |previous| Ok(Some(previous)))?;
        let (Some(previous), Some(item)) = (previous, pull()?) else { return Ok(None) };
        self.previous.replace(Some(item.clone()));
        Ok(Some(tuple![previous, item]))
    }
}

/// The source that `groupby` and its groups all read from.
#[derive(Trace)]
struct KeyedSource {
    iterator: Value,
    key_function: Option<Value>,
    /// The key and item that were read and not yet handed out.
    pending: RefCell<Option<(Value, Value)>>,
    /// Counts the groups, since only the latest may read.
    group_number: Cell<u64>,
}

payload!(KeyedSource, KEYED_SOURCE);

static KEYED_SOURCE: ClassDef = ClassDef::new::<KeyedSource>("itertools._keyed_source");

impl KeyedSource {
    fn peek_key(&self) -> PyResult<Option<Value>> {
        if let Some((key, _)) = &*self.pending.borrow() {
            return Ok(Some(key.clone()));
        }
        let Some(item) = self.iterator.next_item()? else { return Ok(None) };
        let key = self.key_function.as_ref().map_or_else(|| Ok(item.clone()), |function| function.call1(&item))?;
        self.pending.replace(Some((key.clone(), item)));
        Ok(Some(key))
    }
}

#[derive(Trace)]
struct GroupBy {
    source: Ref<KeyedSource>,
    latest_key: RefCell<Option<Value>>,
}

iterator_class!(GroupBy, GROUP_BY, "groupby", GroupByMethods);

#[natives("groupby")]
impl GroupByMethods {
    fn __new__(class: &Ref<Class>, #[named] iterable: &Value, key: Option<Value>) -> PyResult<Ref<GroupBy>> {
        let source = Ref::new(KeyedSource {
            iterator: iterable.get_iter()?,
            key_function: key,
            pending: RefCell::default(),
            group_number: Cell::new(0),
        });
        class.instantiate(GroupBy { source, latest_key: RefCell::default() })
    }
}

impl NativeIterator for GroupBy {
    fn next(&self) -> PyResult<Option<Value>> {
        let number = self.source.group_number.get() + 1;
        self.source.group_number.set(number);
        let latest = self.latest_key.borrow().clone();
        while let Some(key) = self.source.peek_key()? {
            if let Some(latest) = &latest
                && ops::same_or_equal(latest, &key)?
            {
                self.source.pending.take();
                continue;
            }
            self.latest_key.replace(Some(key.clone()));
            return Ok(Some(tuple![key.clone(), Ref::new(Group { source: self.source.clone(), key, number })]));
        }
        Ok(None)
    }
}

#[derive(Trace)]
struct Group {
    source: Ref<KeyedSource>,
    key: Value,
    number: u64,
}

payload!(Group, GROUP);

static GROUP: ClassDef = ClassDef::iterator::<Group>("itertools._grouper");

impl NativeIterator for Group {
    fn next(&self) -> PyResult<Option<Value>> {
        if self.number == self.source.group_number.get()
            && let Some(key) = self.source.peek_key()?
            && ops::same_or_equal(&self.key, &key)?
        {
            return Ok(self.source.pending.take().map(|(_, item)| item));
        }
        Ok(None)
    }
}
