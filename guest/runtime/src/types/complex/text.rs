//! Between complex numbers and text.

use super::Complex;
use crate::prelude::*;
use crate::types::numeric::{is_ascii_space, normalise, without_underscores};

pub fn repr(number: Complex) -> String {
    let [re, im] = [number.re, number.im].map(fuelbox_text::float_repr);
    let [re, im] = [&re, &im].map(|part| part.strip_suffix(".0").unwrap_or(part));
    match re {
        "0" => format!("{im}j"),
        _ if im.starts_with('-') => format!("({re}{im}j)"),
        _ => format!("({re}+{im}j)"),
    }
}

pub(super) fn parse(source: &Ref<Str>) -> PyResult<Complex> {
    let text = normalise(source);
    let Some(text) = without_underscores(&text, 10) else {
        bail!(ValueError, "could not convert string to complex: {}", source.as_value().repr()?);
    };
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&text);
    read(inner.trim_matches(is_ascii_space)).ok_or_else(|| error!(ValueError, "complex() arg is a malformed string"))
}

fn read(text: &str) -> Option<Complex> {
    let Some(text) = text.strip_suffix(['j', 'J']) else { return text.parse::<f64>().ok().map(Complex::from) };
    let mut signs = text.rmatch_indices(['+', '-']).map(|(index, _)| index);
    let (re, im) = text.split_at(signs.find(|&index| !text[..index].ends_with(['e', 'E'])).unwrap_or(0));
    let im = match im {
        "" | "+" => 1.0,
        "-" => -1.0,
        _ => im.parse().ok()?,
    };
    Some(Complex::new(if re.is_empty() { 0.0 } else { re.parse().ok()? }, im))
}
