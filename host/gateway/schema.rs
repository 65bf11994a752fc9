//! A server's schema, rewritten so that checking arguments against it takes bounded time and stack.
//!
//! Each `$ref` is replaced by its target. A recursion, or a pattern that cannot be matched in linear time, is left
//! for the server to check: the result may accept more than the original, but never less.

use rmcp::model::JsonObject;
use serde_json::{Value as Json, json};

use super::offer::prose;
use crate::tools::Secrets;
use crate::tools::schema::Schema;

/// Bytes, with every `$ref` spelt out.
const LARGEST: usize = 256 << 10;
const DEEPEST: usize = 32;

/// Each may take megabytes once compiled.
const MOST_PATTERNS: usize = 64;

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
pub(super) fn simplify(schema: &JsonObject, secrets: &Secrets) -> Result<Json, String> {
    let root = Json::Object(schema.clone());
    let mut rewriter = Rewriter { root: &root, secrets, path: Vec::new(), size: 0, patterns: 0, omissions: 0 };
    rewriter.schema(&root)
}

struct Rewriter<'a> {
    root: &'a Json,
    secrets: &'a Secrets,
    /// The schemas that the current one lies within.
    path: Vec<&'a Json>,
    size: usize,
    patterns: usize,
    /// How many checks have been left to the server.
    omissions: usize,
}

impl<'a> Rewriter<'a> {
    fn schema(&mut self, schema: &'a Json) -> Result<Json, String> {
        let Json::Object(members) = schema else { return self.data(schema) };
        if self.path.iter().any(|outer| std::ptr::eq(*outer, schema)) {
            self.omissions += 1;
            return Ok(json!({}));
        }
        if self.path.len() == DEEPEST {
            return Err(format!("nests more than {DEEPEST} deep"));
        }
        self.path.push(schema);
        let (mut rewritten, omissions) = (JsonObject::new(), self.omissions);
        for (keyword, value) in members {
            self.count(keyword.len() + 4)?;
            if let Some(value) = self.member(keyword, value)? {
                rewritten.insert(keyword.clone(), value);
            }
        }
        let target = members.get("$ref").map(|reference| self.target(reference)).transpose()?;
        self.path.pop();
        if self.omissions > omissions {
            let choices = rewritten.remove("oneOf");
            rewritten.retain(|keyword, _| !is_among(NEEDING_EXACTNESS, keyword));
            choices.map(|choices| rewritten.entry("anyOf").or_insert(choices));
        }
        Ok(match target {
            None => rewritten.into(),
            Some(Json::Object(mut target)) if rewritten.keys().all(|keyword| is_among(ANNOTATIONS, keyword)) => {
                target.extend(rewritten);
                target.into()
            }
            Some(target) => {
                rewritten.entry("allOf").or_insert(json!([])).as_array_mut().ok_or("is not valid")?.push(target);
                rewritten.into()
            }
        })
    }

    fn member(&mut self, keyword: &str, value: &'a Json) -> Result<Option<Json>, String> {
        Ok(Some(match (keyword, value) {
            _ if is_among(UNUSED, keyword) => return Ok(None),
            ("description" | "title", Json::String(text)) => self.data(&prose(text, self.secrets).into())?,
            ("pattern", Json::String(pattern)) if !self.can_match(pattern) => return Ok(self.omit()),
            ("$dynamicRef" | "$recursiveRef", _) => return Ok(self.omit()),
            ("patternProperties", Json::Object(named)) if !named.keys().all(|pattern| self.can_match(pattern)) => {
                self.omissions += 1;
                json!({ "": true })
            }
            (_, Json::Array(schemas)) if is_among(HOLDING_SCHEMAS, keyword) => schemas
                .iter()
                .map(|schema| self.count(1).and_then(|()| self.schema(schema)))
                .collect::<Result<_, _>>()?,
            _ if is_among(HOLDING_SCHEMAS, keyword) => self.schema(value)?,
            (_, Json::Object(named)) if is_among(HOLDING_NAMED_SCHEMAS, keyword) => {
                let rewrite = |(name, schema): (&String, &'a Json)| {
                    self.count(name.len() + 4)?;
                    Ok((name.clone(), self.schema(schema)?))
                };
                Json::Object(named.iter().map(rewrite).collect::<Result<_, String>>()?)
            }
            _ => self.data(value)?,
        }))
    }

    fn target(&mut self, reference: &Json) -> Result<Json, String> {
        let reference = reference.as_str().unwrap_or_default();
        self.count(reference.len())?;
        let Some(pointer) = reference.strip_prefix('#') else {
            return Err(format!("refers to '{reference}', and nothing outside a schema is fetched"));
        };
        let unescaped = || {
            let pair = format!("={}", pointer.replace('+', "%2B").replace('&', "%26"));
            self.root.pointer(&url::form_urlencoded::parse(pair.as_bytes()).next()?.1)
        };
        match self.root.pointer(pointer).or_else(unescaped) {
            Some(target) => self.schema(target),
            None if pointer.starts_with('/') => Err(format!("refers to '{reference}', which it does not have")),
            // An anchor.
            None => Ok(self.omit().unwrap_or(json!({}))),
        }
    }

    fn omit(&mut self) -> Option<Json> {
        self.omissions += 1;
        None
    }

    /// A default may well be the server's own key, and stubs show defaults.
    fn data(&mut self, value: &Json) -> Result<Json, String> {
        let written = value.to_string();
        self.count(written.len())?;
        let mut masked = written.clone();
        self.secrets.mask_text(&mut masked);
        Ok(if masked == written { value.clone() } else { serde_json::from_str(&masked).unwrap_or(value.clone()) })
    }

    fn can_match(&mut self, pattern: &str) -> bool {
        self.patterns += 1;
        self.patterns <= MOST_PATTERNS
            && pattern.len() <= 1000
            && Schema::compile(&json!({ "pattern": pattern }).to_string()).is_ok()
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.size += bytes;
        if self.size > LARGEST { Err(format!("is larger than {} KiB", LARGEST >> 10)) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(schema: Json) -> Result<Json, String> {
        simplify(schema.as_object().unwrap(), &Secrets::default())
    }

    fn accepts(schema: &Json, arguments: Json) -> bool {
        Schema::compile(&schema.to_string()).unwrap().check(&arguments).is_ok()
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
        assert_eq!(chain(12, 9), Err("is larger than 256 KiB".into()));
        assert_eq!(chain(2000, 1), Err("nests more than 32 deep".into()));
    }
}
