//! `list[int]` and its kind.

use super::union::UnionOperators;
use crate::error::ignoring;
use crate::object::generic_get;
use crate::prelude::*;

#[derive(Trace)]
pub struct GenericAlias {
    pub origin: Value,
    pub arguments: Ref<Tuple>,
    /// As in `*tuple[int, str]`.
    is_starred: bool,
}

payload!(GenericAlias, GENERIC_ALIAS);

pub static GENERIC_ALIAS: ClassDef = ClassDef::new::<GenericAlias>("types.GenericAlias")
    .methods(&[AliasMethods::TABLE, UnionOperators::TABLE])
    .subclassable();

/// Every other attribute is the origin's.
const OWN_ATTRIBUTES: [&str; 12] = [
    "__args__",
    "__bases__",
    "__class__",
    "__copy__",
    "__deepcopy__",
    "__mro_entries__",
    "__origin__",
    "__parameters__",
    "__reduce__",
    "__reduce_ex__",
    "__typing_unpacked_tuple_args__",
    "__unpacked__",
];

impl GenericAlias {
    pub fn new(origin: Value, key: &Value) -> Ref<Self> {
        Ref::new(Self::of(origin, key))
    }

    fn of(origin: Value, key: &Value) -> Self {
        let arguments = key.downcast::<Tuple>().cloned().unwrap_or_else(|| Tuple::new([key.clone()]));
        Self { origin, arguments, is_starred: false }
    }
}

/// A type as it is written in an annotation.
pub(super) fn spell(hint: &Value) -> PyResult<String> {
    if hint.is(&Value::ELLIPSIS) {
        return Ok("...".into());
    }
    let is_alias = hint.get_attr_opt(name!("__origin__"))?.is_some() && hint.get_attr_opt(name!("__args__"))?.is_some();
    if !is_alias
        && let Some(name) = hint.get_attr_opt(name!("__qualname__"))?
        && let Some(module) = hint.get_attr_opt(name!("__module__"))?.filter(|module| !module.is_none())
    {
        let (module, name) = (module.to_str()?, name.to_str()?);
        return Ok(if module.as_str() == "builtins" { name.to_string() } else { format!("{module}.{name}") });
    }
    Ok(hint.repr()?.to_string())
}

fn spell_argument(argument: &Value) -> PyResult<String> {
    let Some(list) = argument.exact::<List>() else { return spell(argument) };
    Ok(format!("[{}]", list.items().map(|hint| spell(&hint)).collect::<PyResult<Vec<_>>>()?.join(", ")))
}

/// The distinct type variables in some hints.
pub(super) fn variables_in(hints: &[Value]) -> PyResult<Ref<Tuple>> {
    let mut variables: Vec<Value> = Vec::new();
    for hint in hints.iter().filter(|hint| hint.downcast::<Class>().is_none()) {
        let found = match hint.get_attr_opt(name!("__typing_subst__"))? {
            Some(_) => tuple![hint],
            None => hint.get_attr_opt(name!("__parameters__"))?.unwrap_or_default(),
        };
        for variable in found.downcast::<Tuple>().into_iter().flat_map(|found| found.iter()) {
            if !variables.iter().any(|known| known.is(variable)) {
                variables.push(variable.clone());
            }
        }
    }
    Ok(Tuple::new(variables))
}

/// The `__args__` of an alias or a union, with `key` in place of the type variables, whose rules `typing` knows.
pub(super) fn substitute(alias: &Value, key: &Value) -> PyResult {
    crate::import::import("typing._forms")?.get_attr(name!("substituted_arguments"))?.call2(alias, key)
}

#[natives("type")]
impl GenericMethods {
    fn __class_getitem__(class: Value, key: &Value) -> Ref<GenericAlias> {
        GenericAlias::new(class, key)
    }
}

#[natives("GenericAlias")]
impl AliasMethods {
    fn __new__(class: &Ref<Class>, origin: Value, key: &Value) -> PyResult<Ref<GenericAlias>> {
        class.instantiate(GenericAlias::of(origin, key))
    }

