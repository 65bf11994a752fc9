//! Modules.

use super::native_function::NativeFunction;
use crate::prelude::*;

#[derive(Trace)]
pub struct Module {
    /// Also its `__dict__`.
    pub globals: Ref<Dict>,
}

payload!(Module, MODULE, Module);

pub static MODULE: ClassDef =
    ClassDef::new::<Module>("module").methods(&[ModuleMethods::TABLE]).subclassable().with_attributes();

impl Module {
    fn of_class(class: &Class) -> Ref<Self> {
        let module = Ref::with_class(class, Self { globals: Dict::new() });
        if let Some(attributes) = module.as_value().attributes() {
            attributes.set_dict(class, module.globals.clone());
        }
        module
    }

    pub fn named(name: &str) -> Ref<Self> {
        let module = Self::of_class(MODULE.get());
        module.globals.set_name(name!("__name__"), name.into_value());
        module.globals.set_name(name!("__doc__"), Value::NONE);
        module
    }

    pub fn from_definition(definition: &'static ModuleDef) -> PyResult<Ref<Self>> {
        let module = Self::named(definition.name);
        for native in definition.functions.iter().copied().flatten() {
            module.define(native.name, NativeFunction::in_module(native, definition.name));
        }
        for class in definition.classes {
            module.define(&class.get().name(), class.get());
        }
        (definition.setup)(&module)?;
        Ok(module)
    }

    pub fn define(&self, name: &str, value: impl IntoValue) {
        self.globals.set_name(Name::new(name), value.into_value());
    }

    pub fn name(&self) -> String {
        self.globals.get_name(name!("__name__")).as_ref().and_then(Value::as_str).unwrap_or("?").to_owned()
    }
}

#[natives("module")]
impl ModuleMethods {
    fn __new__(class: &Ref<Class>, _args: Args) -> PyResult<Ref<Module>> {
        class.check_holds::<Module>()?;
        Ok(Module::of_class(class))
    }

    fn __init__(this: &Ref<Module>, #[named] name: &Ref<Str>, doc: Option<Value>) {
        this.define("__name__", name);
        this.define("__doc__", doc);
        ["__package__", "__loader__", "__spec__"].into_iter().for_each(|name| this.define(name, ()));
    }

    fn __repr__(this: &Ref<Module>) -> String {
        match this.globals.get_name(name!("__file__")).as_ref().and_then(Value::as_str) {
            Some(file) => format!("<module '{}' from '{file}'>", this.name()),
            None if this.globals.get_name(name!("__loader__")).is_some() => format!("<module '{}'>", this.name()),
            None => format!("<module '{}' (built-in)>", this.name()),
        }
    }

    fn __getattr__(this: &Ref<Module>, name: Name) -> PyResult {
        match this.globals.get_name(name!("__getattr__")) {
            Some(hook) => hook.call1(name.as_value()),
            None => bail!(AttributeError, "module '{}' has no attribute '{name}'", this.name()),
        }
    }

    fn __dir__(this: &Ref<Module>) -> PyResult {
        match this.globals.get_name(name!("__dir__")) {
            Some(hook) => hook.call(&[]),
            None => Ok(this.globals.items().map(|(name, _)| name).collect::<Vec<_>>().into_value()),
        }
    }
}
