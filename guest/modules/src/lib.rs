//! The standard modules that are written in Rust.

#![forbid(unsafe_code)]

mod binascii;
mod codecs;
mod entities;
mod string;
mod unicodedata;

use fuelbox_runtime::ModuleDef;

/// Every module, in alphabetical order.
#[rustfmt::skip]
pub static MODULES: &[&ModuleDef] = &[
    &codecs::CODECS,
    &entities::ENTITIES,
    &string::STRING,
    &binascii::BINASCII,
    &unicodedata::UNICODEDATA,
];
