//! `operator`.

mod getters;

use fuelbox_runtime::error::ignoring;
use fuelbox_runtime::ops::{BinaryOp, UnaryOp};
use fuelbox_runtime::prelude::*;

pub static MODULE: ModuleDef = ModuleDef::new("operator")
    .functions(&[Operators::TABLE, Functions::TABLE])
    .classes(&[&getters::ITEM_GETTER, &getters::ATTRIBUTE_GETTER, &getters::METHOD_CALLER])
    .setup(add_special_names);

const WITHOUT_SPECIAL_NAME: [&str; 6] = ["truth", "is_", "is_not", "countOf", "indexOf", "length_hint"];

/// `add` is also `__add__`, and so on.
fn add_special_names(module: &Ref<Module>) -> PyResult<()> {
    let names = Operators::TABLE.iter().chain(Functions::TABLE).map(|native| native.name);
    for name in names.filter(|name| !WITHOUT_SPECIAL_NAME.contains(name)) {
        module.define(&["__", name.trim_end_matches('_'), "__"].concat(), module.globals.get_name(Name::new(name)));
    }
    Ok(())
}

macro_rules! operators {
    (
        binary: $($binary:ident $in_place:ident $binary_op:ident),*;
        unary: $($unary:ident $unary_op:ident),*;
        comparisons: $($compare:ident $comparison:ident),*;
    ) => {
        #[natives]
        impl Operators {
            $(fn $binary(a: &Value, b: &Value) -> PyResult { ops::binary(BinaryOp::$binary_op, a, b) })*
            $(fn $in_place(a: &Value, b: &Value) -> PyResult { ops::in_place(BinaryOp::$binary_op, a, b) })*
            $(fn $unary(a: &Value) -> PyResult { ops::unary(UnaryOp::$unary_op, a) })*
            $(fn $compare(a: &Value, b: &Value) -> PyResult { ops::compare(Comparison::$comparison, a, b) })*
        }
    };
}

operators! {
    binary: add iadd Add, sub isub Sub, mul imul Mul, truediv itruediv TrueDiv, floordiv ifloordiv FloorDiv,
        r#mod imod Mod, pow ipow Pow, matmul imatmul MatMul, and_ iand And, or_ ior Or, xor ixor Xor,
        lshift ilshift Shl, rshift irshift Shr;
    unary: neg Negative, pos Positive, inv Invert, invert Invert, abs Abs;
    comparisons: lt Lt, le Le, eq Eq, ne Ne, gt Gt, ge Ge;
}

fn check_sequence(value: &Value) -> PyResult<()> {
    if value.class().lookup(name!("__getitem__")).is_none() || value.downcast::<Dict>().is_some() {
        bail!(TypeError, "'{}' object can't be concatenated", value.type_name());
    }
    Ok(())
}

fn search(items: &Value) -> PyResult<ops::Iter> {
    if !items.is_iterable() {
        bail!(TypeError, "argument of type '{}' is not iterable", items.type_name());
    }
    items.iterate()
}

#[natives]
impl Functions {
    fn truth(a: bool) -> bool {
        a
    }

    fn not_(a: bool) -> bool {
        !a
    }

    fn is_(a: &Value, b: &Value) -> bool {
        a.is(b)
    }

    fn is_not(a: &Value, b: &Value) -> bool {
        !a.is(b)
    }

    fn index(a: &Value) -> PyResult {
        a.to_index()
    }

    fn concat(a: &Value, b: &Value) -> PyResult {
        check_sequence(a)?;
        ops::binary(BinaryOp::Add, a, b)
    }

    fn iconcat(a: &Value, b: &Value) -> PyResult {
        check_sequence(a)?;
        ops::in_place(BinaryOp::Add, a, b)
    }

    fn contains(a: &Value, b: &Value) -> PyResult<bool> {
        a.contains(b)
    }

    fn countOf(a: &Value, b: &Value) -> PyResult<i64> {
        search(a)?.try_fold(0, |count, item| Ok(count + i64::from(ops::same_or_equal(&item?, b)?)))
    }

    fn indexOf(a: &Value, b: &Value) -> PyResult<i64> {
        for (index, item) in (0..).zip(search(a)?) {
            if ops::same_or_equal(&item?, b)? {
                return Ok(index);
            }
        }
        bail!(ValueError, "sequence.index(x): x not in sequence")
    }

    fn getitem(a: &Value, b: &Value) -> PyResult {
        a.get_item(b)
    }

    fn setitem(a: &Value, b: &Value, c: Value) -> PyResult<()> {
        a.set_item(b, c)
    }

    fn delitem(a: &Value, b: &Value) -> PyResult<()> {
        a.del_item(b)
    }

    fn length_hint(object: &Value, #[default(0)] default: i64) -> PyResult<i64> {
        if let Some(len) = ignoring(Exc::TypeError, object.len())? {
            return Ok(len);
        }
        let hint = ignoring(Exc::TypeError, object.call_special(name!("__length_hint__"), &[]))?.flatten();
        let Some(hint) = hint.filter(|hint| !hint.is_not_implemented()) else { return Ok(default) };
        if !hint.is_int() {
            bail!(TypeError, "__length_hint__ must be an integer, not {}", hint.type_name());
        }
        match hint.to_i64()? {
            ..0 => bail!(ValueError, "__length_hint__() should return >= 0"),
            hint => Ok(hint),
        }
    }

    fn call(function: &Value, args: Args) -> PyResult {
        let _nested = limits::nest(" while calling a Python object")?;
        function.call_with(args)
    }
}
