//! The arithmetic of `complex`.

use std::ops::Mul;

use super::Complex;
use crate::prelude::*;
use crate::types::float::elementary::{atan2, cos, exp, log, norm, pow, sin};

const ZERO: Complex = Complex::new(0.0, 0.0);
const ONE: Complex = Complex::new(1.0, 0.0);

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)
    }
}

impl Complex {
    pub fn is_finite(self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    pub fn is_infinite(self) -> bool {
        self.re.is_infinite() || self.im.is_infinite()
    }

    pub fn magnitude(self) -> f64 {
        norm(&[self.re, self.im])
    }

    /// Smith's method, which avoids squaring the divisor. `None` if that is zero.
    pub fn divide(self, divisor: Self) -> Option<Self> {
        let (Self { re: a, im: b }, Self { re: c, im: d }) = (self, divisor);
        if divisor == ZERO {
            None
        } else if c.abs() >= d.abs() {
            let ratio = d / c;
            let scale = c + d * ratio;
            Some(Self::new((a + b * ratio) / scale, (b - a * ratio) / scale))
        } else {
            let ratio = c / d;
            let scale = c * ratio + d;
            Some(Self::new((a * ratio + b) / scale, (b * ratio - a) / scale))
        }
    }

    pub fn power(self, exponent: Self) -> PyResult<Self> {
        let result = if exponent.im == 0.0 && exponent.re.fract() == 0.0 && exponent.re.abs() <= 100.0 {
            let product = self.repeated(exponent.re.abs() as u32);
            if exponent.re > 0.0 { Some(product) } else { ONE.divide(product) }
        } else if self == ZERO {
            if exponent.im != 0.0 || exponent.re < 0.0 { None } else { Some(ZERO) }
        } else {
            self.polar_power(exponent)
        };
        match result {
            Some(result) if result.is_infinite() => bail!(OverflowError, "complex exponentiation"),
            Some(result) => Ok(result),
            None => bail!(ZeroDivisionError, "0.0 to a negative or complex power"),
        }
    }

    fn repeated(mut self, mut count: u32) -> Self {
        let mut product = ONE;
        while count != 0 {
            if count & 1 == 1 {
                product = product * self;
            }
            self = self * self;
            count >>= 1;
        }
        product
    }

    /// `None` if the angle is infinite.
    fn polar_power(self, exponent: Self) -> Option<Self> {
        let (radius, angle) = (self.magnitude(), atan2(self.im, self.re));
        let (mut new_radius, mut new_angle) = (pow(radius, exponent.re), angle * exponent.re);
        if exponent.im != 0.0 {
            new_radius *= exp(-angle * exponent.im);
            new_angle += exponent.im * log(radius);
        }
        (!new_angle.is_infinite()).then(|| Self::new(new_radius * cos(new_angle), new_radius * sin(new_angle)))
    }
}
