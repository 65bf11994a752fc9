//! A tool's JSON Schema, and checking arguments against it.

use boon::{Compiler, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::{Map, Value as Json};

use crate::{Value, text};

const LOCATION: &str = "tool:///arguments";

/// The validator recurses, on whatever stack the caller has.
const DEEPEST: usize = 32;

const FAULTS_SHOWN: usize = 3;
const LONGEST_FAULT: usize = 300;

/// With one of these, the schema and not we decides about names that are not among its properties.
const OPEN_ENDED: &str = "additionalProperties patternProperties unevaluatedProperties allOf anyOf oneOf if $ref";

pub(crate) struct Schema {
    /// As it was written, with its order.
    pub source: Value,
    /// The required ones first.
    pub parameters: Vec<String>,
    pub required: usize,
    pub takes_other_names: bool,
    schemas: Schemas,
    index: SchemaIndex,
}

impl Schema {
    /// The error completes "its schema".
    pub fn compile(text: &str) -> Result<Self, String> {
        let json: Json = serde_json::from_str(text).map_err(|error| format!("is not JSON: {error}"))?;
        let source = Value::from_untagged_json(text).map_err(|error| format!("is not JSON: {error}"))?;
        if !json.is_object() || json.get("type").is_some_and(|kind| kind != "object") {
            return Err("must describe an object, whose properties are the parameters".into());
        }
        let takes_other_names = OPEN_ENDED.split(' ').any(|word| json.get(word).is_some_and(|rule| rule != false));
        let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
        // With no scheme registered, a `$ref` reaches neither a file nor the network.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        let invalid = |error| format!("is not valid: {}", one_paragraph(&format!("{error:#}")));
        compiler.add_resource(LOCATION, json).map_err(invalid)?;
        let index = compiler.compile(LOCATION, &mut schemas).map_err(invalid)?;

        let required = source.get("required").and_then(Value::as_items).unwrap_or_default();
        let mut parameters: Vec<String> = required.iter().filter_map(Value::as_str).map(String::from).collect();
        let required = parameters.len();
        if let Some(Value::Dict(properties)) = source.get("properties") {
            for name in properties.iter().filter_map(|(name, _)| name.as_str()) {
                if !parameters.iter().any(|known| known == name) {
                    parameters.push(name.into());
                }
            }
        }
        Ok(Self { source, parameters, required, takes_other_names, schemas, index })
    }

    /// The error follows the name of the function, as in CPython's messages.
    pub fn check(&self, arguments: &Json) -> Result<(), String> {
        let given = arguments.as_object().ok_or("takes its arguments as an object")?;
        if let Some(name) = given.keys().find(|name| !self.takes_other_names && !self.parameters.contains(name)) {
            let name = text::abridge(name.clone(), LONGEST_FAULT);
            let meant = text::closest(&name, self.parameters.iter().map(String::as_str));
            let hint = meant.map(|meant| format!(". Did you mean '{meant}'?")).unwrap_or_default();
            return Err(format!("got an unexpected keyword argument '{name}'{hint}"));
        }
        if let Some(name) = self.parameters[..self.required].iter().find(|name| !given.contains_key(*name)) {
            return Err(format!("missing required argument '{name}'"));
        }
        self.schemas.validate(arguments, self.index).map_err(|error| {
            let mut faults = Vec::new();
            collect_faults(&error, &mut faults);
            faults.join("; ")
        })
    }
}

fn collect_faults(error: &ValidationError<'_, '_>, faults: &mut Vec<String>) {
    if error.causes.is_empty() && faults.len() < FAULTS_SHOWN {
        let fault = match error.instance_location.to_string().strip_prefix('/') {
            Some(place) => format!("argument '{place}': {}", error.kind),
            None => format!("arguments: {}", error.kind),
        };
        faults.push(text::abridge(fault, LONGEST_FAULT));
    }
    error.causes.iter().for_each(|cause| collect_faults(cause, faults));
}

fn one_paragraph(text: &str) -> String {
    text::one_line(&text::abridge(text.split_whitespace().collect::<Vec<_>>().join(" "), 3 * LONGEST_FAULT))
}

/// What a schema sees of a value: tuples and sets are arrays, dataclasses are objects, and what else JSON lacks is
/// tagged. Keys are sorted, so that equal arguments give equal text.
pub(crate) fn project(value: &Value) -> Result<Json, String> {
    let mut json = project_within(value, DEEPEST)?;
    json.sort_all_objects();
    Ok(json)
}

fn project_within(value: &Value, depth: usize) -> Result<Json, String> {
    let depth = depth.checked_sub(1).ok_or_else(|| format!("takes no value nested more than {DEEPEST} deep"))?;
    let object = |entries: &mut dyn Iterator<Item = (&str, &Value)>| {
        let mut members = Map::new();
        for (name, value) in entries {
            if members.insert(name.into(), project_within(value, depth)?).is_some() {
                return Err("got one name twice".to_owned());
            }
        }
        Ok(Json::Object(members))
    };
    if let Some(items) = value.as_items() {
        return items.iter().map(|item| project_within(item, depth)).collect();
    }
    match value {
        Value::Dict(entries) if Value::are_plain(entries) => {
            object(&mut entries.iter().map(|(name, value)| (name.as_str().unwrap_or_default(), value)))
        }
        Value::Dict(entries) => {
            let pair = |(key, value): &(Value, Value)| [key, value].map(|half| project_within(half, depth));
            let pairs: Result<Json, String> =
                entries.iter().map(|entry| pair(entry).into_iter().collect::<Result<Json, _>>()).collect();
            Ok(serde_json::json!({ crate::value::JSON_TAG: "dict", "value": pairs? }))
        }
        Value::Dataclass { fields, .. } => object(&mut fields.iter().map(|(name, value)| (name.as_str(), value))),
        Value::Object { class, .. } => {
            Err(format!("cannot take a '{}' object; pass plain data", text::abridge(class.clone(), LONGEST_FAULT)))
        }
        _ => serde_json::to_value(value).map_err(|_| "takes no number that large".into()),
    }
}
