//! A server's schema, rewritten so that checking arguments against it takes bounded time and stack.
//!
//! Each `$ref` is replaced by its target. A recursion, a pattern that cannot be matched in linear time, or a rule that
//! holds a secret is left for the server to check: the result may accept more than the original, but never less.

use std::collections::HashSet;

use fuelbox_core::escape::is_misleading;
use fuelbox_core::{Error, Value, text};
use fuelbox_tools::{Schema, Secrets};
use serde_json::json;

/// Bytes, with every `$ref` spelt out.
const MAX_SIZE: usize = 256 << 10;
const MAX_DEPTH: usize = 32;
const MAX_DESCRIPTION_LENGTH: usize = 4000;

/// Each may take megabytes once compiled.
const MAX_PATTERNS: usize = 64;

const HOLDING_SCHEMAS: &str = "additionalItems additionalProperties allOf anyOf contains else if items not oneOf \
    prefixItems propertyNames then unevaluatedItems unevaluatedProperties";
const HOLDING_NAMED_SCHEMAS: &str = "dependencies dependentSchemas patternProperties properties";
const UNUSED: &str = "$anchor $comment $defs $dynamicAnchor $id $recursiveAnchor $ref contentSchema definitions id";
const ANNOTATIONS: &str = "$schema default deprecated description examples title";

/// These would refuse good arguments if a schema within them accepted more than it should.
const NEEDING_EXACTNESS: &str = "else if maxContains not oneOf then unevaluatedItems unevaluatedProperties";

fn is_among(keywords: &str, keyword: &str) -> bool {
    keywords.split_whitespace().any(|listed| listed == keyword)
}

/// The error completes "the schema".
pub(crate) fn simplify(root: &Value, secrets: &Secrets) -> Result<Value, Error> {
    Rewriter { root, secrets, path: Vec::new(), size: 0, patterns: 0, omissions: 0 }.schema(root)
}

/// Fit for a prompt: bounded, without secrets, and with nothing that a model would read and a person would not see.
pub(crate) fn clean_description(text: &str, secrets: &Secrets) -> String {
    let is_unseen = |character: char| is_misleading(character) && !matches!(character, '\n' | '\t');
    let mut text = text.replace(is_unseen, "");
    secrets.mask_text(&mut text);
    text::abridge(text, MAX_DESCRIPTION_LENGTH)
}

/// An object's members in their order. Of those with one name the last counts, as it does to any parser.
fn members(object: &[(Value, Value)]) -> Vec<(&str, &Value)> {
    let mut seen = HashSet::new();
    let named = object.iter().rev().filter_map(|(name, member)| Some((name.as_str()?, member)));
    let mut members = Vec::from_iter(named.filter(|(name, _)| seen.insert(*name)));
    members.reverse();
    members
}

fn keyword_of((keyword, _): &(Value, Value)) -> &str {
    keyword.as_str().unwrap_or_default()
}

fn anything() -> Value {
    Value::Dict(Vec::new())
}

/// Follows a JSON Pointer.
fn find<'a>(root: &'a Value, pointer: &str) -> Option<&'a Value> {
    let mut steps = pointer.split('/').map(|step| step.replace("~1", "/").replace("~0", "~"));
    steps.next().filter(String::is_empty)?;
    steps.try_fold(root, |within, step| {
        within.get(&step).or_else(|| within.as_items()?.get(step.parse::<usize>().ok()?))
    })
}

struct Rewriter<'a> {
    root: &'a Value,
    secrets: &'a Secrets,
    /// The schemas that the current one lies within.
    path: Vec<&'a Value>,
    size: usize,
    patterns: usize,
    /// How many checks have been left to the server.
    omissions: usize,
}

