//! Building the interpreter, and the work that is done once, before the snapshot.

use fuelbox_runtime::heap::collector;
use fuelbox_runtime::host::{self, Action, Completion, Expression, Host, Limits, Syntax};
use fuelbox_runtime::import::{self, Library};
use fuelbox_runtime::object::field;
use fuelbox_runtime::prelude::*;

/// Imported before the snapshot, which makes importing them free. They must not call the host while they load.
const PRELOADED: &[&str] = &[
    "collections",
    "collections.abc",
    "contextvars",
    "csv",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "functools",
    "itertools",
    "json",
    "math",
    "pathlib",
    "re",
    "typing",
    "_formula",
];

/// Makes the interpreter ready, with modules written in Python taken from `find`.
pub fn start(host: &'static dyn Host, find: fn(&str) -> Option<(fuelbox_compile::bytecode::Code, bool)>) {
    host::install(host);
    import::install(Library { native: fuelbox_modules::MODULES, names: || fuelbox_lib::names().collect(), find });
    // Built in this order, no class needs one that is only partly there.
    fuelbox_runtime::object::OBJECT.get();
    preload(&["builtins", "sys"]);
    assert!(
        crate::tools::install().and(crate::code::install()).is_ok(),
        "a module of plain functions can always be made"
    );
    preload(&["_tools"]);
}

/// As [`start`], with the compiled library, and with everything warm that most runs need. Makes no call to the host.
pub fn initialise(host: &'static dyn Host) {
    start(host, |name| fuelbox_lib::find(name).map(|(bytes, is_package)| (fuelbox_compile::load(bytes), is_package)));
    preload(PRELOADED);
    let warmed = import::import("_formula").and_then(|library| library.call_method(name!("warm_up"), &[]));
    assert!(warmed.is_ok(), "the functions of formulas work");
    collector::freeze();
    Name::reserve(512);
    let warm_up = Expression {
        source: "[round(sum([1.5, 2]) / len('ab'), 2), min(1, 2), max((1, 2)), abs(-1), {'a': None}['a']]".into(),
        code: Vec::new(),
        functions: ["sum", "len", "min", "max", "round", "abs"].map(String::from).into(),
        provided: Vec::new(),
        syntax: Syntax::Formula,
        action: Action::Evaluate,
        limits: Limits { memory: 1 << 28, nesting: 200, recursion: 1000, result_size: 1 << 20 },
    };
    assert!(matches!(crate::evaluate(warm_up), Completion::Returned(_)));
    field::restrict_templates(false);
}

fn preload(names: &[&str]) {
    for name in names {
        if let Err(raised) = import::import(name) {
            let exception = Value::from(raised.take());
            panic!("cannot import {name}: {}", exception.repr().map(|text| text.to_string()).unwrap_or_default());
        }
    }
}
