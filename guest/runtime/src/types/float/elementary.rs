//! The elementary functions, with the same results on every platform.
//!
//! glibc's are correctly rounded for nearly every input, so correctly rounded ones agree with it best.

pub use pxfm::{f_atan2 as atan2, f_cos as cos, f_exp as exp, f_log as log, f_sin as sin};

pub fn pow(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        base * base
    } else if exponent == 0.5 && base > 0.0 {
        base.sqrt()
    } else if base.is_normal() && exponent.is_normal() {
        pxfm::f_pow(base, exponent)
    } else {
        libm::pow(base, exponent)
    }
}

/// Adds the logarithms of the mantissa and the exponent, as glibc does, to share its rounding.
pub fn log10(number: f64) -> f64 {
    const LOG10_2: (f64, f64) = (0.301_029_995_663_611_77, 3.694_239_077_158_931e-13);
    if !(number > 0.0 && number.is_finite()) {
        return libm::log10(number);
    }
    let (mantissa, exponent) = match libm::frexp(number) {
        (mantissa, exponent @ 1..) => (mantissa * 2.0, f64::from(exponent - 1)),
        (mantissa, exponent) => (mantissa, f64::from(exponent)),
    };
    exponent * LOG10_2.1 + std::f64::consts::LOG10_E * log(mantissa) + exponent * LOG10_2.0
}

/// A rounded sum and its error.
#[inline]
pub fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    (sum, if a.abs() >= b.abs() { (a - sum) + b } else { (b - sum) + a })
}

/// A rounded product and its error, barring overflow and underflow. Wasm has no fused multiply-add.
#[inline]
pub fn two_product(a: f64, b: f64) -> (f64, f64) {
    let split = |number: f64| {
        let spread = number * 134_217_729.0;
        let high = spread - (spread - number);
        (high, number - high)
    };
    let ((a_high, a_low), (b_high, b_low), product) = (split(a), split(b), a * b);
    (product, (a_high * b_high - product + a_high * b_low + a_low * b_high) + a_low * b_low)
}

/// The Euclidean length of a vector, computed in twice the precision.
pub fn norm(vector: &[f64]) -> f64 {
    let largest = vector.iter().fold(0.0, |largest: f64, item| largest.max(item.abs()));
    if largest.is_finite() && vector.iter().any(|item| item.is_nan()) {
        return f64::NAN;
    } else if largest.is_infinite() || largest == 0.0 {
        return largest;
    }
    let scale = match largest {
        1e100.. => f64::from_bits((1023 - 600) << 52),
        ..1e-100 => f64::from_bits((1023 + 600) << 52),
        _ => 1.0,
    };
    let (mut total, mut lost) = (0.0, 0.0);
    for item in vector {
        let (square, square_error) = two_product(item * scale, item * scale);
        let (sum, sum_error) = two_sum(total, square);
        (total, lost) = (sum, lost + (square_error + sum_error));
    }
    // One step of Newton's method takes in what the sum lost.
    let root = (total + lost).sqrt();
    let (square, square_error) = two_product(root, root);
    (root + ((total - square) - square_error + lost) / (2.0 * root)) / scale
}
