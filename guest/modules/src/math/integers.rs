//! Number theory and combinatorics.

use fuelbox_runtime::dashu_int::UBig;
use fuelbox_runtime::dashu_int::ops::{Abs, Gcd, SquareRoot};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::int::{Int, check_product_size, multiply};

fn gcd(a: IBig, b: IBig) -> IBig {
    if a.is_zero() || b.is_zero() { (a + b).abs() } else { a.gcd(b).into() }
}

/// `top * (top - 1) * …`, with `count` factors.
fn falling(top: &IBig, count: u64) -> IBig {
    check_product_size(Int::from(top).bit_length().saturating_mul(count));
    match count {
        ..16 => (0..count).fold(IBig::ONE, |product, index| product * (top - index)),
        // Halves of like size are what the fast multiplications need.
        _ => falling(top, count / 2) * falling(&(top - count / 2), count - count / 2),
    }
}

fn factor_count(count: IBig, complaint: &str) -> PyResult<u64> {
    let count = i64::try_from(count).map_err(|_| error!(OverflowError, "{complaint} not exceed {}", i64::MAX))?;
    Ok(count as u64)
}

fn check_selection(n: &IBig, k: &IBig) -> PyResult<()> {
    match [("n", n), ("k", k)].iter().find(|(_, number)| **number < IBig::ZERO) {
        Some((name, _)) => bail!(ValueError, "{name} must be a non-negative integer"),
        None => Ok(()),
    }
}

#[natives]
impl IntegerFunctions {
    fn gcd(integers: &[Value]) -> PyResult {
        if let [a, b] = integers
            && let Some((mut a, mut b)) = Value::small_ints(a, b)
        {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            return Ok(Value::int(a.abs()));
        }
        let step = |divisor, item: &Value| Ok(gcd(divisor, item.to_index()?.as_big_int().unwrap_or_default()));
        integers.iter().try_fold(IBig::ZERO, step).map(Value::big_int)
    }

    fn lcm(integers: &[Value]) -> PyResult<IBig> {
        integers.iter().try_fold(IBig::ONE, |multiple, item| {
            let item = item.to_index()?.as_big_int().unwrap_or_default().abs();
            Ok(if item.is_zero() { item } else { multiply(&(&multiple / gcd(multiple.clone(), item.clone())), &item) })
        })
    }

    fn isqrt(n: &Value) -> PyResult {
        if let Some(n @ 0..0x10_0000_0000_0000) = n.as_small_int() {
            return Ok(Value::int((n as f64).sqrt() as i64));
        }
        match UBig::try_from(n.to_index()?.as_big_int().unwrap_or_default()) {
            Ok(n) => Ok(Value::big_int(n.sqrt().into())),
            Err(_) => bail!(ValueError, "isqrt() argument must be nonnegative"),
        }
    }

    fn factorial(n: IBig) -> PyResult<IBig> {
        if n < IBig::ZERO {
            bail!(ValueError, "factorial() not defined for negative values");
        }
        Ok(falling(&n, factor_count(n.clone(), "factorial() argument should")?))
    }

    fn perm(n: IBig, k: Option<IBig>) -> PyResult<IBig> {
        let Some(k) = k else { return Self::factorial(n) };
        check_selection(&n, &k)?;
        Ok(if k > n { IBig::ZERO } else { falling(&n, factor_count(k, "k must")?) })
    }

    fn comb(n: IBig, k: IBig) -> PyResult<IBig> {
        check_selection(&n, &k)?;
        if k > n {
            return Ok(IBig::ZERO);
        }
        let count = factor_count((&n - &k).min(k), "min(n - k, k) must")?;
        // Up to here no step overflows a word.
        if let Ok(n @ ..=60) = u64::try_from(&n) {
            return Ok((0..count).fold(1, |ways, index| ways * (n - index) / (index + 1)).into());
        }
        Ok(falling(&n, count) / falling(&count.into(), count))
    }
}
