//! The standard modules that are written in Rust.

#![forbid(unsafe_code)]

use fuelbox_runtime::ModuleDef;

/// Every module, in alphabetical order.
#[rustfmt::skip]
pub static MODULES: &[&ModuleDef] = &[
];
