//! The modules that come with the interpreter.

use std::cell::Cell;

use fuelbox_compile::bytecode;

use super::{execute, modules};
use crate::builtins::{BUILTINS, SYS};
use crate::prelude::*;
use crate::vm::{Code, Source};

/// The standard modules, apart from `builtins` and `sys`.
#[derive(Clone, Copy)]
pub struct Library {
    pub native: &'static [&'static ModuleDef],
    /// The dotted names of those written in Python.
    pub names: fn() -> Vec<&'static str>,
    /// The code of one of those, and whether it is a package.
    pub find: fn(&str) -> Option<(bytecode::Code, bool)>,
}

static LIBRARY: Global<Cell<Library>> =
    Global::new(Cell::new(Library { native: &[], names: Vec::new, find: |_| None }));

pub fn install(library: Library) {
    LIBRARY.set(library);
}

fn native() -> impl Iterator<Item = &'static ModuleDef> {
    [&BUILTINS, &SYS].into_iter().chain(LIBRARY.get().native.iter().copied())
}

/// The public top-level modules, sorted. Every list of modules that users see comes from here.
pub fn library_names() -> Vec<&'static str> {
    let mut names: Vec<_> = native().map(|module| module.name).chain((LIBRARY.get().names)()).collect();
    names.retain(|name| !name.contains('.') && (!name.starts_with('_') || name.starts_with("__")));
    names.sort_unstable();
    names
}

pub(super) fn has(name: &str) -> bool {
    (LIBRARY.get().find)(name).is_some()
}

/// Says whether there is such a module.
pub(super) fn load(name: &str) -> PyResult<bool> {
    if let Some(definition) = native().find(|module| module.name == name) {
        let module = Module::from_definition(definition)?;
        modules().set_name(Name::new(name), module.into());
        return Ok(true);
    }
    let Some((code, is_package)) = (LIBRARY.get().find)(name) else { return Ok(false) };
    let code = Code::link(code, Source::new(format!("<{name}>"), String::new()))?;
    execute(name, Some(code), None, is_package.then(Vec::new)).map(|()| true)
}
