//! `bool`.

use super::methods::apply;
use super::{BigInt, INT};
use crate::ops::BinaryOp;
use crate::prelude::*;
use crate::types::numeric::operators;

pub static BOOL: ClassDef =
    ClassDef::new::<BigInt>("bool").base(&INT).methods(&[BoolMethods::TABLE, BoolOperators::TABLE]);

/// As for `int`, except that the bitwise operators keep two truth values a `bool`.
pub fn bool_binary(op: BinaryOp, a: &Value, b: &Value) -> PyResult<Option<Value>> {
    match (op, a.as_bool(), b.as_bool()) {
        (BinaryOp::And, Some(a), Some(b)) => Ok(Some(Value::bool(a & b))),
        (BinaryOp::Or, Some(a), Some(b)) => Ok(Some(Value::bool(a | b))),
        (BinaryOp::Xor, Some(a), Some(b)) => Ok(Some(Value::bool(a ^ b))),
        _ => apply(op, a, b),
    }
}

operators!(BoolOperators, "bool", BOOL, bool_binary: __and__ __rand__ And, __or__ __ror__ Or, __xor__ __rxor__ Xor);

#[natives("bool")]
impl BoolMethods {
    fn __new__(class: &Ref<Class>, #[default(false)] value: bool) -> PyResult<bool> {
        if !class.is(&BOOL) {
            bail!(TypeError, "bool.__new__({0}): {0} is not a subtype of bool", class.name());
        }
        Ok(value)
    }

    fn __repr__(this: bool) -> Name {
        if this { name!("True") } else { name!("False") }
    }
}
