//! Truth, equality and ordering.

use std::cmp::Ordering;

use crate::Kind;
use crate::prelude::*;

impl Value {
    /// Python's `bool(self)`.
    #[inline]
    pub fn is_true(&self) -> PyResult<bool> {
        self.quick_truth().map_or_else(|| self.truth(), Ok)
    }

    #[inline(always)]
    pub(crate) fn quick_truth(&self) -> Option<bool> {
        self.as_bool().or_else(|| Some(self.as_small_int()? != 0)).or_else(|| self.is_none().then_some(false))
    }

    fn truth(&self) -> PyResult<bool> {
        if let Some(len) = self.quick_len() {
            return Ok(len != 0);
        }
        match self.call_special(name!("__bool__"), &[])? {
            Some(result) => result
                .as_bool()
                .ok_or_else(|| error!(TypeError, "__bool__ should return bool, returned {}", result.type_name())),
            None => Ok(self.class().lookup(name!("__len__")).is_none() || self.len()? != 0),
        }
    }
}

/// Whether an ordering satisfies a comparison. No ordering, as with NaN, satisfies only `!=`.
#[inline]
pub fn satisfies(comparison: Comparison, ordering: Option<Ordering>) -> bool {
    let Some(ordering) = ordering else { return comparison == Comparison::Ne };
    match comparison {
        Comparison::Lt => ordering.is_lt(),
        Comparison::Le => ordering.is_le(),
        Comparison::Eq => ordering.is_eq(),
        Comparison::Ne => ordering.is_ne(),
        Comparison::Gt => ordering.is_gt(),
        Comparison::Ge => ordering.is_ge(),
    }
}

/// `a is b or a == b`, where that needs no Python code.
#[inline]
pub fn quick_equals(a: &Value, b: &Value) -> Option<bool> {
    if a.is(b) {
        return Some(true);
    }
    match (a.exact::<Str>(), b.exact::<Str>()) {
        (Some(a), Some(b)) => Some(a.equals(b)),
        _ => quick_equals_other(a, b),
    }
}

fn quick_equals_other(a: &Value, b: &Value) -> Option<bool> {
    if let (Some(a), Some(b)) = (a.exact::<Tuple>(), b.exact::<Tuple>()) {
        for (a, b) in a.iter().zip(b.iter()) {
            if !a.is(b) && (Value::small_ints(a, b).is_some() || !scalars_equal(a, b)?) {
                return Some(false);
            }
        }
        return Some(a.len() == b.len());
    }
    scalars_equal(a, b)
}

#[inline]
fn scalars_equal(a: &Value, b: &Value) -> Option<bool> {
    if let Some((a, b)) = Value::small_ints(a, b) {
        return Some(a == b);
    }
    let is_not_number = |value: &Value| value.is_none() || value.kind() == Some(Kind::Str);
    match (a.exact::<Str>(), b.exact::<Str>()) {
        (Some(a), Some(b)) => Some(a.equals(b)),
        _ if is_not_number(a) && (is_not_number(b) || !b.is_object()) => Some(a.is(b)),
        _ if is_not_number(b) && !a.is_object() => Some(false),
        _ => Some(a.as_small_float()? == b.as_small_float()?),
    }
}

#[inline]
fn quick_compare(comparison: Comparison, a: &Value, b: &Value) -> Option<bool> {
    if matches!(comparison, Comparison::Eq | Comparison::Ne)
        && let Some(equal) = scalars_equal(a, b)
    {
        return Some(equal == (comparison == Comparison::Eq));
    }
    let ordering = if let Some((a, b)) = Value::small_ints(a, b) {
        Some(a.cmp(&b))
    } else if let (Some(a), Some(b)) = (a.exact::<Str>(), b.exact::<Str>()) {
        Some(fuelbox_text::methods::order(a, b))
    } else if let (Some(a), Some(b)) = (a.exact::<Tuple>(), b.exact::<Tuple>()) {
        Some(quick_tuple_order(a, b)?)
    } else {
        a.as_exact_double()?.partial_cmp(&b.as_exact_double()?)
    };
    Some(satisfies(comparison, ordering))
}

/// The order of two plain tuples, if the items that decide it are unboxed numbers or strings.
#[inline]
pub fn quick_tuple_order(left: &[Value], right: &[Value]) -> Option<Ordering> {
    for (a, b) in left.iter().zip(right) {
        let ordering = if let Some((a, b)) = Value::small_ints(a, b) {
            a.cmp(&b)
        } else if a.is(b) {
            Ordering::Equal
        } else if let (Some(a), Some(b)) = (a.exact::<Str>(), b.exact::<Str>()) {
            fuelbox_text::methods::order(a, b)
        } else {
            a.as_exact_double()?.partial_cmp(&b.as_exact_double()?)?
        };
        if ordering.is_ne() {
            return Some(ordering);
        }
    }
    Some(left.len().cmp(&right.len()))
}

