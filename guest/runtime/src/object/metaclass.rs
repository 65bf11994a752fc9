//! `type`.

use super::access::{class_get, set_through};
use super::base::add_class_names;
use super::{bind, creation};
use crate::heap::with_first;
use crate::prelude::*;
use crate::types::mapping_proxy::MappingProxy;
use crate::types::union;

payload!(Class, TYPE, Class);

pub static TYPE: ClassDef =
    ClassDef::new::<Class>("type").methods(&[TypeMethods::TABLE, union::UnionOperators::TABLE]).subclassable();

fn check_mutable(class: &Class, name: &str) -> PyResult<()> {
    if class.is_builtin() {
        bail!(TypeError, "cannot set '{name}' attribute of immutable type '{}'", class.message_name());
    }
    Ok(())
}

fn set_on_class(class: &Ref<Class>, name: Name, value: Option<Value>) -> PyResult<()> {
    check_mutable(class, &name)?;
    if let Some(descriptor) = class.as_value().class().lookup(name).filter(Value::is_data_descriptor) {
        return set_through(&descriptor, class.as_value(), value);
    }
    let is_deletion = value.is_none();
    if !class.assign(name, value) && is_deletion {
        return Err(class.as_value().no_attribute(name));
    }
    Ok(())
}

fn set_own(class: &Class, name: &str, value: Value) -> PyResult<()> {
    check_mutable(class, name)?;
    class.define(name, value);
    Ok(())
}

fn new_name(class: &Class, attribute: &str, value: &Value) -> PyResult<Option<Name>> {
    check_mutable(class, attribute)?;
    match value.as_str() {
        Some(name) => Ok(Some(Name::new(name))),
        None => bail!(TypeError, "can only assign string to {}.{attribute}, not '{}'", class.name(), value.type_name()),
    }
}

#[natives("type")]
impl TypeMethods {
    fn __new__(class: &Ref<Class>, args: Args) -> PyResult {
        class.check_holds::<Class>()?;
        match args.positional() {
            [name, bases, namespace] => creation::new_class(class, name, bases, namespace, args.skip(3)),
            [_] if class.is(&TYPE) && !args.names.is_empty() => bail!(TypeError, "type() takes no keyword arguments"),
            _ if class.is(&TYPE) => bail!(TypeError, "type() takes 1 or 3 arguments"),
            given => bail!(TypeError, "type.__new__() takes exactly 3 arguments ({} given)", given.len()),
        }
    }

    fn __init__(_this: &Value, _args: Args) {}

    fn __call__(this: &Ref<Class>, args: Args) -> PyResult {
        with_first(this.as_value(), args.values, |values| this.construct(values, args.names))
    }

    fn __prepare__(_class: &Value, _args: Args) -> Ref<Dict> {
        Dict::new()
    }

    fn __getattribute__(this: &Ref<Class>, name: Name) -> PyResult {
        class_get(this, name)?.ok_or_else(|| this.as_value().no_attribute(name))
    }

    fn __setattr__(this: &Ref<Class>, name: Name, value: Value) -> PyResult<()> {
        set_on_class(this, name, Some(value))
    }

    fn __delattr__(this: &Ref<Class>, name: Name) -> PyResult<()> {
        set_on_class(this, name, None)
    }

    fn __repr__(this: &Ref<Class>) -> String {
        format!("<class '{}'>", this.full_name())
    }

    fn __dir__(this: &Ref<Class>) -> Vec<Value> {
        let names = Dict::new();
        add_class_names(this, &names);
        names.items().map(|(name, _)| name).collect()
    }

    fn __instancecheck__(this: &Ref<Class>, instance: &Value) -> bool {
        instance.is_instance(this)
    }

    fn __subclasscheck__(this: &Ref<Class>, subclass: &Value) -> PyResult<bool> {
        match subclass.downcast::<Class>() {
            Some(subclass) => Ok(subclass.is_subclass(this)),
            None => bail!(TypeError, "issubclass() arg 1 must be a class"),
        }
    }

