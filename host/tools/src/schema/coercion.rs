//! Making arguments that do not fit a schema into ones that do, or saying in Python's words which is wrong.
//!
//! It follows only the keywords that concern types. The validator has the last word on the result.

use std::fmt;

use fuelbox_core::{Value, text};

use super::annotation::{brief, literal, quoted};
use super::conversion::{convert, is_of, type_name};
use super::keywords::{self, list};

/// In schemas, of which a level of the value takes a few.
const MAX_DEPTH: usize = 100;
const MAX_SHOWN: usize = 60;
const MAX_TYPE_SHOWN: usize = 300;

pub(super) struct Mismatch<'a> {
    /// The way down to the value, from the inside out. The last is the parameter.
    path: Vec<Step>,
    root: &'a Value,
    wanted: &'a Value,
    given: String,
}

enum Step {
    Index(usize),
    Name(String),
}

/// `None` if the value can stay as it is.
type Coerced<'a> = Result<Option<Value>, Box<Mismatch<'a>>>;

pub(super) fn coerce<'a>(root: &'a Value, arguments: &Value) -> Coerced<'a> {
    Coercer { root, depth: 0 }.value(root, arguments)
}

#[derive(Clone, Copy)]
struct Coercer<'a> {
    root: &'a Value,
    depth: usize,
}