impl<'a> Rewriter<'a> {
    fn schema(&mut self, schema: &'a Value) -> Result<Value, Error> {
        let Value::Dict(object) = schema else { return Ok(self.rule(schema)?.unwrap_or_else(anything)) };
        if self.path.iter().any(|outer| std::ptr::eq(*outer, schema)) {
            self.omissions += 1;
            return Ok(anything());
        }
        if self.path.len() == MAX_DEPTH {
            return Err(Error::policy(format!("nests more than {MAX_DEPTH} deep")));
        }
        self.path.push(schema);
        let (mut rewritten, omissions) = (Vec::new(), self.omissions);
        self.count(4 * object.len())?;
        for (keyword, value) in members(object) {
            self.count(keyword.len())?;
            rewritten.extend(self.member(keyword, value)?.map(|value| (keyword.into(), value)));
        }
        let target = schema.get("$ref").map(|reference| self.target(reference)).transpose()?;
        self.path.pop();
        if self.omissions > omissions {
            if schema.get("anyOf").is_none() {
                rewritten
                    .iter_mut()
                    .filter(|rule| keyword_of(rule) == "oneOf")
                    .for_each(|rule| rule.0 = "anyOf".into());
            }
            rewritten.retain(|rule| !is_among(NEEDING_EXACTNESS, keyword_of(rule)));
        }
        // A property whose name is masked must still be accepted under its real one.
        if let Some(Value::Dict(properties)) = schema.get("properties")
            && properties.iter().any(|property| self.secrets.occur_in(keyword_of(property).as_bytes()))
        {
            rewritten.retain(|rule| keyword_of(rule) != "additionalProperties");
            rewritten.push(("additionalProperties".into(), true.into()));
        }
        Ok(match target {
            None => Value::Dict(rewritten),
            Some(Value::Dict(mut target)) if rewritten.iter().all(|rule| is_among(ANNOTATIONS, keyword_of(rule))) => {
                target.retain(|(keyword, _)| rewritten.iter().all(|(other, _)| other != keyword));
                Value::Dict([target, rewritten].concat())
            }
            Some(target) => {
                match rewritten.iter_mut().find(|rule| keyword_of(rule) == "allOf") {
                    Some((_, Value::List(all))) => all.push(target),
                    Some(_) => return Err(Error::policy("is not valid")),
                    None => rewritten.push(("allOf".into(), vec![target].into())),
                }
                Value::Dict(rewritten)
            }
        })
    }

    fn member(&mut self, keyword: &str, value: &'a Value) -> Result<Option<Value>, Error> {
        Ok(Some(match (keyword, value) {
            _ if is_among(UNUSED, keyword) => return Ok(None),
            ("description" | "title", Value::Str(text)) => {
                return self.annotation(clean_description(text, self.secrets).into());
            }
            _ if is_among(ANNOTATIONS, keyword) => return self.annotation(value.clone()),
            ("pattern", Value::Str(pattern)) if !self.can_match(pattern) => return Ok(self.omit()),
            // What the host calls records, a server's results are not.
            ("$python", _) => return Ok(None),
            ("$dynamicRef" | "$recursiveRef", _) => return Ok(self.omit()),
            ("patternProperties", Value::Dict(named)) if !named.iter().all(|one| self.can_match(keyword_of(one))) => {
                self.omissions += 1;
                Value::Dict(vec![("".into(), true.into())])
            }
            (_, Value::List(schemas)) if is_among(HOLDING_SCHEMAS, keyword) => {
                let rewrite = |schema| self.count(1).and_then(|()| self.schema(schema));
                Value::List(schemas.iter().map(rewrite).collect::<Result<_, _>>()?)
            }
            _ if is_among(HOLDING_SCHEMAS, keyword) => self.schema(value)?,
            (_, Value::Dict(named)) if is_among(HOLDING_NAMED_SCHEMAS, keyword) => self.named_schemas(named)?,
            _ => return self.rule(value),
        }))
    }

    fn named_schemas(&mut self, named: &'a [(Value, Value)]) -> Result<Value, Error> {
        self.count(4 * named.len())?;
        let mut rewritten = Vec::new();
        for (name, schema) in members(named) {
            self.count(name.len())?;
            let mut shown = name.to_owned();
            self.secrets.mask_text(&mut shown);
            if shown != name {
                // It keeps its position, under a name that no other has.
                shown += &rewritten.len().to_string();
                self.omissions += 1;
            }
            rewritten.push((shown.into(), self.schema(schema)?));
        }
        Ok(Value::Dict(rewritten))
    }

    fn target(&mut self, reference: &Value) -> Result<Value, Error> {
        let reference = reference.as_str().unwrap_or_default();
        self.count(reference.len())?;
        let Some(pointer) = reference.strip_prefix('#') else {
            return Err(Error::policy(format!("refers to '{reference}', and nothing outside a schema is fetched")));
        };
        let unescaped = || {
            let pair = format!("={}", pointer.replace('+', "%2B").replace('&', "%26"));
            find(self.root, &url::form_urlencoded::parse(pair.as_bytes()).next()?.1)
        };
        match find(self.root, pointer).or_else(unescaped) {
            Some(target) => self.schema(target),
            None if pointer.starts_with('/') => {
                Err(Error::policy(format!("refers to '{reference}', which it does not have")))
            }
            // An anchor.
            None => Ok(self.omit().unwrap_or_else(anything)),
        }
    }

