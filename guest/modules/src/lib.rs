//! The standard modules that are written in Rust.

#![forbid(unsafe_code)]

mod binascii;
mod bisect;
mod codecs;
mod collections;
mod entities;
mod functools;
mod heapq;
mod itertools;
mod operator;
mod string;
mod unicodedata;

use fuelbox_runtime::ModuleDef;

/// Every module, in alphabetical order.
#[rustfmt::skip]
pub static MODULES: &[&ModuleDef] = &[
    &bisect::MODULE,
    &codecs::CODECS,
    &collections::MODULE,
    &entities::ENTITIES,
    &functools::MODULE,
    &heapq::MODULE,
    &itertools::MODULE,
    &operator::MODULE,
    &string::STRING,
    &binascii::BINASCII,
    &unicodedata::UNICODEDATA,
];
