//! The storage of `tuple`.

use std::cell::OnceCell;
use std::ops::Deref;
use std::ptr;

use super::{Global, Header, Ref, Trace, Tracer, Value, collector};

/// Up to this many items live in the object's own allocation.
const INLINE: usize = 32;

/// Dereferences to `&[Value]`.
pub struct Tuple {
    items: *mut Value,
    len: u32,
    is_inline: bool,
}

static EMPTY: Global<OnceCell<Ref<Tuple>>> = Global::new(OnceCell::new());

impl Tuple {
    /// From an array, a `Vec`, or any other iterator that knows its length.
    #[inline]
    pub fn new(items: impl IntoIterator<Item = Value, IntoIter: ExactSizeIterator>) -> Ref<Self> {
        let items = items.into_iter();
        let capacity = items.len();
        if capacity == 0 {
            return Self::empty();
        }
        if capacity > INLINE {
            return Ref::new(Self::owning(items.collect()));
        }
        let mut may_cycle = false;
        let tuple = Ref::with_tail(capacity * size_of::<Value>(), |tail| {
            let (start, mut len) = (tail.cast::<Value>(), 0);
            for item in items.take(capacity) {
                may_cycle |= item.header().is_some_and(Header::is_tracked);
                // SAFETY: the tail has room for `capacity` values.
                unsafe { start.add(len as usize).write(item) };
                len += 1;
            }
            Self { items: start, len, is_inline: true }
        });
        if may_cycle {
            // SAFETY: `with_tail` does not track.
            unsafe { collector::track(tuple.as_value().address()) };
        }
        tuple
    }

    pub fn empty() -> Ref<Self> {
        EMPTY.get_or_init(|| Ref::new(Self::owning(Vec::new()))).clone()
    }

    pub fn from_slice(items: &[Value]) -> Ref<Self> {
        Self::new(items.iter().cloned())
    }

    #[inline]
    pub fn pair(first: Value, second: Value) -> Ref<Self> {
        Self::new([first, second])
    }

    /// The payload for an instance of a subclass.
    pub fn owning(items: Vec<Value>) -> Self {
        let len = items.len() as u32;
        Self { items: Box::into_raw(items.into_boxed_slice()).cast(), len, is_inline: false }
    }
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        // SAFETY: the items are initialised, and live as long as this tuple.
        unsafe { std::slice::from_raw_parts(self.items, self.len as usize) }
    }
}

impl Drop for Tuple {
    #[inline]
    fn drop(&mut self) {
        let items = ptr::slice_from_raw_parts_mut(self.items, self.len as usize);
        // SAFETY: the tuple owns its items, and their box unless they are inline.
        unsafe { if self.is_inline { items.drop_in_place() } else { drop(Box::from_raw(items)) } }
    }
}

impl Trace for Tuple {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer<'_>) {
        self.iter().for_each(|item| tracer.visit(item));
    }
}