/// The truth of `a op b`.
pub fn holds(comparison: Comparison, a: &Value, b: &Value) -> PyResult<bool> {
    match quick_compare(comparison, a, b) {
        Some(result) => Ok(result),
        None => rich_compare(comparison, a, b)?.is_true(),
    }
}

/// The truth of `a == b`.
#[inline(never)]
pub fn equals(a: &Value, b: &Value) -> PyResult<bool> {
    let quick = match (a.exact::<Str>(), b.exact::<Str>()) {
        (Some(a), Some(b)) => Some(a.equals(b)),
        _ => quick_equals_other(a, b),
    };
    quick.map_or_else(|| holds(Comparison::Eq, a, b), Ok)
}

/// Equality as containers use it, where an object always equals itself.
#[inline]
pub fn same_or_equal(a: &Value, b: &Value) -> PyResult<bool> {
    match quick_equals(a, b) {
        Some(equal) => Ok(equal),
        None => holds(Comparison::Eq, a, b),
    }
}

/// `a op b`, which need not be a `bool`.
pub fn compare(comparison: Comparison, a: &Value, b: &Value) -> PyResult {
    match quick_compare(comparison, a, b) {
        Some(result) => Ok(Value::bool(result)),
        None => rich_compare(comparison, a, b),
    }
}

/// Compares item by item. Each function gives the item at an index, so a list may change meanwhile.
#[inline]
pub fn compare_sequences<A: std::borrow::Borrow<Value>>(
    comparison: Comparison,
    left: impl Fn(usize) -> Option<A>,
    right: impl Fn(usize) -> Option<A>,
) -> PyResult {
    let _nested = limits::nest(" in comparison")?;
    let mut index = 0;
    loop {
        match (left(index), right(index)) {
            (Some(a), Some(b)) if same_or_equal(a.borrow(), b.borrow())? => index += 1,
            (Some(a), Some(b)) => {
                return match comparison {
                    Comparison::Eq | Comparison::Ne => Ok(Value::bool(comparison == Comparison::Ne)),
                    _ => compare(comparison, a.borrow(), b.borrow()),
                };
            }
            (a, b) => return Ok(Value::bool(satisfies(comparison, Some(a.is_some().cmp(&b.is_some()))))),
        }
    }
}

/// The method, its reflection and the symbol.
fn methods(comparison: Comparison) -> (Name, Name, &'static str) {
    match comparison {
        Comparison::Lt => (name!("__lt__"), name!("__gt__"), "<"),
        Comparison::Le => (name!("__le__"), name!("__ge__"), "<="),
        Comparison::Eq => (name!("__eq__"), name!("__eq__"), "=="),
        Comparison::Ne => (name!("__ne__"), name!("__ne__"), "!="),
        Comparison::Gt => (name!("__gt__"), name!("__lt__"), ">"),
        Comparison::Ge => (name!("__ge__"), name!("__le__"), ">="),
    }
}

#[inline(never)]
fn rich_compare(comparison: Comparison, a: &Value, b: &Value) -> PyResult {
    if let (Some(a), Some(b)) = (a.exact::<Tuple>(), b.exact::<Tuple>()) {
        return compare_sequences(comparison, |index| a.get(index), |index| b.get(index));
    }
    let _nested = limits::nest(" in comparison")?;
    let (method, reflected, symbol) = methods(comparison);
    let mut attempts = [(a, method, b), (b, reflected, a)];
    if !std::ptr::eq(a.class(), b.class()) && b.is_instance(a.class()) {
        attempts.reverse();
    }
    for (receiver, method, other) in attempts {
        match receiver.call_special(method, std::slice::from_ref(other))? {
            Some(result) if !result.is_not_implemented() => return Ok(result),
            _ => {}
        }
    }
    match comparison {
        Comparison::Eq => Ok(Value::bool(a.is(b))),
        Comparison::Ne => Ok(Value::bool(!a.is(b))),
        _ => bail!(
            TypeError,
            "'{symbol}' not supported between instances of '{}' and '{}'",
            a.type_name(),
            b.type_name()
        ),
    }
}

/// Declares a table with the six comparison methods, from `fn(Comparison, &Ref<T>, &Value) -> PyResult`.
#[macro_export]
macro_rules! comparisons {
    ($table:ident, $owner:tt, $this:ty, $compare:path) => {
        $crate::comparisons!(@each $table, $owner, $this, $compare:
            __lt__ Lt, __le__ Le, __eq__ Eq, __ne__ Ne, __gt__ Gt, __ge__ Ge);
    };
    (@each $table:ident, $owner:tt, $this:ty, $compare:path: $($method:ident $comparison:ident),*) => {
        #[$crate::natives($owner)]
        impl $table {
            $(fn $method(this: $this, other: &$crate::Value) -> $crate::PyResult {
                $compare($crate::Comparison::$comparison, this, other)
            })*
        }
    };
}