impl<'a> Coercer<'a> {
    fn value(mut self, schema: &'a Value, value: &Value) -> Coerced<'a> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Ok(None);
        }
        let mut changed = None;
        for part in keywords::target(schema, self.root).into_iter().chain(list(schema, "allOf").unwrap_or_default()) {
            changed = self.value(part, changed.as_ref().unwrap_or(value))?.or(changed);
        }
        for step in [Self::union, Self::scalar, Self::items, Self::fields] {
            changed = step(self, schema, changed.as_ref().unwrap_or(value))?.or(changed);
        }
        // A number may be spelt as an integer on one side and as a float on the other.
        let now = changed.as_ref().unwrap_or(value);
        let is_meant = |choice: &Value| choice == now || choice.as_f64().is_some_and(|it| Some(it) == now.as_f64());
        match keywords::choices(schema) {
            Some(choices) if literal(now).is_some() && !choices.iter().any(is_meant) => self.mismatch(schema, value),
            _ => Ok(changed),
        }
    }

    fn mismatch(self, wanted: &'a Value, value: &Value) -> Coerced<'a> {
        let shown = if matches!(value, Value::BigInt(_) | Value::None) { None } else { literal(value) };
        let given = match (value, shown) {
            (Value::Float(number), None) => format!("{number}").to_lowercase(),
            (_, Some(shown)) if shown.len() <= MAX_SHOWN => format!("the {} {shown}", type_name(value)),
            _ => text::abridge(type_name(value).into(), MAX_SHOWN),
        };
        Err(Box::new(Mismatch { path: Vec::new(), root: self.root, wanted, given }))
    }

    /// A member that takes the value as it is wins over any that would convert it.
    fn union(self, schema: &'a Value, value: &Value) -> Coerced<'a> {
        let Some(members) = keywords::members(schema) else { return Ok(None) };
        let (mut converted, mut deepest) = (None, None::<Box<Mismatch<'a>>>);
        for member in members {
            match self.value(member, value) {
                Ok(None) => return Ok(None),
                Ok(changed) => converted = converted.or(changed),
                Err(fault) if fault.path.len() > deepest.as_ref().map_or(0, |it| it.path.len()) => {
                    deepest = Some(fault)
                }
                Err(_) => {}
            }
        }
        // This is how pydantic describes a decimal, whose digits a float would lose.
        let takes = |kind| members.iter().flat_map(keywords::types).any(|it| it == kind);
        match (value, converted, deepest) {
            (Value::Decimal(digits), ..) if takes("number") && takes("string") => Ok(Some(digits.as_str().into())),
            (_, None, Some(fault)) => Err(fault),
            (_, None, None) => self.mismatch(schema, value),
            (_, converted, _) => Ok(converted),
        }
    }

    fn scalar(self, schema: &'a Value, value: &Value) -> Coerced<'a> {
        let kinds = || keywords::types(schema).map(|kind| keywords::tag(schema).unwrap_or(kind));
        let fits = |kind| match kind {
            "array" => value.as_items().is_some(),
            // What JSON lacks counts as an object, unless fields are asked for.
            "object" if schema.get("required").is_some() => matches!(value, Value::Dict(_) | Value::Dataclass { .. }),
            "object" => value.as_items().is_none() && literal(value).is_none(),
            kind => is_of(kind, value),
        };
        if kinds().next().is_none() || kinds().any(fits) {
            return Ok(None);
        }
        let converted = kinds().find_map(|kind| convert(kind, schema.get("format").is_some(), value));
        converted.map_or_else(|| self.mismatch(schema, value), |converted| Ok(Some(converted)))
    }

    fn items(self, schema: &'a Value, value: &Value) -> Coerced<'a> {
        let (Some(items), mut changed) = (value.as_items(), None) else { return Ok(None) };
        let (first, rest) = (list(schema, "prefixItems").unwrap_or_default(), schema.get("items"));
        for (index, item) in items.iter().enumerate() {
            let Some(schema) = first.get(index).or(rest) else { break };
            if let Some(item) = self.value(schema, item).map_err(|fault| fault.within(Step::Index(index)))? {
                changed.get_or_insert_with(|| items.to_vec())[index] = item;
            }
        }
        Ok(changed.map(Value::List))
    }

    fn fields(self, schema: &'a Value, value: &Value) -> Coerced<'a> {
        let fields: Vec<(&str, &Value)> = match value {
            Value::Dict(entries) if Value::are_plain(entries) => {
                entries.iter().filter_map(|(name, field)| Some((name.as_str()?, field))).collect()
            }
            Value::Dataclass { fields, .. } => fields.iter().map(|(name, field)| (name.as_str(), field)).collect(),
            _ => return Ok(None),
        };
        let others = schema.get("additionalProperties").filter(|_| schema.get("patternProperties").is_none());
        let (mut kept, mut has_changed) = (Vec::new(), false);
        for (name, field) in fields {
            let property = schema.get("properties").and_then(|all| all.get(name)).or(others).unwrap_or(&Value::None);
            let is_default = *field == Value::None && property.get("default") == Some(field);
            match self.value(property, field) {
                // As for `a: str = None`.
                Err(_) if is_default && !keywords::is_required(schema, name) => has_changed = true,
                Err(fault) => return Err(fault.within(Step::Name(name.into()))),
                Ok(changed) => {
                    has_changed |= changed.is_some();
                    kept.push((name, field, changed));
                }
            }
        }
        let entry =
            |(name, field, changed): (&str, &Value, Option<_>)| (name.into(), changed.unwrap_or_else(|| field.clone()));
        Ok(has_changed.then(|| Value::Dict(kept.into_iter().map(entry).collect())))
    }
}

impl Mismatch<'_> {
    fn within(mut self: Box<Self>, step: Step) -> Box<Self> {
        self.path.push(step);
        self
    }
}

impl fmt::Display for Mismatch<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.path.iter().rev().enumerate().map(|step| match step {
            (0, Step::Name(name)) => text::abridge(name.clone(), MAX_SHOWN),
            (_, Step::Name(name)) => format!("[{}]", quoted(&text::abridge(name.clone(), MAX_SHOWN))),
            (_, Step::Index(index)) => format!("[{index}]"),
        });
        let (place, wanted) = (String::from_iter(place), text::abridge(brief(self.wanted, self.root), MAX_TYPE_SHOWN));
        write!(formatter, "argument '{place}' must be {wanted}, not {}", self.given)
    }
}
