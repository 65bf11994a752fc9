//! What a sandbox's expressions may call.

mod known;

use std::sync::Arc;

use fuelbox_core::text;
use fuelbox_files::disk;
use fuelbox_tools::Toolbox;

use crate::{Error, Policy, Syntax};

#[derive(Clone, Default)]
pub(crate) struct Functions {
    pub syntax: Syntax,
    /// Besides those of the syntax.
    pub names: Vec<String>,
    /// Those of `names` that are definitions or tools.
    pub provided: Vec<String>,
    /// As code and as text, once they are compiled.
    pub definitions: Option<(Vec<u8>, String)>,
    /// Only the tools among `names`. `None` if there are none.
    pub toolbox: Option<Arc<Toolbox>>,
}

/// An expression's code, which is valid only for these functions.
pub(crate) struct Compiled {
    pub code: Vec<u8>,
    pub functions: Arc<Functions>,
}

impl Functions {
    /// A name stands for a definition, a builtin, a tool or a function of formulas, whichever comes first.
    pub fn resolve(policy: &Policy, toolbox: &Toolbox) -> Result<Self, Error> {
        let (defined, mut tools) = (Vec::from_iter(defined_in(&policy.definitions).map(String::from)), Vec::new());
        for name in policy.functions.iter().filter(|name| !defined.contains(name) && !known::is_builtin(name)) {
            let shown = text::one_line(name);
            match toolbox.declarations().find(|(tool, _)| tool == name) {
                Some((_, tool)) if tool.has_effects => {
                    return Err(Error::policy(format!(
                        "`functions` names the tool '{shown}', but an expression can call only a read-only tool"
                    )));
                }
                Some(_) => tools.push(name.clone()),
                None if known::all().any(|known| known == name) => {}
                None => {
                    let own = toolbox.declarations().map(|(tool, _)| tool).chain(defined.iter().map(String::as_str));
                    let meant = text::closest(name, own).map(|meant| format!("; did you mean '{meant}'?"));
                    return Err(Error::policy(format!(
                        "`functions` names '{shown}', which is no builtin, definition or tool here{}",
                        meant.unwrap_or_default()
                    )));
                }
            }
        }
        let toolbox = (!tools.is_empty()).then(|| Arc::new(toolbox.only(&tools)));
        let names = [&policy.functions[..], &defined].concat();
        Ok(Self { syntax: policy.syntax, names, provided: [defined, tools].concat(), definitions: None, toolbox })
    }

    /// All that a recorded result may have relied on. A later sandbox must allow as much in order to replay it.
    pub fn allowances(&self) -> Vec<String> {
        let syntax = (self.syntax != Syntax::Basic).then(|| "syntax formula".to_owned());
        let definitions =
            self.definitions.iter().map(|(_, text)| format!("definitions {}", disk::digest(text.as_bytes())));
        self.names.iter().cloned().chain(syntax).chain(definitions).collect()
    }
}

/// The public functions at the top level.
pub(crate) fn defined_in(definitions: &str) -> impl Iterator<Item = &str> {
    let headers =
        definitions.split(['\n', '\r']).filter_map(|line| line.strip_prefix("def ")?.split(['(', '[']).next());
    headers.map(str::trim).filter(|name| !name.starts_with('_'))
}

/// The names among a policy's `functions` that only a tool can stand for.
pub(crate) fn wanted_tools(policy: &Policy) -> impl Iterator<Item = &String> {
    policy.functions.iter().filter(|name| {
        known::all().all(|known| known != *name) && defined_in(&policy.definitions).all(|defined| defined != *name)
    })
}
