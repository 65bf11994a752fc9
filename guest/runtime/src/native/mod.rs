//! How a Rust function, type or module becomes a Python one. See [`natives`](crate::natives).

mod class_def;
mod convert;
mod signature;

pub(crate) use class_def::NextFn;
pub use class_def::{ClassDef, NativeIterator};
pub use convert::{FromValue, IntoResult, IntoValue, Maybe};
pub use signature::{Place, Signature, bound_earlier};

use crate::types::module::Module;
use crate::{PyResult, Ref, Value};

/// One entry of a table of builtins.
pub struct Native {
    pub name: &'static str,
    pub role: Role,
    /// Takes the two halves of [`Args`].
    pub call: fn(&[Value], &[Value]) -> PyResult,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Function,
    Method,
    ClassMethod,
    Getter,
    Setter,
}

/// The arguments of a call. The last values are the keyword ones, and `names` has their names.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub values: &'a [Value],
    pub names: &'a [Value],
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub fn new(positional: &'a [Value]) -> Self {
        Self { values: positional, names: &[] }
    }

    #[inline(always)]
    pub fn with_keywords(values: &'a [Value], names: &'a [Value]) -> Self {
        Self { values, names }
    }

    #[inline(always)]
    pub fn positional(&self) -> &'a [Value] {
        &self.values[..self.values.len() - self.names.len()]
    }

    /// Each name, which is a `str`, with its value.
    #[inline]
    pub fn keywords(&self) -> impl ExactSizeIterator<Item = (&'a Value, &'a Value)> + use<'a> {
        self.names.iter().zip(&self.values[self.values.len() - self.names.len()..])
    }

    /// Without the first `count` positional arguments, or as many as there are.
    #[inline]
    pub fn skip(self, count: usize) -> Self {
        Self { values: &self.values[count.min(self.positional().len())..], names: self.names }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}

/// A module written in Rust. It is built on its first import.
pub struct ModuleDef {
    pub name: &'static str,
    pub functions: &'static [&'static [Native]],
    pub classes: &'static [&'static ClassDef],
    /// Adds constants and whatever else the module has.
    pub setup: fn(&Ref<Module>) -> PyResult<()>,
}

impl ModuleDef {
    pub const fn new(name: &'static str) -> Self {
        Self { name, functions: &[], classes: &[], setup: |_| Ok(()) }
    }

    pub const fn functions(mut self, tables: &'static [&'static [Native]]) -> Self {
        self.functions = tables;
        self
    }

    pub const fn classes(mut self, classes: &'static [&'static ClassDef]) -> Self {
        self.classes = classes;
        self
    }

    pub const fn setup(mut self, setup: fn(&Ref<Module>) -> PyResult<()>) -> Self {
        self.setup = setup;
        self
    }
}
