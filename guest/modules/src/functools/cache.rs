//! The wrapper that `lru_cache` and `cache` return.

use std::cell::{Cell, RefCell};

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::method::BoundMethod;

#[derive(Trace)]
struct Entry {
    key: Value,
    result: Value,
    older: usize,
    newer: usize,
}

/// Entries in a ring by last use, so that the one after the newest is the oldest.
#[derive(Default, Trace)]
struct Ring {
    entries: Vec<Entry>,
    newest: usize,
}

impl Ring {
    fn link_as_newest(&mut self, index: usize) {
        let (older, newer) = (self.newest, self.entries[self.newest].newer);
        (self.entries[index].older, self.entries[index].newer) = (older, newer);
        self.entries[older].newer = index;
        self.entries[newer].older = index;
        self.newest = index;
    }

    fn touch(&mut self, index: usize) -> Option<Value> {
        let &Entry { older, newer, .. } = self.entries.get(index)?;
        if index != self.newest {
            self.entries[older].newer = newer;
            self.entries[newer].older = older;
            self.link_as_newest(index);
        }
        Some(self.entries[index].result.clone())
    }

    /// Returns the new entry's index, and the key that it displaced.
    fn insert(&mut self, key: Value, result: Value, capacity: i64) -> (usize, Option<Value>) {
        let index = self.entries.len();
        if (index as i64) < capacity {
            self.entries.push(Entry { key, result, older: index, newer: index });
            self.link_as_newest(index);
            return (index, None);
        }
        self.newest = self.entries[self.newest].newer;
        let entry = &mut self.entries[self.newest];
        entry.result = result;
        (self.newest, Some(std::mem::replace(&mut entry.key, key)))
    }
}

#[derive(Trace)]
struct CachedFunction {
    function: Value,
    capacity: Option<i64>,
    is_typed: bool,
    make_info: Value,
    /// From a key to its index in the ring or, with no capacity, to the result itself.
    table: Ref<Dict>,
    ring: RefCell<Ring>,
    /// Parts the positional arguments from the keyword ones in a key.
    separator: Value,
    hits: Cell<i64>,
    misses: Cell<i64>,
}

payload!(CachedFunction, CACHED_FUNCTION);

pub static CACHED_FUNCTION: ClassDef = ClassDef::new::<CachedFunction>("functools._lru_cache_wrapper")
    .methods(&[CachedFunctionMethods::TABLE])
    .with_attributes();

impl CachedFunction {
    fn key(&self, args: Args<'_>) -> Value {
        if args.names.is_empty() && !self.is_typed {
            return match args.values {
                [only] if only.as_small_int().is_some() || only.exact::<Str>().is_some() => only.clone(),
                all => Tuple::from_slice(all).into(),
            };
        }
        let mut parts = args.values.to_vec();
        parts.push(self.separator.clone());
        parts.extend_from_slice(args.names);
        if self.is_typed {
            parts.extend(args.values.iter().map(|value| value.class().into_value()));
        }
        Tuple::new(parts).into()
    }

    fn recall(&self, key: &Value) -> PyResult<Option<Value>> {
        let found = self.table.get(key)?;
        if self.capacity.is_none() {
            return Ok(found);
        }
        Ok(found.and_then(|index| self.ring.borrow_mut().touch(index.as_small_int()? as usize)))
    }

    fn remember(&self, key: Value, result: Value) -> PyResult<()> {
        let Some(capacity) = self.capacity else { return self.table.set(key, result) };
        // The function may have called itself with the same arguments.
        if self.table.contains(&key)? {
            return Ok(());
        }
        let (index, displaced) = self.ring.borrow_mut().insert(key.clone(), result, capacity);
        if let Some(displaced) = displaced {
            self.table.remove(&displaced)?;
        }
        self.table.set(key, index.into_value())
    }
}

#[natives("_lru_cache_wrapper")]
impl CachedFunctionMethods {
    fn __new__(class: &Ref<Class>, function: Value, maxsize: Option<i64>, typed: bool, make_info: Value) -> PyResult {
        if !function.is_callable() {
            bail!(TypeError, "the first argument must be callable");
        }
        let cached = CachedFunction {
            function,
            capacity: maxsize.map(|size| size.max(0)),
            is_typed: typed,
            make_info,
            table: Dict::new(),
            ring: RefCell::default(),
            separator: fuelbox_runtime::object::OBJECT.get().into_value().call(&[])?,
            hits: Cell::new(0),
            misses: Cell::new(0),
        };
        Ok(class.instantiate(cached)?.into())
    }

    fn __call__(this: &Ref<CachedFunction>, args: Args) -> PyResult {
        let key = (this.capacity != Some(0)).then(|| this.key(args));
        if let Some(key) = &key
            && let Some(result) = this.recall(key)?
        {
            this.hits.update(|hits| hits + 1);
            return Ok(result);
        }
        this.misses.update(|misses| misses + 1);
        let _nested = limits::nest("")?;
        let result = this.function.call_with(args)?;
        if let Some(key) = key {
            this.remember(key, result.clone())?;
        }
        Ok(result)
    }

    fn __get__(this: Value, instance: Value, _owner: Option<&Value>) -> Value {
        if instance.is_none() { this } else { BoundMethod::new(this, instance).into() }
    }

    fn cache_info(this: &Ref<CachedFunction>) -> PyResult {
        let figures = [Some(this.hits.get()), Some(this.misses.get()), this.capacity, Some(this.table.len() as i64)];
        this.make_info.call(&figures.map(IntoValue::into_value))
    }

    fn cache_clear(this: &Ref<CachedFunction>) {
        this.table.clear();
        this.ring.take();
        this.hits.set(0);
        this.misses.set(0);
    }

    fn __copy__(this: Value) -> Value {
        this
    }

    fn __deepcopy__(this: Value, _memo: &Value) -> Value {
        this
    }
}