    fn __subclasses__(this: &Ref<Class>) -> Vec<Value> {
        this.subclasses().into_iter().map(Value::from).collect()
    }

    fn mro(this: &Ref<Class>) -> Vec<Value> {
        Class::mro(this).map(IntoValue::into_value).collect()
    }

    #[getter]
    fn __mro__(this: &Ref<Class>) -> Ref<Tuple> {
        Tuple::new(Self::mro(this))
    }

    #[getter]
    fn __bases__(this: &Ref<Class>) -> Ref<Tuple> {
        Tuple::new(this.bases.iter().map(Ref::to_value))
    }

    #[getter]
    fn __base__(this: &Ref<Class>) -> Option<Ref<Class>> {
        this.bases.iter().find(|base| base.same_layout(this)).or(this.bases.first()).cloned()
    }

    #[getter]
    fn __dict__(this: &Ref<Class>) -> Ref<MappingProxy> {
        MappingProxy::of_class_dict(this.dict.get_or_init(Dict::new).clone())
    }

    #[getter]
    fn __name__(this: &Ref<Class>) -> Name {
        this.name()
    }

    #[setter]
    fn set___name__(this: &Ref<Class>, name: &Value) -> PyResult<()> {
        this.name.set(new_name(this, "__name__", name)?);
        Ok(())
    }

    #[getter]
    fn __qualname__(this: &Ref<Class>) -> Name {
        this.qualified_name()
    }

    #[setter]
    fn set___qualname__(this: &Ref<Class>, name: &Value) -> PyResult<()> {
        this.qualified_name.set(new_name(this, "__qualname__", name)?);
        Ok(())
    }

    #[getter]
    fn __module__(this: &Ref<Class>) -> Value {
        this.module()
    }

    #[setter]
    fn set___module__(this: &Ref<Class>, module: Value) -> PyResult<()> {
        set_own(this, "__module__", module)
    }

    #[getter]
    fn __doc__(this: &Ref<Class>) -> PyResult {
        this.own(name!("__doc__")).filter(|_| !this.is_builtin()).map_or(Ok(Value::NONE), |doc| bind(doc, None, this))
    }

    #[setter]
    fn set___doc__(this: &Ref<Class>, doc: Value) -> PyResult<()> {
        set_own(this, "__doc__", doc)
    }

    #[getter]
    fn __annotations__(this: &Ref<Class>) -> PyResult {
        let name = name!("__annotations__");
        if this.is_builtin() {
            return Err(this.as_value().no_attribute(name));
        }
        if this.own(name).is_none() {
            this.define(&name, Dict::new());
        }
        Ok(this.own(name).unwrap_or_default())
    }

    #[setter]
    fn set___annotations__(this: &Ref<Class>, annotations: Value) -> PyResult<()> {
        set_own(this, "__annotations__", annotations)
    }

    #[getter]
    fn __type_params__(this: &Ref<Class>) -> Value {
        this.own(name!("__type_params__")).filter(|_| !this.is_builtin()).unwrap_or_else(|| Tuple::empty().into())
    }

    #[setter]
    fn set___type_params__(this: &Ref<Class>, parameters: Value) -> PyResult<()> {
        set_own(this, "__type_params__", parameters)
    }

    #[getter]
    fn __abstractmethods__(this: &Ref<Class>) -> PyResult {
        let own = this.own(name!("__abstractmethods__")).filter(|_| !this.is_builtin());
        own.ok_or_else(|| error!(AttributeError, "__abstractmethods__"))
    }

    #[setter]
    fn set___abstractmethods__(this: &Ref<Class>, methods: &Value) -> PyResult<()> {
        let is_abstract = methods.is_true()?;
        set_own(this, "__abstractmethods__", methods.clone())?;
        this.is_abstract.set(is_abstract);
        Ok(())
    }
}
