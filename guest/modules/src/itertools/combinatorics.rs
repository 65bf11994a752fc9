//! `product`, `permutations` and the two kinds of combinations. Each steps a row of indexes in lexicographic order.

use std::cell::{Cell, RefCell};

use fuelbox_runtime::prelude::*;

#[derive(Trace)]
struct Indexes {
    /// `None` once every row has been given.
    row: RefCell<Option<Vec<usize>>>,
    has_started: Cell<bool>,
}

impl Indexes {
    fn new(first_row: Option<Vec<usize>>) -> Self {
        Self { row: RefCell::new(first_row), has_started: Cell::new(false) }
    }

    /// Moves on with `step`, which gives `None` after the last row, and builds the tuple of the new row.
    #[inline]
    fn next(
        &self,
        step: impl FnOnce(&mut [usize]) -> Option<()>,
        build: impl FnOnce(&[usize]) -> Ref<Tuple>,
    ) -> Option<Value> {
        let mut row = self.row.borrow_mut();
        if self.has_started.replace(true) && step(row.as_mut()?).is_none() {
            *row = None;
        }
        Some(build(row.as_ref()?).into())
    }
}

fn pick(pool: &[Value], row: &[usize]) -> Ref<Tuple> {
    Tuple::new(row.iter().map(|&index| pool[index].clone()))
}

fn check_length(length: i64) -> PyResult<u64> {
    u64::try_from(length).map_err(|_| error!(ValueError, "r must be non-negative"))
}

#[derive(Trace)]
struct Product {
    pools: Vec<Ref<Tuple>>,
    indexes: Indexes,
}

iterator_class!(Product, PRODUCT, "product", ProductMethods);

#[natives("product")]
impl ProductMethods {
    fn __new__(class: &Ref<Class>, iterables: &[Value], #[default(1)] repeat: i64) -> PyResult<Ref<Product>> {
        let Ok(repeat) = u64::try_from(repeat) else { bail!(ValueError, "repeat argument cannot be negative") };
        let width = limits::check_size(repeat.saturating_mul(iterables.len() as u64), 16);
        let given = iterables.iter().take(width).map(|iterable| iterable.to_vec().map(Tuple::new));
        let pools: Vec<_> = given.collect::<PyResult<Vec<_>>>()?.iter().cycle().take(width).cloned().collect();
        let first_row = pools.iter().all(|pool| !pool.is_empty()).then(|| vec![0; width]);
        class.instantiate(Product { pools, indexes: Indexes::new(first_row) })
    }
}

impl NativeIterator for Product {
    fn next(&self) -> PyResult<Option<Value>> {
        let step = |row: &mut [usize]| {
            for (index, pool) in row.iter_mut().zip(&self.pools).rev() {
                *index += 1;
                if *index < pool.len() {
                    return Some(());
                }
                *index = 0;
            }
            None
        };
        let build = |row: &[usize]| Tuple::new(row.iter().zip(&self.pools).map(|(&index, pool)| pool[index].clone()));
        Ok(self.indexes.next(step, build))
    }
}

#[derive(Trace)]
struct Permutations {
    pool: Vec<Value>,
    length: usize,
    /// The chosen indexes, then the others in ascending order.
    indexes: Indexes,
}

iterator_class!(Permutations, PERMUTATIONS, "permutations", PermutationsMethods);

#[natives("permutations")]
impl PermutationsMethods {
    fn __new__(class: &Ref<Class>, #[named] iterable: &Value, r: Option<&Value>) -> PyResult<Ref<Permutations>> {
        let pool = iterable.to_vec()?;
        let length = match r {
            Some(r) if r.is_int() => check_length(r.to_i64()?)?,
            Some(_) => bail!(TypeError, "Expected int as r"),
            None => pool.len() as u64,
        };
        let first_row = (length <= pool.len() as u64).then(|| (0..pool.len()).collect());
        class.instantiate(Permutations { pool, length: length as usize, indexes: Indexes::new(first_row) })
    }
}

impl NativeIterator for Permutations {
    fn next(&self) -> PyResult<Option<Value>> {
        let step = |row: &mut [usize]| {
            for position in (0..self.length).rev() {
                let (current, rest) = row[position..].split_first_mut()?;
                let larger = rest.partition_point(|index| index < current);
                if let Some(larger) = rest.get_mut(larger) {
                    std::mem::swap(current, larger);
                    return Some(());
                }
                // It is the largest left, so moving it to the end keeps the rest in order.
                (position + 1..row.len()).for_each(|next| row.swap(next - 1, next));
            }
            None
        };
        Ok(self.indexes.next(step, |row| pick(&self.pool, &row[..self.length])))
    }
}

#[derive(Trace)]
struct Combinations {
    pool: Vec<Value>,
    indexes: Indexes,
}

iterator_class!(Combinations, COMBINATIONS, "combinations", CombinationsMethods);

#[natives("combinations")]
impl CombinationsMethods {
    fn __new__(class: &Ref<Class>, #[named] iterable: &Value, r: i64) -> PyResult<Ref<Combinations>> {
        let (pool, length) = (iterable.to_vec()?, check_length(r)?);
        let first_row = (length <= pool.len() as u64).then(|| (0..length as usize).collect());
        class.instantiate(Combinations { pool, indexes: Indexes::new(first_row) })
    }
}

impl NativeIterator for Combinations {
    fn next(&self) -> PyResult<Option<Value>> {
        let step = |row: &mut [usize]| {
            let slack = self.pool.len() - row.len();
            let position = (0..row.len()).rfind(|&position| row[position] < position + slack)?;
            let start = row[position] + 1;
            row[position..].iter_mut().zip(start..).for_each(|(index, new)| *index = new);
            Some(())
        };
        Ok(self.indexes.next(step, |row| pick(&self.pool, row)))
    }
}

#[derive(Trace)]
struct Multisets {
    pool: Vec<Value>,
    indexes: Indexes,
}

iterator_class!(Multisets, COMBINATIONS_WITH_REPLACEMENT, "combinations_with_replacement", MultisetsMethods);

#[natives("combinations_with_replacement")]
impl MultisetsMethods {
    fn __new__(class: &Ref<Class>, #[named] iterable: &Value, r: i64) -> PyResult<Ref<Multisets>> {
        let (pool, length) = (iterable.to_vec()?, check_length(r)?);
        let first_row = (length == 0 || !pool.is_empty()).then(|| vec![0; limits::check_size(length, 16)]);
        class.instantiate(Multisets { pool, indexes: Indexes::new(first_row) })
    }
}

impl NativeIterator for Multisets {
    fn next(&self) -> PyResult<Option<Value>> {
        let step = |row: &mut [usize]| {
            let position = row.iter().rposition(|&index| index + 1 < self.pool.len())?;
            let new = row[position] + 1;
            row[position..].fill(new);
            Some(())
        };
        Ok(self.indexes.next(step, |row| pick(&self.pool, row)))
    }
}
