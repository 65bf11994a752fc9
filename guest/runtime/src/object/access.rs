//! Getting, setting and deleting attributes, with the descriptor protocol.

use super::{OBJECT, TYPE};
use crate::Kind;
use crate::error::ignoring;
use crate::prelude::*;
use crate::types::descriptor::{ClassMethod, Member, NativeProperty, Property, StaticMethod};
use crate::types::method::BoundMethod;
use crate::types::native_function::NativeFunction;

impl Value {
    /// Whether getting this through an instance makes a method of it.
    #[inline]
    pub(crate) fn binds_self(&self) -> bool {
        self.kind() == Some(Kind::Function) || self.exact::<NativeFunction>().is_some_and(|native| native.is_method())
    }

    /// Whether, as a class attribute, this comes before an instance's own.
    #[inline]
    pub(crate) fn is_data_descriptor(&self) -> bool {
        let class = self.class();
        self.kind() == Some(Kind::Other)
            && (class.lookup(name!("__set__")).is_some() || class.lookup(name!("__delete__")).is_some())
    }

    /// Python's `self.name`.
    pub fn get_attr(&self, name: Name) -> PyResult {
        self.find_attr(name, true)?.ok_or_else(|| self.no_attribute(name))
    }

    /// As `get_attr`, with `None` in place of an `AttributeError`.
    pub fn get_attr_opt(&self, name: Name) -> PyResult<Option<Self>> {
        Ok(ignoring(Exc::AttributeError, self.find_attr(name, false))?.flatten())
    }

    /// A plain miss makes no exception unless `explain` is set.
    fn find_attr(&self, name: Name, explain: bool) -> PyResult<Option<Self>> {
        let class = self.class();
        let found = if class.inherits(name!("__getattribute__"), &OBJECT) {
            generic_get(self, name)
        } else if let Some(this) = self.downcast::<Class>().filter(|_| class.inherits(name!("__getattribute__"), &TYPE))
        {
            class_get(this, name)
        } else {
            self.call_special(name!("__getattribute__"), &[name.into()])
        };
        if matches!(found, Ok(Some(_))) {
            return found;
        }
        let Some(hook) = class.lookup(name!("__getattr__")) else { return found };
        ignoring(Exc::AttributeError, found)?;
        hook.call_as_method(self, Args::new(&[name.into()])).map(Some).inspect_err(|raised| {
            if explain && raised.matches(Exc::AttributeError) {
                let exception = raised.peek();
                if exception.detail("name").is_none() {
                    exception.set_detail("name", name);
                    exception.set_detail("obj", self);
                }
            }
        })
    }

    /// The usual `AttributeError`.
    #[cold]
    pub fn no_attribute(&self, name: Name) -> Raised {
        let raised = match self.downcast::<Class>() {
            Some(class) => error!(AttributeError, "type object '{}' has no attribute '{name}'", class.message_name()),
            None => error!(AttributeError, "'{}' object has no attribute '{name}'", self.type_name()),
        };
        let exception = raised.peek();
        exception.set_detail("name", name);
        exception.set_detail("obj", self);
        raised
    }

    pub fn set_attr(&self, name: Name, value: Self) -> PyResult<()> {
        if self.class().inherits(name!("__setattr__"), &OBJECT) {
            return generic_set(self, name, Some(value));
        }
        self.call_special(name!("__setattr__"), &[name.into(), value]).map(drop)
    }

    pub fn del_attr(&self, name: Name) -> PyResult<()> {
        self.call_special(name!("__delattr__"), &[name.into()]).map(drop)
    }

    /// The instance's `__dict__`, if it has one.
    pub fn instance_dict(&self) -> Option<Ref<Dict>> {
        let class = self.class();
        self.attributes().filter(|_| class.has_dict).map(|attributes| attributes.materialise(class))
    }

    /// What the instance itself holds under a name, whatever its class says.
    pub fn own_attr(&self, name: Name) -> Option<Self> {
        self.attributes()?.get(self.class(), name)
    }

