//! `_csv`: the reader, the writer and their dialects.

mod dialect;
mod reader;
mod writer;

use std::cell::OnceCell;

use fuelbox_runtime::prelude::*;

pub static MODULE: ModuleDef = ModuleDef::new("_csv")
    .functions(&[dialect::Functions::TABLE, reader::Functions::TABLE, writer::Functions::TABLE])
    .classes(&[&dialect::DIALECT])
    .setup(|module| {
        module.define("Error", error_class()?);
        for (number, name) in ["MINIMAL", "ALL", "NONNUMERIC", "NONE", "STRINGS", "NOTNULL"].iter().enumerate() {
            module.define(&format!("QUOTE_{name}"), number);
        }
        Ok(())
    });

fn error_class() -> PyResult {
    static CLASS: Global<OnceCell<Value>> = Global::new(OnceCell::new());
    match CLASS.get() {
        Some(class) => Ok(class.clone()),
        None => Exc::Exception.derive("_csv", "Error").map(|class| CLASS.get_or_init(|| class).clone()),
    }
}

#[cold]
fn csv_error(message: &str) -> Raised {
    error_class().map_or_else(|raised| raised, |class| Raised::of_class(&class, message))
}
