//! `str.translate` and `str.maketrans`.

use super::{build, only_char};
use crate::code_point;
use crate::error::ignoring;
use crate::prelude::*;

fn ordinal(character: char) -> Value {
    code_point::from_char(character).into_value()
}

fn push_translated(out: &mut String, character: char, table: &Value) -> PyResult<()> {
    let found = match table.exact::<Dict>() {
        Some(dict) => dict.get(&ordinal(character))?,
        None => ignoring(Exc::LookupError, table.get_item(&ordinal(character)))?,
    };
    match &found {
        None => out.push(character),
        Some(found) if found.is_none() => {}
        Some(found) if let Some(text) = found.as_str() => out.push_str(text),
        Some(found) if found.is_int() => {
            match found.as_i64().and_then(|point| code_point::to_char(point.try_into().ok()?)) {
                Some(character) => out.push(character),
                None => bail!(ValueError, "character mapping must be in range(0x110000)"),
            }
        }
        Some(_) => bail!(TypeError, "character mapping must return integer, None or str"),
    }
    Ok(())
}

#[natives("str")]
impl TranslateMethods {
    fn translate(this: &str, table: &Value) -> PyResult<Ref<Str>> {
        const UNKNOWN: u8 = 0xFF;
        // The ASCII characters that are known to become one ASCII character.
        let mut known = [UNKNOWN; 128];
        build(|out| {
            for character in this.chars() {
                match known.get_mut(character as usize) {
                    Some(&mut byte @ ..0x80) => out.push(byte.into()),
                    entry => {
                        let start = out.len();
                        push_translated(out, character, table)?;
                        if let (Some(entry), &[byte]) = (entry, &out.as_bytes()[start..]) {
                            *entry = byte;
                        }
                    }
                }
            }
            Ok(())
        })
    }

    #[staticmethod]
    fn maketrans(from: &Value, to: Maybe<&str>, #[default("")] delete: &str) -> PyResult<Ref<Dict>> {
        let table = Dict::new();
        match (to.0, from.as_str(), from.exact::<Dict>()) {
            (Some(to), Some(from), _) => {
                if from.chars().count() != to.chars().count() {
                    bail!(ValueError, "the first two maketrans arguments must have equal length");
                }
                from.chars().zip(to.chars()).try_for_each(|(from, to)| table.set(ordinal(from), ordinal(to)))?;
                delete.chars().try_for_each(|character| table.set(ordinal(character), Value::NONE))?;
            }
            (Some(_), ..) => {
                bail!(TypeError, "first maketrans argument must be a string if there is a second argument")
            }
            (None, _, Some(pairs)) => {
                for (key, value) in pairs.items() {
                    match only_char(&key) {
                        Some(character) => table.set(ordinal(character), value)?,
                        None if key.is_int() => table.set(key, value)?,
                        None if key.as_str().is_some() => {
                            bail!(ValueError, "string keys in translate table must be of length 1")
                        }
                        None => bail!(TypeError, "keys in translate table must be strings or integers"),
                    }
                }
            }
            (None, ..) => bail!(TypeError, "if you give only one argument to maketrans it must be a dict"),
        }
        Ok(table)
    }
}
