//! Arithmetic across the number types.

use crate::ops::BinaryOp;
use crate::prelude::*;

/// `a op b` without a method lookup, if both are exactly `int`, `bool` or `float`.
pub fn exact_binary(_op: BinaryOp, _a: &Value, _b: &Value) -> PyResult<Option<Value>> {
    Ok(None)
}
