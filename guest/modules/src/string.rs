//! `_string`: the parser of `str.format` templates.

use fuelbox_runtime::formatting::raise;
use fuelbox_runtime::prelude::*;
use fuelbox_text::format::template::{Key, Piece, Pieces, Step, split_field_name};

pub static STRING: ModuleDef = ModuleDef::new("_string").functions(&[Functions::TABLE]);

fn key_value(key: Key) -> Value {
    match key {
        Key::Index(index) => index.into_value(),
        Key::Name(name) => name.into_value(),
    }
}

fn iterator(items: impl Iterator<Item = fuelbox_text::Result<Value>>) -> PyResult {
    items.collect::<Result<Vec<_>, _>>().map_err(raise)?.into_value().get_iter()
}

#[natives]
impl Functions {
    fn formatter_parser(template: &str) -> PyResult {
        iterator(Pieces(template).map(|piece| {
            piece.map(|Piece { literal, field }| match field {
                Some(field) => tuple![literal, field.name, field.spec, field.conversion],
                None => tuple![literal, (), (), ()],
            })
        }))
    }

    fn formatter_field_name_split(name: &str) -> PyResult {
        let (first, steps) = split_field_name(name).map_err(raise)?;
        let steps = steps.map(|step| {
            step.map(|step| match step {
                Step::Attribute(name) => tuple![true, name],
                Step::Item(key) => tuple![false, key_value(key)],
            })
        });
        Ok(tuple![key_value(first), iterator(steps)?])
    }
}