    /// Stores in the instance itself, whatever its class says. Does nothing if it has no attributes.
    pub fn set_own_attr(&self, name: Name, value: Self) {
        if let Some(attributes) = self.attributes() {
            attributes.set(self.class(), name, value);
        }
    }
}

/// Applies `__get__` to a class attribute, reached through `instance` or through the class.
pub fn bind(attribute: Value, instance: Option<&Value>, class: &Class) -> PyResult {
    if attribute.binds_self() {
        return Ok(match instance {
            Some(instance) => BoundMethod::new(attribute, instance.clone()).into(),
            None => attribute,
        });
    }
    if attribute.kind() != Some(Kind::Other) {
        return Ok(attribute);
    }
    // `None` as the instance would read as no instance, so these two do not go through `__get__`.
    if let Some(instance) = instance {
        if let Some(property) = attribute.exact::<NativeProperty>() {
            return property.get(instance);
        } else if let Some(property) = attribute.exact::<Property>() {
            return property.get(instance);
        } else if let Some(member) = attribute.exact::<Member>() {
            return member.get(instance);
        }
    }
    if let Some(method) = attribute.exact::<ClassMethod>() {
        return Ok(BoundMethod::new(method.0.get(), class.into_value()).into());
    } else if let Some(method) = attribute.exact::<StaticMethod>() {
        return Ok(method.0.get());
    }
    match attribute.class().lookup(name!("__get__")) {
        Some(get) => get.call(&[attribute, instance.cloned().into_value(), class.into_value()]),
        None => Ok(attribute),
    }
}

/// `object.__getattribute__`, with `None` for a plain miss.
pub fn generic_get(object: &Value, name: Name) -> PyResult<Option<Value>> {
    let class = object.class();
    let inherited = class.lookup(name);
    let comes_first = |found: &Value| found.is_data_descriptor() && found.class().lookup(name!("__get__")).is_some();
    if !inherited.as_ref().is_some_and(comes_first)
        && let Some(own) = object.own_attr(name)
    {
        return Ok(Some(own));
    }
    inherited.map(|found| bind(found, Some(object), class)).transpose()
}

/// `type.__getattribute__`, with `None` for a plain miss.
pub(super) fn class_get(class: &Ref<Class>, name: Name) -> PyResult<Option<Value>> {
    let metaclass = class.as_value().class();
    let from_metaclass = metaclass.lookup(name);
    if !from_metaclass.as_ref().is_some_and(Value::is_data_descriptor)
        && let Some(found) = class.lookup(name)
    {
        return bind(found, None, class).map(Some);
    }
    from_metaclass.map(|found| bind(found, Some(class.as_value()), metaclass)).transpose()
}

/// Hands an assignment or deletion to a data descriptor.
pub(super) fn set_through(descriptor: &Value, object: &Value, value: Option<Value>) -> PyResult<()> {
    let (method, done) = match value {
        Some(value) => (name!("__set__"), descriptor.call_special(name!("__set__"), &[object.clone(), value])?),
        None => (name!("__delete__"), descriptor.call_special(name!("__delete__"), std::slice::from_ref(object))?),
    };
    done.map(drop).ok_or_else(|| error!(AttributeError, "{method}"))
}

/// `object.__setattr__`, or `object.__delattr__` if there is no value.
pub fn generic_set(object: &Value, name: Name, value: Option<Value>) -> PyResult<()> {
    let class = object.class();
    let inherited = class.lookup(name);
    if let Some(descriptor) = inherited.as_ref().filter(|found| found.is_data_descriptor()) {
        return set_through(descriptor, object, value);
    }
    let Some(attributes) = object.attributes().filter(|_| class.has_dict) else {
        let class = object.type_name();
        if inherited.is_some() {
            bail!(AttributeError, "'{class}' object attribute '{name}' is read-only");
        }
        bail!(AttributeError, "'{class}' object has no attribute '{name}' and no __dict__ for setting new attributes");
    };
    match value {
        Some(value) => attributes.set(class, name, value),
        None => drop(attributes.remove(class, name).ok_or_else(|| object.no_attribute(name))?),
    }
    Ok(())
}