    fn omit(&mut self) -> Option<Value> {
        self.omissions += 1;
        None
    }

    /// A default may well be the server's own key, and stubs show defaults. `None` if the validator could not hold it.
    fn annotation(&mut self, mut value: Value) -> Result<Option<Value>, Error> {
        self.count(serde_json::to_vec(&value).map_or(0, |json| json.len()))?;
        self.secrets.mask_value(&mut value);
        let can_be_held = |json: String| serde_json::from_str::<serde_json::Value>(&json).is_ok();
        Ok(value.to_plain_json().is_ok_and(can_be_held).then_some(value))
    }

    /// Masked, a bound or a choice would refuse good arguments. Unmasked, stubs and errors would show it.
    fn rule(&mut self, value: &Value) -> Result<Option<Value>, Error> {
        Ok(self.annotation(value.clone())?.filter(|masked| masked == value).or_else(|| self.omit()))
    }

    fn can_match(&mut self, pattern: &str) -> bool {
        self.patterns += 1;
        self.patterns <= MAX_PATTERNS
            && pattern.len() <= 1000
            && Schema::compile(&json!({ "pattern": pattern }).to_string()).is_ok()
    }

    fn count(&mut self, bytes: usize) -> Result<(), Error> {
        self.size += bytes;
        if self.size > MAX_SIZE { Err(Error::policy(format!("is larger than {} KiB", MAX_SIZE >> 10))) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value as Json;

    use super::*;

    fn simplified(schema: Json) -> Result<Json, Error> {
        let simple = simplify(&Value::from_untagged_json(schema.to_string()).unwrap(), &Secrets::default())?;
        Ok(serde_json::from_str(&simple.to_plain_json().unwrap()).unwrap())
    }

    fn accepts(schema: &Json, arguments: Json) -> bool {
        let mut arguments = Value::from_untagged_json(arguments.to_string()).unwrap();
        Schema::compile(&schema.to_string()).unwrap().admit_as_plain_json(&mut arguments).is_ok()
    }

    #[test]
    fn references_are_spelt_out_and_data_is_left_alone() {
        let schema = json!({
            "$defs": {"a b": {"type": "integer"}},
            "properties": {
                "$ref": {"$ref": "#/$defs/a%20b", "description": "d"},
                "id": {"$ref": "#/$defs/a b", "minimum": 1, "default": {"$ref": "x"}},
            },
        });
        let expected = json!({"properties": {
            "$ref": {"type": "integer", "description": "d"},
            "id": {"allOf": [{"type": "integer"}], "minimum": 1, "default": {"$ref": "x"}},
        }});
        assert_eq!(simplified(schema), Ok(expected));
    }

    #[test]
    fn what_is_left_to_the_server_refuses_no_good_argument() {
        let node = json!({"oneOf": [{"$ref": "#/$defs/group"}, {"type": "string"}]});
        let schema = json!({
            "$defs": {"group": {"type": "array", "items": node}},
            "properties": {
                "tree": {"$ref": "#/$defs/group"},
                "mail": {"type": "string", "pattern": "^(?!x)"},
                "other": {"not": {"pattern": "^(?!x)"}},
                "code": {"pattern": "^[a-z]+$"},
                "map": {"patternProperties": {"^(?!x)": {}}, "additionalProperties": false},
            },
        });
        let schema = simplified(schema).unwrap();
        assert!(accepts(
            &schema,
            json!({"tree": ["a", ["b"]], "mail": "a", "other": "x", "code": "a", "map": {"a": 1}})
        ));
        for bad in [json!({"tree": "a"}), json!({"mail": 1}), json!({"code": "1"})] {
            assert!(!accepts(&schema, bad));
        }
    }

    #[test]
    fn a_schema_cannot_multiply_itself() {
        let chain = |length: usize, width: usize| {
            let step = |n: usize| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{}", n + 1)}); width]});
            let steps = Vec::from_iter((0..length).map(step).chain([json!({})]));
            simplified(json!({"$defs": steps, "$ref": "#/$defs/0"}))
        };
        assert!(chain(3, 3).is_ok());
        assert_eq!(chain(12, 9), Err(Error::policy("is larger than 256 KiB")));
        assert_eq!(chain(2000, 1), Err(Error::policy("nests more than 32 deep")));
    }
}
