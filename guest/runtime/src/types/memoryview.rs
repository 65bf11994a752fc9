//! `memoryview`, in one dimension and with items of one byte.

use std::cell::{self, Cell};

use super::bytearray::ByteArray;
use super::bytes::{self, Buffer, Bytes, hex};
use super::slice::{Indices, Slice};
use super::str::index_of;
use crate::prelude::*;

/// The flags that `memoryview` passes to `__buffer__`.
const FULL_READ_ONLY: i64 = 284;

#[derive(Trace)]
pub struct MemoryView {
    /// A `bytes` or a `bytearray`.
    source: Value,
    #[untraced]
    indices: Indices,
    is_writable: bool,
    is_released: Cell<bool>,
}

payload!(MemoryView, MEMORYVIEW);

pub static MEMORYVIEW: ClassDef = ClassDef::new::<MemoryView>("memoryview").methods(&[ViewMethods::TABLE]);

impl MemoryView {
    pub fn of(source: &Value) -> PyResult<Ref<Self>> {
        if let Some(view) = source.downcast::<Self>() {
            return Ok(view.live()?.derive(view.indices, view.is_writable));
        }
        let Some(count) = Buffer::of_string(source).map(|bytes| bytes.len()) else {
            return Self::exported_by(source, FULL_READ_ONLY)?.ok_or_else(|| {
                error!(TypeError, "memoryview: a bytes-like object is required, not '{}'", source.type_name())
            });
        };
        let indices = Indices { start: 0, stop: count as i64, step: 1, count };
        let is_writable = source.downcast::<ByteArray>().is_some();
        Ok(Ref::new(Self { source: source.clone(), indices, is_writable, is_released: Cell::new(false) }))
    }

    /// What the value's `__buffer__` returns, if it has one.
    pub fn exported_by(value: &Value, flags: i64) -> PyResult<Option<Ref<Self>>> {
        let Some(view) = value.call_special(name!("__buffer__"), &[Value::int(flags)])? else { return Ok(None) };
        view.downcast().cloned().map(Some).ok_or_else(|| error!(TypeError, "__buffer__ returned non-memoryview object"))
    }

    fn derive(&self, indices: Indices, is_writable: bool) -> Ref<Self> {
        Ref::new(Self { source: self.source.clone(), indices, is_writable, is_released: Cell::new(false) })
    }

    fn live(&self) -> PyResult<&Self> {
        if self.is_released.get() {
            bail!(ValueError, "operation forbidden on released memoryview object");
        }
        Ok(self)
    }

    /// The whole source, which still has every position of the view.
    fn whole(&self) -> PyResult<Buffer<'_>> {
        let whole = Buffer::of(&self.live()?.source)?;
        let mut positions = self.indices.positions();
        if positions.next().max(positions.next_back()).is_some_and(|last| last >= whole.len()) {
            bail!(BufferError, "the bytearray was shortened while a memoryview of it was in use");
        }
        Ok(whole)
    }

    pub(super) fn contents(&self) -> PyResult<Buffer<'_>> {
        Ok(match (self.whole()?, self.indices.range().filter(|range| !range.is_empty())) {
            (Buffer::Fixed(whole), Some(range)) => Buffer::Fixed(&whole[range]),
            (Buffer::Borrowed(whole), Some(range)) => Buffer::Borrowed(cell::Ref::map(whole, |whole| &whole[range])),
            (whole, _) => Buffer::Copied(self.indices.positions().map(|at| whole[at]).collect()),
        })
    }

    /// The positions in the source that a subscript picks.
    fn pick(&self, key: &Value) -> PyResult<Indices> {
        let picked = if let Some(slice) = key.exact::<Slice>() {
            slice.indices(|| self.indices.count)?
        } else if key.has_index() {
            let Some(at) = ops::wrap_index(index_of(key, Exc::IndexError)?, self.indices.count) else {
                bail!(IndexError, "index out of bounds on dimension 1");
            };
            Indices { start: at as i64, stop: 0, step: 1, count: 1 }
        } else {
            bail!(TypeError, "memoryview: invalid slice key");
        };
        let start = if picked.count > 0 { self.indices.start + picked.start * self.indices.step } else { 0 };
        let step = if picked.count > 1 { picked.step * self.indices.step } else { 1 };
        Ok(Indices { start, stop: start + step * picked.count as i64, step, count: picked.count })
    }
}

#[natives("memoryview")]
impl ViewMethods {
    fn __new__(_class: &Value, #[named] object: &Value) -> PyResult<Ref<MemoryView>> {
        MemoryView::of(object)
    }

    fn __len__(this: &Ref<MemoryView>) -> PyResult<usize> {
        Ok(this.live()?.indices.count)
    }

    fn __getitem__(this: &Ref<MemoryView>, key: &Value) -> PyResult {
        let picked = this.live()?.pick(key)?;
        if key.exact::<Slice>().is_some() {
            return Ok(this.derive(picked, this.is_writable).into());
        }
        Ok(this.whole()?[picked.start as usize].into_value())
    }

