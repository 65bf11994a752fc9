//! Unary, binary and augmented operators.

use crate::prelude::*;

macro_rules! binary_ops {
    ($($op:ident $method:literal $symbol:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BinaryOp { $($op),* }

        impl BinaryOp {
            fn method(self) -> Name {
                match self { $(Self::$op => name!(concat!("__", $method, "__"))),* }
            }

            fn reflected(self) -> Name {
                match self { $(Self::$op => name!(concat!("__r", $method, "__"))),* }
            }

            fn augmented(self) -> Name {
                match self { $(Self::$op => name!(concat!("__i", $method, "__"))),* }
            }

            fn symbol(self) -> &'static str {
                match self { $(Self::$op => $symbol),* }
            }
        }
    };
}

binary_ops! {
    Add "add" "+",
    Sub "sub" "-",
    Mul "mul" "*",
    TrueDiv "truediv" "/",
    FloorDiv "floordiv" "//",
    Mod "mod" "%",
    DivMod "divmod" "divmod()",
    Pow "pow" "**",
    MatMul "matmul" "@",
    And "and" "&",
    Or "or" "|",
    Xor "xor" "^",
    Shl "lshift" "<<",
    Shr "rshift" ">>",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negative,
    Positive,
    Invert,
    Abs,
}

pub fn unary(op: UnaryOp, operand: &Value) -> PyResult {
    if let Some(number) = operand.as_small_int() {
        return Ok(Value::int(match op {
            UnaryOp::Negative => -number,
            UnaryOp::Positive => number,
            UnaryOp::Invert => !number,
            UnaryOp::Abs => number.abs(),
        }));
    }
    match (op, operand.as_small_float()) {
        (UnaryOp::Negative, Some(number)) => return Ok(Value::float(-number)),
        (UnaryOp::Abs, Some(number)) => return Ok(Value::float(number.abs())),
        _ => {}
    }
    let (method, symbol) = match op {
        UnaryOp::Negative => (name!("__neg__"), "unary -"),
        UnaryOp::Positive => (name!("__pos__"), "unary +"),
        UnaryOp::Invert => (name!("__invert__"), "unary ~"),
        UnaryOp::Abs => (name!("__abs__"), "abs()"),
    };
    let result = operand.call_special(method, &[])?;
    result.ok_or_else(|| error!(TypeError, "bad operand type for {symbol}: '{}'", operand.type_name()))
}

/// `a op b`.
pub fn binary(op: BinaryOp, a: &Value, b: &Value) -> PyResult {
    if let Some(result) = quick(op, a, b)? {
        return Ok(result);
    }
    dispatch(op, a, b)?.ok_or_else(|| unsupported(op, false, a, b))
}

/// `a op= b`.
pub fn in_place(op: BinaryOp, a: &Value, b: &Value) -> PyResult {
    if let Some(result) = quick(op, a, b)? {
        return Ok(result);
    }
    if right_goes_first(op, a, b)
        && let Some(result) = attempt(b.class().lookup(op.reflected()), b, a)?
    {
        return Ok(result);
    }
    if let Some(result) = attempt(a.class().lookup(op.augmented()), a, b)? {
        return Ok(result);
    }
    dispatch(op, a, b)?.ok_or_else(|| unsupported(op, true, a, b))
}

#[inline]
fn quick(op: BinaryOp, a: &Value, b: &Value) -> PyResult<Option<Value>> {
    match (op, a.exact::<Str>(), b.exact::<Str>()) {
        (BinaryOp::Add, Some(a), Some(b)) => Ok(Some(a.plus(b).into())),
        _ => crate::types::numeric::exact_binary(op, a, b),
    }
}

fn attempt(method: Option<Value>, receiver: &Value, other: &Value) -> PyResult<Option<Value>> {
    let Some(method) = method else { return Ok(None) };
    let result = method.call_as_method(receiver, Args::new(std::slice::from_ref(other)))?;
    Ok((!result.is_not_implemented()).then_some(result))
}

fn dispatch(op: BinaryOp, a: &Value, b: &Value) -> PyResult<Option<Value>> {
    let (left, right) = (a.class(), b.class());
    let mut reflected = if std::ptr::eq(left, right) { None } else { right.lookup(op.reflected()) };
    let is_override = |method: &mut Value| {
        (right.is_subclass(left) && left.lookup(op.reflected()).is_none_or(|inherited| !inherited.is(method)))
            || right_goes_first(op, a, b)
    };
    if let Some(result) = attempt(reflected.take_if(is_override), b, a)? {
        return Ok(Some(result));
    }
    match attempt(left.lookup(op.method()), a, b)? {
        None => attempt(reflected, b, a),
        result => Ok(result),
    }
}

/// A builtin sequence is concatenated or repeated only once the other operand's class has declined.
#[inline]
fn right_goes_first(op: BinaryOp, a: &Value, b: &Value) -> bool {
    !b.class().is_builtin()
        && a.is_object()
        && a.class().is_builtin()
        && matches!(op, BinaryOp::Add | BinaryOp::Mul)
        && sequence_name(a).is_some()
}

/// The builtin sequence type that a value is an instance of.
fn sequence_name(value: &Value) -> Option<Name> {
    let name = value.class().mro().find(|class| class.is_builtin())?.name();
    matches!(name.as_str(), "str" | "list" | "tuple" | "bytes" | "bytearray" | "deque").then_some(name)
}

#[cold]
fn unsupported(op: BinaryOp, in_place: bool, a: &Value, b: &Value) -> Raised {
    let (left, right) = (a.type_name(), b.type_name());
    match (op, sequence_name(a), sequence_name(b)) {
        (BinaryOp::Add, Some(name), _) if name.starts_with("byte") => {
            error!(TypeError, "can't concat {right} to {left}")
        }
        (BinaryOp::Add, Some(name), _) => error!(TypeError, "can only concatenate {name} (not \"{right}\") to {name}"),
        (BinaryOp::Mul, Some(_), _) => error!(TypeError, "can't multiply sequence by non-int of type '{right}'"),
        (BinaryOp::Mul, _, Some(_)) => error!(TypeError, "can't multiply sequence by non-int of type '{left}'"),
        _ => {
            let suffix = match op {
                _ if in_place => "=",
                BinaryOp::Pow => " or pow()",
                _ => "",
            };
            error!(TypeError, "unsupported operand type(s) for {}{suffix}: '{left}' and '{right}'", op.symbol())
        }
    }
}
