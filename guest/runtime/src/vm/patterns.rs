//! The questions that `match` asks of its subject.

use crate::import;
use crate::object::Object;
use crate::prelude::*;

/// Whether the subject's nearest builtin class is one of these.
fn has_builtin_base(subject: &Class, names: &[&str]) -> bool {
    subject.mro().find(|class| class.is_builtin()).is_some_and(|class| names.contains(&class.name().as_str()))
}

/// No class can be one of these before `collections.abc` is imported.
fn is_abstract_instance(subject: &Value, class: Name) -> PyResult<bool> {
    match import::modules().get_name(name!("collections.abc")).filter(|_| !subject.class().is_builtin()) {
        Some(module) => ops::is_instance(subject, &module.get_attr(class)?),
        None => Ok(false),
    }
}

pub(super) fn is_sequence(subject: &Value) -> PyResult<bool> {
    let class = subject.class();
    Ok(has_builtin_base(class, &["list", "tuple", "range", "deque", "array", "memoryview"])
        || (!has_builtin_base(class, &["str", "bytes", "bytearray"])
            && is_abstract_instance(subject, name!("Sequence"))?))
}

pub(super) fn is_mapping(subject: &Value) -> PyResult<bool> {
    Ok(subject.downcast::<Dict>().is_some()
        || has_builtin_base(subject.class(), &["mappingproxy"])
        || is_abstract_instance(subject, name!("Mapping"))?)
}

pub(super) fn match_keys(subject: &Value, keys: &[Value]) -> PyResult<Option<Ref<Tuple>>> {
    let missing = Value::from(Ref::new(Object));
    let mut values = Vec::with_capacity(keys.len());
    for (index, key) in keys.iter().enumerate() {
        if keys[..index].iter().any(|earlier| ops::quick_equals(earlier, key) == Some(true)) {
            bail!(ValueError, "mapping pattern checks duplicate key ({})", key.repr()?);
        }
        let value = subject.call_method(name!("get"), &[key.clone(), missing.clone()])?;
        if value.is(&missing) {
            return Ok(None);
        }
        values.push(value);
    }
    Ok(Some(Tuple::new(values)))
}

/// The classes whose one positional pattern matches the whole subject.
const SELF_MATCHING: &[&str] =
    &["bool", "bytearray", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"];

pub(super) fn match_class(
    subject: &Value,
    class: &Value,
    positional: usize,
    keywords: &[Value],
) -> PyResult<Option<Ref<Tuple>>> {
    let Some(pattern_class) = class.downcast::<Class>() else {
        bail!(TypeError, "called match pattern must be a class")
    };
    if !ops::is_instance(subject, class)? {
        return Ok(None);
    }
    let class_name = pattern_class.name();
    let (mut values, mut names) = (Vec::new(), Vec::new());
    if positional > 0 {
        match class.get_attr_opt(name!("__match_args__"))? {
            Some(declared) => match declared.exact::<Tuple>() {
                Some(declared) => names.extend_from_slice(declared),
                None => bail!(TypeError, "{class_name}.__match_args__ must be a tuple (got {})", declared.type_name()),
            },
            None if has_builtin_base(pattern_class, SELF_MATCHING) => values.push(subject.clone()),
            None => {}
        }
        let allowed = names.len() + values.len();
        if positional > allowed {
            let s = if allowed == 1 { "" } else { "s" };
            bail!(TypeError, "{class_name}() accepts {allowed} positional sub-pattern{s} ({positional} given)");
        }
        names.truncate(positional);
    }
    names.extend_from_slice(keywords);
    for (index, name) in names.iter().enumerate() {
        let Some(text) = name.exact::<Str>() else {
            bail!(TypeError, "__match_args__ elements must be strings (got {})", name.type_name());
        };
        if names[..index].iter().any(|earlier| earlier.as_str() == Some(text)) {
            bail!(TypeError, "{class_name}() got multiple sub-patterns for attribute '{text}'");
        }
        let Some(value) = subject.get_attr_opt(Name::of(text))? else { return Ok(None) };
        values.push(value);
    }
    Ok(Some(Tuple::new(values)))
}
