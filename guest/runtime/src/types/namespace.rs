//! `types.SimpleNamespace`.

use crate::prelude::*;

#[derive(Trace)]
pub struct Namespace;

payload!(Namespace, NAMESPACE);

pub static NAMESPACE: ClassDef = ClassDef::new::<Namespace>("types.SimpleNamespace")
    .methods(&[NamespaceMethods::TABLE, NamespaceComparisons::TABLE])
    .subclassable()
    .with_attributes();

fn attributes(namespace: &Ref<Namespace>) -> Ref<Dict> {
    namespace.as_value().instance_dict().unwrap_or_else(Dict::new)
}

fn assign(namespace: &Ref<Namespace>, name: &Value, value: Value) -> PyResult<()> {
    let Some(name) = name.downcast::<Str>() else { bail!(TypeError, "keywords must be strings") };
    namespace.as_value().set_own_attr(Name::of(name), value);
    Ok(())
}

fn compare(comparison: Comparison, this: &Ref<Namespace>, other: &Value) -> PyResult {
    let Some(other) = other.downcast::<Namespace>() else { return Ok(Value::NOT_IMPLEMENTED) };
    ops::compare(comparison, attributes(this).as_value(), attributes(other).as_value())
}

crate::comparisons!(NamespaceComparisons, "SimpleNamespace", &Ref<Namespace>, compare);

#[natives("SimpleNamespace")]
impl NamespaceMethods {
    fn __new__(class: &Ref<Class>, _args: Args) -> PyResult<Ref<Namespace>> {
        class.instantiate(Namespace)
    }

    fn __init__(this: &Ref<Namespace>, args: Args) -> PyResult<()> {
        match args.positional() {
            [] => {}
            [source] => {
                let given = Dict::new();
                given.absorb(source)?;
                given.items().try_for_each(|(name, value)| assign(this, &name, value))?;
            }
            more => bail!(TypeError, "SimpleNamespace expected at most 1 argument, got {}", more.len()),
        }
        args.keywords().try_for_each(|(name, value)| assign(this, name, value.clone()))
    }

    fn __repr__(this: &Ref<Namespace>) -> PyResult<String> {
        let class = this.as_value().class();
        let title = if class.is(&NAMESPACE) { name!("namespace") } else { class.name() };
        let Some(_guard) = ops::ReprGuard::enter(this.as_value()) else { return Ok(format!("{title}(...)")) };
        let mut fields = Vec::new();
        for (name, value) in attributes(this).items() {
            if let Some(name) = name.as_str().filter(|name| !name.is_empty()) {
                fields.push(format!("{name}={}", value.repr()?));
            }
        }
        Ok(format!("{title}({})", fields.join(", ")))
    }

    fn __reduce__(this: &Ref<Namespace>) -> Value {
        tuple![this.as_value().class(), Tuple::empty(), attributes(this)]
    }

    fn __replace__(this: &Ref<Namespace>, args: Args) -> PyResult {
        if !args.positional().is_empty() {
            bail!(TypeError, "__replace__() takes no positional arguments");
        }
        let made = this.as_value().class().into_value().call(&[])?;
        let Some(copy) = made.downcast::<Namespace>() else {
            let (class, found) = (this.as_value().type_name(), made.type_name());
            bail!(TypeError, "expect types.SimpleNamespace type, but {class}() returned '{found}' object");
        };
        attributes(copy).merge(attributes(this).as_value())?;
        args.keywords().try_for_each(|(name, value)| assign(copy, name, value.clone()))?;
        Ok(made)
    }
}
