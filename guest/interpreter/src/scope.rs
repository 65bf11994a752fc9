//! What an expression's names stand for. Only what it mentions is loaded.

use fuelbox_compile::{FUNCTION_SUFFIX, Mention};
use fuelbox_runtime::builtins::builtins;
use fuelbox_runtime::host::{Expression, Syntax, host};
use fuelbox_runtime::import::{import, modules};
use fuelbox_runtime::object::field;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::{Code, Source};

use crate::{tools, values};

pub const DEFINITIONS: &str = "<definitions>";

/// With one of these, an expression can use a name that it does not mention.
const REFLECTIVE: [&str; 6] = ["dir", "eval", "exec", "globals", "locals", "vars"];

pub struct Scope {
    pub globals: Ref<Dict>,
    /// The inputs and columns that it may use.
    pub names: Vec<String>,
    pub is_reflective: bool,
}

impl Scope {
    /// The allowed functions are the only builtins: no other can even be passed as a `key`.
    pub fn new(expression: &Expression, mentions: Vec<Mention>, columns: &[String]) -> PyResult<Self> {
        let (functions, is_formula) = (&expression.functions, expression.syntax == Syntax::Formula);
        let is_reflective =
            mentions.iter().any(|it| REFLECTIVE.contains(&it.name.as_str()) && functions.contains(&it.name));
        let (allowed, mut library) = (Dict::new(), Library { provided: &expression.provided, own: None });
        let mut names = if is_reflective { [&host().input_names(), columns].concat() } else { Vec::new() };
        for name in functions.iter().filter(|_| is_reflective) {
            allowed.set_name(Name::new(name), library.find(name)?);
        }
        for Mention { name, is_function, .. } in mentions {
            if is_formula && is_function {
                allowed.set_name(Name::new(&[&name, FUNCTION_SUFFIX].concat()), library.find(&name)?);
                continue;
            } else if !is_formula && functions.contains(&name) {
                allowed.set_name(Name::new(&name), library.find(&name)?);
            }
            names.push(name);
        }
        let inputs = if names.is_empty() { Vec::new() } else { host().take_inputs(&names) };
        let globals = if inputs.is_empty() { Dict::new() } else { values::decode_inputs(&inputs)? };
        globals.set_name(name!("__builtins__"), allowed.into());
        field::restrict_templates(is_formula);
        Ok(Self { globals, names, is_reflective })
    }

    /// The report of a `NameError` suggests a name from the globals, which lack whatever was not mentioned.
    pub fn with_hints(&self, raised: Raised, expression: &Expression) -> Raised {
        let exception = raised.take();
        if exception.as_value().is_instance(Exc::NameError.get()) {
            let functions = expression.functions.iter().filter(|_| expression.syntax == Syntax::Basic).cloned();
            for name in host().input_names().into_iter().chain(functions) {
                self.globals.set_name(Name::new(&name), Value::NONE);
            }
        }
        Raised::again(exception)
    }
}

struct Library<'a> {
    provided: &'a [String],
    /// The embedder's definitions and tools, once one is needed.
    own: Option<Ref<Module>>,
}

impl Library<'_> {
    fn find(&mut self, name: &str) -> PyResult {
        let (is_provided, name) = (self.provided.iter().any(|provided| provided == name), Name::new(name));
        if is_provided && self.own.is_none() {
            self.own = Some(load_own()?);
        }
        let own = self.own.as_ref().filter(|_| is_provided).and_then(|own| own.globals.get_name(name));
        own.or_else(|| builtins().get_name(name)).map_or_else(|| import("_formula")?.get_attr(name), Ok)
    }
}

/// It is among the modules, where `dataclasses` looks for it.
pub fn definitions_module() -> Ref<Module> {
    let module = Module::named("definitions");
    modules().set_name(name!("definitions"), module.to_value());
    module
}

fn load_own() -> PyResult<Ref<Module>> {
    let (module, available) = (definitions_module(), host().available());
    if !available.is_empty() {
        tools::define_these(&module, available)?;
    }
    if let Some((code, text)) = host().definitions() {
        let code = Code::link(fuelbox_compile::load_unit(code.leak()).code, Source::new(DEFINITIONS.into(), text))?;
        Function::top_level(code, module.globals.clone()).call(&[])?;
    }
    Ok(module)
}