    fn __setitem__(this: &Ref<MemoryView>, key: &Value, value: &Value) -> PyResult<()> {
        let Some(array) = this.live()?.source.downcast::<ByteArray>().filter(|_| this.is_writable) else {
            bail!(TypeError, "cannot modify read-only memory");
        };
        let picked = this.pick(key)?;
        let new = if key.exact::<Slice>().is_some() {
            Buffer::of(value)?.to_vec()
        } else if value.has_index() {
            let byte = u8::try_from(value.to_clamped_i64()?);
            vec![byte.map_err(|_| error!(ValueError, "memoryview: invalid value for format 'B'"))?]
        } else {
            bail!(TypeError, "memoryview: invalid type for format 'B'");
        };
        if new.len() != picked.count {
            bail!(ValueError, "memoryview assignment: lvalue and rvalue have different structures");
        }
        drop(this.whole()?);
        let mut bytes = array.edit()?;
        picked.positions().zip(new).for_each(|(at, byte)| bytes[at] = byte);
        Ok(())
    }

    fn __eq__(this: &Ref<MemoryView>, other: &Value) -> PyResult {
        if this.is_released.get() || other.downcast::<MemoryView>().is_some_and(|other| other.is_released.get()) {
            return Ok(Value::bool(this.as_value().is(other)));
        }
        let Some(other) = Buffer::try_of(other)? else { return Ok(Value::NOT_IMPLEMENTED) };
        Ok(Value::bool(*this.contents()? == *other))
    }

    fn __hash__(this: &Ref<MemoryView>) -> PyResult<u32> {
        if this.is_writable {
            bail!(ValueError, "cannot hash writable memoryview object");
        }
        Ok(bytes::hash(&this.contents()?))
    }

    fn __repr__(this: &Ref<MemoryView>) -> String {
        format!("<{}memory at {:#x}>", if this.is_released.get() { "released " } else { "" }, this.as_value().bits())
    }

    fn __enter__(this: &Ref<MemoryView>) -> PyResult {
        this.live().map(|_| this.to_value())
    }

    fn __exit__(this: &Ref<MemoryView>, _exception: &[Value]) {
        Self::release(this);
    }

    fn __buffer__(this: &Ref<MemoryView>, _flags: i64) -> PyResult<Ref<MemoryView>> {
        MemoryView::of(this.as_value())
    }

    fn release(this: &Ref<MemoryView>) {
        this.is_released.set(true);
    }

    fn tobytes(this: &Ref<MemoryView>, #[named] _order: Option<&str>) -> PyResult<Ref<Bytes>> {
        Ok(Bytes::new(&*this.contents()?))
    }

    fn tolist(this: &Ref<MemoryView>) -> PyResult<Vec<Value>> {
        Ok(this.contents()?.iter().map(|byte| byte.into_value()).collect())
    }

    fn hex(this: &Ref<MemoryView>, #[named] sep: Maybe<&Value>, #[default(1)] bytes_per_sep: i64) -> PyResult<String> {
        hex::encode(&this.contents()?, sep.0, bytes_per_sep)
    }

    fn toreadonly(this: &Ref<MemoryView>) -> PyResult<Ref<MemoryView>> {
        Ok(this.live()?.derive(this.indices, false))
    }

    fn cast(this: &Ref<MemoryView>, #[named] format: &str, shape: Option<&Value>) -> PyResult<Ref<MemoryView>> {
        if format != "B" || shape.is_some() {
            bail!(NotImplementedError, "only one-dimensional memoryviews of format 'B' are available here; use struct");
        }
        MemoryView::of(this.as_value())
    }

    #[getter]
    fn obj(this: &Ref<MemoryView>) -> PyResult {
        Ok(this.live()?.source.clone())
    }

    #[getter]
    fn nbytes(this: &Ref<MemoryView>) -> PyResult<usize> {
        Self::__len__(this)
    }

    #[getter]
    fn readonly(this: &Ref<MemoryView>) -> PyResult<bool> {
        Ok(!this.live()?.is_writable)
    }

    #[getter]
    fn format(this: &Ref<MemoryView>) -> PyResult<char> {
        this.live().map(|_| 'B')
    }

    #[getter]
    fn itemsize(this: &Ref<MemoryView>) -> PyResult<i64> {
        this.live().map(|_| 1)
    }

    #[getter]
    fn ndim(this: &Ref<MemoryView>) -> PyResult<i64> {
        this.live().map(|_| 1)
    }

    #[getter]
    fn shape(this: &Ref<MemoryView>) -> PyResult {
        Ok(tuple![this.live()?.indices.count])
    }

    #[getter]
    fn strides(this: &Ref<MemoryView>) -> PyResult {
        Ok(tuple![this.live()?.indices.step])
    }

    #[getter]
    fn contiguous(this: &Ref<MemoryView>) -> PyResult<bool> {
        Ok(this.live()?.indices.step == 1)
    }

    #[getter]
    fn c_contiguous(this: &Ref<MemoryView>) -> PyResult<bool> {
        Self::contiguous(this)
    }
}
