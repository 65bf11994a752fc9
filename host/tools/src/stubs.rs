//! A module of Python stubs, for a prompt.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Functions, with the imports and classes that their annotations need.
#[derive(Default)]
pub struct Stubs {
    imports: BTreeMap<&'static str, BTreeSet<&'static str>>,
    /// The name and the text of each, after those that it uses.
    pub(crate) classes: Vec<(String, String)>,
    functions: Vec<String>,
}

impl Stubs {
    /// Returns the name.
    pub fn import(&mut self, module: &'static str, name: &'static str) -> &'static str {
        self.imports.entry(module).or_default().insert(name);
        name
    }

    /// `text` ends with a line break.
    pub fn add_function(&mut self, text: String) {
        self.functions.push(text);
    }

    fn has_import(&self, name: &str) -> bool {
        self.imports.values().any(|names| names.contains(name))
    }
}

impl fmt::Display for Stubs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let import = |(module, names): (_, &BTreeSet<_>)| {
            format!("from {module} import {}\n", Vec::from_iter(names.iter().copied()).join(", "))
        };
        let mut note = String::new();
        if !self.classes.is_empty() {
            note += "# These classes only describe values; code cannot use their names.\n";
        }
        if self.has_import("TypedDict") {
            note += "# A TypedDict is a plain dict.\n";
        }
        if self.has_import("dataclass") || self.has_import("NamedTuple") {
            note += "# The fields of a dataclass or a NamedTuple are read as .name or [\"name\"].\n";
        }
        let head = [self.imports.iter().map(import).collect(), note].into_iter().filter(|text| !text.is_empty());
        let body = self.classes.iter().map(|(_, text)| text).chain(&self.functions).cloned();
        formatter.write_str(&Vec::from_iter(head.chain(body)).join("\n"))
    }
}