    fn __repr__(this: &Ref<GenericAlias>) -> PyResult<String> {
        let arguments = this.arguments.iter().map(spell_argument).collect::<PyResult<Vec<_>>>()?;
        let arguments = if arguments.is_empty() { "()".into() } else { arguments.join(", ") };
        Ok(format!("{}{}[{arguments}]", if this.is_starred { "*" } else { "" }, spell(&this.origin)?))
    }

    fn __getitem__(this: &Ref<GenericAlias>, key: &Value) -> PyResult<Ref<GenericAlias>> {
        let alias = GenericAlias::of(this.origin.clone(), &substitute(this.as_value(), key)?);
        Ok(Ref::new(GenericAlias { is_starred: this.is_starred, ..alias }))
    }

    fn __call__(this: &Ref<GenericAlias>, args: Args) -> PyResult {
        let instance = this.origin.call_with(args)?;
        let marked = instance.set_attr(name!("__orig_class__"), this.to_value());
        ignoring(Exc::TypeError, ignoring(Exc::AttributeError, marked))?;
        Ok(instance)
    }

    fn __getattribute__(this: &Ref<GenericAlias>, name: Name) -> PyResult {
        if !OWN_ATTRIBUTES.contains(&name.as_str()) {
            return this.origin.get_attr(name);
        }
        generic_get(this.as_value(), name)?.ok_or_else(|| this.as_value().no_attribute(name))
    }

    fn __eq__(this: &Ref<GenericAlias>, other: &Value) -> PyResult {
        let Some(other) = other.downcast::<GenericAlias>() else { return Ok(Value::NOT_IMPLEMENTED) };
        Ok(Value::bool(
            this.is_starred == other.is_starred
                && ops::same_or_equal(&this.origin, &other.origin)?
                && ops::equals(this.arguments.as_value(), other.arguments.as_value())?,
        ))
    }

    fn __hash__(this: &Ref<GenericAlias>) -> PyResult<i64> {
        Ok(this.origin.hash()? ^ this.arguments.as_value().hash()?)
    }

    fn __iter__(this: &Ref<GenericAlias>) -> PyResult {
        let starred = GenericAlias { origin: this.origin.clone(), arguments: this.arguments.clone(), is_starred: true };
        tuple![Ref::new(starred)].get_iter()
    }

    fn __mro_entries__(this: &Ref<GenericAlias>, _bases: &Value) -> Value {
        tuple![&this.origin]
    }

    fn __instancecheck__(_this: &Value, _instance: &Value) -> PyResult {
        bail!(TypeError, "isinstance() argument 2 cannot be a parameterized generic")
    }

    fn __subclasscheck__(_this: &Value, _subclass: &Value) -> PyResult {
        bail!(TypeError, "issubclass() argument 2 cannot be a parameterized generic")
    }

    fn __reduce__(this: &Ref<GenericAlias>) -> Value {
        tuple![this.as_value().class(), tuple![&this.origin, &this.arguments]]
    }

    #[getter]
    fn __origin__(this: &Ref<GenericAlias>) -> Value {
        this.origin.clone()
    }

    #[getter]
    fn __args__(this: &Ref<GenericAlias>) -> Value {
        this.arguments.to_value()
    }

    #[getter]
    fn __parameters__(this: &Ref<GenericAlias>) -> PyResult<Ref<Tuple>> {
        variables_in(&this.arguments)
    }

    #[getter]
    fn __unpacked__(this: &Ref<GenericAlias>) -> bool {
        this.is_starred
    }

    #[getter]
    fn __typing_unpacked_tuple_args__(this: &Ref<GenericAlias>) -> Option<Value> {
        let is_tuple = this.origin.downcast::<Class>().is_some_and(|class| class.is(&super::tuple::TUPLE));
        (this.is_starred && is_tuple).then(|| this.arguments.to_value())
    }
}
