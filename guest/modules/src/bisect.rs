//! `bisect`.

use fuelbox_runtime::prelude::*;

pub static MODULE: ModuleDef = ModuleDef::new("bisect").functions(&[Functions::TABLE]).setup(|module| {
    module.define("bisect", module.globals.get_name(name!("bisect_right")));
    module.define("insort", module.globals.get_name(name!("insort_right")));
    Ok(())
});

/// Which side of equal items to choose.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

fn locate(side: Side, items: &Value, target: &Value, lo: i64, hi: Option<i64>, key: Option<&Value>) -> PyResult<i64> {
    if lo < 0 {
        bail!(ValueError, "lo must be non-negative");
    }
    let (mut low, mut high) = (lo, hi.filter(|&hi| hi != -1).map_or_else(|| items.len(), Ok)?);
    let list = items.exact::<List>();
    while low < high {
        let middle = low.midpoint(high);
        let item = match list.and_then(|list| list.get(usize::try_from(middle).ok()?)) {
            Some(item) => item,
            None => items.get_item(&Value::int(middle))?,
        };
        let item = if let Some(key) = key { key.call1(&item)? } else { item };
        let is_further = match side {
            Side::Left => ops::holds(Comparison::Lt, &item, target)?,
            Side::Right => !ops::holds(Comparison::Lt, target, &item)?,
        };
        if is_further { low = middle + 1 } else { high = middle }
    }
    Ok(low)
}

fn insert(side: Side, items: &Value, item: Value, lo: i64, hi: Option<i64>, key: Option<&Value>) -> PyResult<()> {
    let target = key.map_or_else(|| Ok(item.clone()), |key| key.call1(&item))?;
    let index = locate(side, items, &target, lo, hi, key)?;
    items.call_method(name!("insert"), &[Value::int(index), item]).map(drop)
}

#[natives]
impl Functions {
    fn bisect_left(
        #[named] a: &Value,
        x: &Value,
        #[default(0)] lo: i64,
        hi: Option<i64>,
        #[keyword] key: Option<&Value>,
    ) -> PyResult<i64> {
        locate(Side::Left, a, x, lo, hi, key)
    }

    fn bisect_right(
        #[named] a: &Value,
        x: &Value,
        #[default(0)] lo: i64,
        hi: Option<i64>,
        #[keyword] key: Option<&Value>,
    ) -> PyResult<i64> {
        locate(Side::Right, a, x, lo, hi, key)
    }

    fn insort_left(
        #[named] a: &Value,
        x: Value,
        #[default(0)] lo: i64,
        hi: Option<i64>,
        #[keyword] key: Option<&Value>,
    ) -> PyResult<()> {
        insert(Side::Left, a, x, lo, hi, key)
    }

    fn insort_right(
        #[named] a: &Value,
        x: Value,
        #[default(0)] lo: i64,
        hi: Option<i64>,
        #[keyword] key: Option<&Value>,
    ) -> PyResult<()> {
        insert(Side::Right, a, x, lo, hi, key)
    }
}
