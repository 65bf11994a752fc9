//! The Python stub of a tool.

use std::fmt::Write;

use fuelbox_core::Value;

use super::annotation::{Annotator, literal, quoted, remark};
use crate::stubs::Stubs;

/// What a stub is made from.
pub(crate) struct Prototype<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub is_async: bool,
    pub root: &'a Value,
    /// Each name, and what code calls it if Python has a name for it.
    pub parameters: Vec<(&'a str, Option<&'a str>)>,
    pub required: &'a [String],
    pub takes_other_names: bool,
    pub returns: Option<&'a Value>,
}

impl Prototype<'_> {
    pub fn add_to(&self, stubs: &mut Stubs) {
        let (mut parameters, notes) = self.parameters(&mut Annotator::new(self.root, stubs));
        if self.takes_other_names || self.parameters.iter().any(|(_, spelt)| spelt.is_none()) {
            let mut name = "others".to_owned();
            while self.parameters.iter().any(|(_, spelt)| *spelt == Some(&name)) {
                name.push('_');
            }
            parameters.push(format!("**{name}: {}", stubs.import("typing", "Any")));
        }
        let returns = self.returns.unwrap_or(&Value::None);
        let returns = Annotator::new(returns, stubs).annotate(returns, &format!("{} result", self.name));
        let keyword = if self.is_async { "async def" } else { "def" };
        let body = docstring(format!("{}\n{notes}", self.description.trim()).trim());
        stubs.add_function(format!("{keyword} {}({}) -> {returns}:{body}\n", self.name, parameters.join(", ")));
    }

    /// With the lines that the docstring has about them.
    fn parameters<'a>(&'a self, annotator: &mut Annotator<'a>) -> (Vec<String>, String) {
        let is_required = |name: &str| self.required.iter().any(|required| required == name);
        // The positions after a parameter that Python cannot name are not worth explaining.
        let positional = self.parameters.iter().take_while(|(_, spelt)| spelt.is_some()).count();
        // Python allows a default only after the last position that has none.
        let last_required = self.parameters[..positional].iter().rposition(|(name, _)| is_required(name));
        let (mut parameters, mut notes) = (Vec::new(), String::new());
        for (index, &(name, spelt)) in self.parameters.iter().enumerate() {
            let property = self.root.get("properties").and_then(|all| all.get(name)).unwrap_or(&Value::None);
            let kind = annotator.annotate(property, &format!("{} {name}", self.name));
            let mut remarks = Vec::from_iter(remark(property));
            let Some(spelt) = spelt else {
                _ = write!(notes, "\n**{{{}: {kind}}} {}", quoted(name), remarks.concat());
                continue;
            };
            if index > positional && parameters.len() == positional {
                parameters.push("*".to_owned());
            }
            let mut parameter = format!("{spelt}: {kind}");
            match property.get("default").and_then(literal) {
                _ if is_required(name) => {}
                default if Some(index) < last_required => {
                    let default = default.map(|default| format!(", and is then {default}")).unwrap_or_default();
                    remarks.push(format!("May be left out if the arguments after it are named{default}."));
                }
                default => _ = write!(parameter, " = {}", default.as_deref().unwrap_or("...")),
            }
            parameters.push(parameter);
            if !remarks.is_empty() {
                _ = write!(notes, "\n{spelt}: {}", remarks.join(" "));
            }
        }
        (parameters, notes)
    }
}

/// Whatever the text, it stays inside the string.
fn docstring(text: &str) -> String {
    if text.is_empty() {
        return " ...".into();
    }
    let escape = |line: &str| {
        let line = line.trim_end().replace('\\', r"\\").replace(r#"""""#, r#"\"\"\""#);
        line.chars().map(|character| if character.is_control() { ' ' } else { character }).collect::<String>()
    };
    let indent = |line: String| if line.is_empty() { line } else { format!("    {line}") };
    let lines: Vec<String> = text.lines().map(escape).map(indent).collect();
    let end = if lines.len() > 1 || text.ends_with('"') { "\n    " } else { "" };
    format!("\n    \"\"\"{}{end}\"\"\"", lines.join("\n").trim_start())
}
