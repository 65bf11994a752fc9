//! Sums, products and lengths of many numbers.

use fuelbox_runtime::ops::BinaryOp;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::float::elementary::{norm, two_product, two_sum};
use fuelbox_runtime::types::numeric::Real;

/// A sum without rounding error: Shewchuk's expansion, whose terms grow in magnitude and share no bit.
#[derive(Default)]
struct ExactSum(Vec<f64>);

impl ExactSum {
    /// Whether the sum is still finite.
    fn add(&mut self, mut carried: f64) -> bool {
        self.0.retain_mut(|term| {
            (carried, *term) = two_sum(carried, *term);
            *term != 0.0
        });
        if carried != 0.0 {
            self.0.push(carried);
        }
        carried.is_finite()
    }

    fn rounded(&self) -> f64 {
        let mut terms = self.0.iter().rev();
        let mut total = 0.0;
        while let Some(&term) = terms.next() {
            let (sum, error) = two_sum(total, term);
            total = sum;
            if error != 0.0 {
                // What looked like a tie is none if more lies on the side of the error.
                let was_tie = (total + 2.0 * error) - total == 2.0 * error;
                let is_beyond = terms.next().is_some_and(|&next| (next < 0.0) == (error < 0.0));
                return if was_tie && is_beyond { total + 2.0 * error } else { total };
            }
        }
        total
    }
}

/// The exact product of a float and a float or integer, as two terms, unless it is near overflow.
fn float_product(a: &Value, b: &Value) -> Option<[f64; 2]> {
    let (a, b) = match (Real::exactly(a)?, Real::exactly(b)?) {
        (Real::Float(a), Real::Float(b)) => (a, b),
        (Real::Float(a), Real::Int(b)) | (Real::Int(b), Real::Float(a)) => (a, b.scaled(0)),
        (Real::Int(_), Real::Int(_)) => return None,
    };
    let (product, error) = two_product(a, b);
    (product.abs() < 1e290 && error.is_finite()).then_some([product, error])
}

fn floats(values: &[Value]) -> PyResult<Vec<f64>> {
    values.iter().map(Value::to_f64).collect()
}

#[natives]
impl SumFunctions {
    fn fsum(iterable: &Value) -> PyResult<f64> {
        let (mut finite, mut infinities, mut others) = (ExactSum::default(), 0.0, 0.0);
        for item in iterable.iterate()? {
            let number = item?.to_f64()?;
            if !number.is_finite() {
                *(if number.is_nan() { &mut others } else { &mut infinities }) += number;
                finite.0.clear();
            } else if !finite.add(number) {
                bail!(OverflowError, "intermediate overflow in fsum");
            }
        }
        if infinities.is_nan() {
            bail!(ValueError, "-inf + inf in fsum");
        }
        Ok(finite.rounded() + infinities + others)
    }

    fn prod(
        iterable: &Value,
        #[keyword]
        #[default(Value::int(1))]
        start: Value,
    ) -> PyResult {
        iterable.iterate()?.try_fold(start, |product, item| ops::binary(BinaryOp::Mul, &product, &item?))
    }

    fn sumprod(p: &Value, q: &Value) -> PyResult {
        let (mut p, mut q) = (p.iterate()?, q.iterate()?);
        // Only the first run of float products is summed exactly.
        let (mut total, mut run, mut is_run_over) = (Value::int(0), None::<ExactSum>, false);
        loop {
            let pair = match (p.next().transpose()?, q.next().transpose()?) {
                (Some(a), Some(b)) => Some((a, b)),
                (None, None) => None,
                _ => bail!(ValueError, "Inputs are not the same length"),
            };
            if let Some(terms) = pair.as_ref().filter(|_| !is_run_over).and_then(|(a, b)| float_product(a, b)) {
                for term in terms {
                    run.get_or_insert_default().add(term);
                }
                continue;
            } else if let Some(run) = run.take() {
                total = ops::binary(BinaryOp::Add, &total, &Value::float(run.rounded()))?;
                is_run_over = true;
            }
            let Some((a, b)) = pair else { return Ok(total) };
            total = ops::binary(BinaryOp::Add, &total, &ops::binary(BinaryOp::Mul, &a, &b)?)?;
        }
    }

    fn hypot(coordinates: &[Value]) -> PyResult<f64> {
        match coordinates {
            [x, y] => Ok(norm(&[x.to_f64()?, y.to_f64()?])),
            _ => Ok(norm(&floats(coordinates)?)),
        }
    }

    fn dist(p: &Value, q: &Value) -> PyResult<f64> {
        let (p, q) = (p.to_vec()?, q.to_vec()?);
        if p.len() != q.len() {
            bail!(ValueError, "both points must have the same number of dimensions");
        }
        let differences = p.iter().zip(&q).map(|(a, b)| Ok(a.to_f64()? - b.to_f64()?));
        Ok(norm(&differences.collect::<PyResult<Vec<_>>>()?))
    }
}
