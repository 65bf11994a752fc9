//! The `builtins` module.

mod numbers;
mod adapters;
mod iteration;
mod text;

use crate::prelude::*;
use crate::{object, types};

#[rustfmt::skip]
pub static BUILTINS: ModuleDef = ModuleDef::new("builtins")
    .functions(&[
        numbers::NumberFunctions::TABLE,
        iteration::IterationFunctions::TABLE,
        text::TextFunctions::TABLE,
    ])
    .classes(&[
        &adapters::ENUMERATE,
        &adapters::FILTER,
        &adapters::MAP,
        &adapters::REVERSED,
        &adapters::ZIP,
        &object::OBJECT,
        &object::TYPE,
        &types::bytearray::BYTEARRAY,
        &types::bytes::BYTES,
        &types::complex::COMPLEX,
        &types::descriptor::CLASS_METHOD,
        &types::descriptor::PROPERTY,
        &types::descriptor::STATIC_METHOD,
        &types::dict::DICT,
        &types::float::FLOAT,
        &types::int::BOOL,
        &types::int::INT,
        &types::list::LIST,
        &types::memoryview::MEMORYVIEW,
        &types::range::RANGE,
        &types::set::FROZENSET,
        &types::set::SET,
        &types::slice::SLICE,
        &types::str::STR,
        &types::tuple::TUPLE,
    ]);
