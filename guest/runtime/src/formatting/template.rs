//! `str.format` and `str.format_map`.

use fuelbox_text::format::show_code;
use fuelbox_text::format::template::{Key, Pieces, Step, split_field_name};

use super::{push_formatted, raise};
use crate::object::field::template_attribute;
use crate::prelude::*;
use crate::types::str::build;

/// A format specification may hold fields, but theirs may not.
const DEEPEST: u32 = 2;

struct Filler<'a> {
    args: Args<'a>,
    mapping: Option<&'a Value>,
    /// Whether fields are numbered automatically, once one has shown it.
    automatic: Option<bool>,
    next_index: i64,
}

impl Filler<'_> {
    fn push(&mut self, out: &mut String, template: &str, depth: u32) -> PyResult<()> {
        if depth == DEEPEST {
            bail!(ValueError, "Max string recursion exceeded");
        }
        for piece in Pieces(template) {
            let piece = piece.map_err(raise)?;
            out.push_str(piece.literal);
            let Some(field) = piece.field else { continue };
            let value = self.find(field.name)?;
            let value = match field.conversion {
                None => value,
                Some('r') => value.repr()?.into(),
                Some('s') => value.to_str()?.into(),
                Some('a') => value.ascii()?.into(),
                Some(other) => bail!(ValueError, "Unknown conversion specifier {}", show_code(other)),
            };
            if field.nested {
                let mut spec = String::new();
                self.push(&mut spec, field.spec, depth + 1)?;
                push_formatted(out, &value, &spec)?;
            } else {
                push_formatted(out, &value, field.spec)?;
            }
        }
        Ok(())
    }

    fn find(&mut self, name: &str) -> PyResult {
        let (first, steps) = split_field_name(name).map_err(raise)?;
        let mut value = match first {
            Key::Name("") => self.positional(None)?,
            Key::Index(index) => self.positional(Some(index))?,
            Key::Name(name) => self.named(name)?,
        };
        for step in steps {
            value = match step.map_err(raise)? {
                Step::Attribute(name) => template_attribute(&value, Name::new(name))?,
                Step::Item(Key::Index(index)) => value.get_item(&index.into_value())?,
                Step::Item(Key::Name(name)) => value.get_item(&name.into_value())?,
            };
        }
        Ok(value)
    }

    fn positional(&mut self, index: Option<i64>) -> PyResult {
        match (*self.automatic.get_or_insert(index.is_none()), index) {
            (true, Some(_)) => {
                bail!(ValueError, "cannot switch from automatic field numbering to manual field specification")
            }
            (false, None) => {
                bail!(ValueError, "cannot switch from manual field specification to automatic field numbering")
            }
            _ if self.mapping.is_some() => bail!(ValueError, "Format string contains positional fields"),
            _ => {}
        }
        let index = index.unwrap_or(self.next_index);
        self.next_index += 1;
        let found = usize::try_from(index).ok().and_then(|index| self.args.positional().get(index)).cloned();
        found.ok_or_else(|| error!(IndexError, "Replacement index {index} out of range for positional args tuple"))
    }

    fn named(&self, name: &str) -> PyResult {
        if let Some(mapping) = self.mapping {
            return mapping.get_item(&name.into_value());
        }
        let found = self.args.keywords().find(|(key, _)| key.as_str() == Some(name));
        found.map(|(_, value)| value.clone()).ok_or_else(|| Exc::KeyError.raise_with([name.into_value()]))
    }
}

fn fill(template: &str, args: Args, mapping: Option<&Value>) -> PyResult<Ref<Str>> {
    build(|out| Filler { args, mapping, automatic: None, next_index: 0 }.push(out, template, 0))
}

#[natives("str")]
impl TemplateMethods {
    fn format(this: &str, args: Args) -> PyResult<Ref<Str>> {
        fill(this, args, None)
    }

    fn format_map(this: &str, mapping: &Value) -> PyResult<Ref<Str>> {
        fill(this, Args::new(&[]), Some(mapping))
    }
}
