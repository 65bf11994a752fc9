//! Takes an expression, and its rows as JSON on standard input. Prints the seconds of the quickest pass, and the results.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::hint::black_box;
use std::io::{read_to_string, stdin};
use std::sync::Arc;
use std::time::Instant;

use cel::{Context, Env, Value};
use serde_json::{Value as Json, json};

const PASSES: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let environment = Arc::new(Env::stdlib());
    let program = environment.compile(&std::env::args().nth(1).ok_or("no expression")?)?;
    let rows: Vec<BTreeMap<String, Json>> = serde_json::from_str(&read_to_string(stdin())?)?;
    let convert_row =
        |row: &BTreeMap<String, Json>| Vec::from_iter(row.iter().map(|(name, it)| (name.clone(), convert(it))));
    let (rows, root) = (Vec::from_iter(rows.iter().map(convert_row)), Context::with_env(environment));
    let evaluate = |row: &Vec<(String, Value)>| {
        let mut scope = root.new_inner_scope();
        row.iter().for_each(|(name, value)| scope.add_variable_from_value(name, value.clone()));
        program.execute(&scope)
    };
    let pass = |_| {
        let started = Instant::now();
        black_box(Vec::from_iter(rows.iter().map(evaluate)));
        started.elapsed().as_secs_f64()
    };
    let seconds = (0..PASSES).map(pass).fold(f64::MAX, f64::min);
    let result = |row| Ok::<_, Box<dyn Error>>(evaluate(row)?.json().map_err(|error| error.to_string())?);
    println!("{}", json!([seconds, rows.iter().map(result).collect::<Result<Vec<_>, _>>()?]));
    Ok(())
}

/// The crate's own conversion makes unsigned integers, which its operators do not mix with others.
fn convert(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| Value::Float(number.as_f64().unwrap_or(0.0)), Value::Int)
        }
        Json::String(text) => text.clone().into(),
        Json::Array(items) => Vec::from_iter(items.iter().map(convert)).into(),
        Json::Object(members) => {
            members.iter().map(|(key, value)| (key.clone(), convert(value))).collect::<HashMap<_, _>>().into()
        }
    }
}
