//! Hyperbolic functions, by the identities that give the same roundings as glibc.

use std::f64::consts::LN_2;

use fuelbox_runtime::types::float::elementary::{exp, log};
use libm::{expm1, log1p};

/// From here on, `exp(-x)` is lost beside `exp(x)`.
const ONE_SIDED: f64 = 22.0;
/// From here on, 1 is lost beside `x * x`.
const HUGE: f64 = 268_435_456.0;

/// `exp(x) / 2`, even where `exp(x)` overflows.
fn half_exp(x: f64) -> f64 {
    match exp(x) {
        f64::INFINITY => 0.5 * exp(0.5 * x) * exp(0.5 * x),
        whole => 0.5 * whole,
    }
}

pub fn sinh(x: f64) -> f64 {
    if x.abs() >= ONE_SIDED { half_exp(x.abs()).copysign(x) } else { libm::sinh(x) }
}

pub fn cosh(x: f64) -> f64 {
    let x = x.abs();
    if x < 0.5 * LN_2 {
        let excess = expm1(x);
        1.0 + excess * excess / (2.0 * (1.0 + excess))
    } else if x < ONE_SIDED {
        let growth = exp(x);
        0.5 * growth + 0.5 / growth
    } else {
        half_exp(x)
    }
}

pub fn tanh(x: f64) -> f64 {
    let magnitude = if x.abs() >= 1.0 {
        1.0 - 2.0 / (expm1(2.0 * x.abs()) + 2.0)
    } else {
        let deficit = expm1(-2.0 * x.abs());
        deficit / (deficit + 2.0)
    };
    magnitude.copysign(x)
}

pub fn asinh(x: f64) -> f64 {
    let (size, root) = (x.abs(), (x * x + 1.0).sqrt());
    let magnitude = match size {
        HUGE.. => log(size) + LN_2,
        ..=2.0 => log1p(size + x * x / (1.0 + root)),
        _ => log(2.0 * size + 1.0 / (root + size)),
    };
    magnitude.copysign(x)
}

pub fn acosh(x: f64) -> f64 {
    let excess = x - 1.0;
    match x {
        ..1.0 => f64::NAN,
        HUGE.. => log(x) + LN_2,
        1.0..=2.0 => log1p(excess + (2.0 * excess + excess * excess).sqrt()),
        _ => log(2.0 * x - 1.0 / (x + (x * x - 1.0).sqrt())),
    }
}
