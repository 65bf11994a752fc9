//! JSON Lines. Each line is written again as it was, with the new keys at its end.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};
use fuelbox::Value;

use super::options::RowOptions;
use super::source::Source;
use super::table::{Row, Table, variable_name};
use super::target::Target;

pub struct JsonLines<'a> {
    source: Source,
    target: Target,
    added: Vec<&'a str>,
    /// Each with the variable that stands in where a line lacks it.
    columns: Vec<(String, Option<Value>)>,
    line: u64,
}

impl<'a> JsonLines<'a> {
    pub fn new(source: Source, target: Target, options: &'a RowOptions) -> Self {
        Self { source, target, added: options.added_columns(), columns: Vec::new(), line: 0 }
    }

    fn cells(&self, object: &Value, members: &[(Value, Value)]) -> Result<Vec<Value>, String> {
        let cell = |(name, fallback): &(String, Option<Value>)| {
            let is_respelt = |key: &Value| key.as_str().is_some_and(|key| variable_name(key) == *name);
            let respelt = || members.iter().find(|(key, _)| is_respelt(key)).map(|(_, value)| value);
            object
                .get(name)
                .or_else(respelt)
                .or(fallback.as_ref())
                .cloned()
                .ok_or_else(|| format!("it has no key '{name}'"))
        };
        self.columns.iter().map(cell).collect()
    }
}

impl Table for JsonLines<'_> {
    /// The object's text, up to where a key can be added.
    type Record = String;

    fn names(&self) -> Option<&[String]> {
        None
    }

    fn select(&mut self, names: &[String], variables: &[(String, Value)]) -> Result<Vec<String>> {
        let fallback = |name| variables.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.clone());
        self.columns = names.iter().map(|name| (name.clone(), fallback(name))).collect();
        Ok(names.to_vec())
    }

    fn read(&mut self) -> Result<Option<Row<String>>> {
        let mut bytes = Vec::new();
        while bytes.trim_ascii().is_empty() {
            bytes.clear();
            self.line += 1;
            if self.source.reader.by_ref().take(self.source.max_size + 1).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            ensure!(bytes.len() as u64 <= self.source.max_size, "line {} is larger than the memory limit", self.line);
        }
        let line = self.line;
        let text = str::from_utf8(bytes.trim_ascii()).ok();
        let text = text.with_context(|| format!("line {line} is not UTF-8; save the file as UTF-8"))?;
        let advice = || format!("line {line} is not a whole JSON object, as each line must be");
        let object = Value::from_json(text).with_context(advice)?;
        let (Value::Dict(members), Some(open)) = (&object, text.strip_suffix('}')) else { bail!(advice()) };
        if let Some(name) = self.added.iter().find(|name| object.get(name).is_some()) {
            bail!("line {line} has the key '{name}' already; name the new one with --column");
        }
        let record = format!("{}{}", open.trim_end(), if members.is_empty() { "" } else { "," });
        Ok(Some(Row { record, line, cells: self.cells(&object, members) }))
    }

    fn write(&mut self, record: String, added: &[Value]) -> Result<()> {
        let member = |(name, value)| Ok(format!("{}:{}", serde_json::to_string(name)?, serde_json::to_string(value)?));
        let members = self.added.iter().zip(added).map(member).collect::<Result<Vec<_>>>()?;
        self.target.write(format!("{record}{}}}\n", members.join(",")).as_bytes())
    }

    fn into_target(self) -> Result<Target> {
        Ok(self.target)
    }
}
