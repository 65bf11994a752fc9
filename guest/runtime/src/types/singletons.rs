//! The classes of `None`, `NotImplemented` and `...`.

use crate::prelude::*;

/// Never instantiated: the three values are unboxed.
#[derive(Trace)]
struct Singleton;

payload!(Singleton, NONE_TYPE);

pub static NONE_TYPE: ClassDef = ClassDef::new::<Singleton>("NoneType").methods(&[SingletonMethods::TABLE]);
pub static ELLIPSIS_TYPE: ClassDef = ClassDef::new::<Singleton>("ellipsis").methods(&[SingletonMethods::TABLE]);
pub static NOT_IMPLEMENTED_TYPE: ClassDef =
    ClassDef::new::<Singleton>("NotImplementedType").methods(&[SingletonMethods::TABLE]);

#[natives("NoneType")]
impl SingletonMethods {
    fn __new__(class: &Ref<Class>) -> PyResult {
        let instance =
            [Value::NONE, Value::ELLIPSIS, Value::NOT_IMPLEMENTED].into_iter().find(|one| one.is_instance(class));
        instance.ok_or_else(|| error!(TypeError, "cannot create '{}' instances", class.name()))
    }

    fn __repr__(this: &Value) -> &'static str {
        match this {
            _ if this.is_none() => "None",
            _ if this.is_not_implemented() => "NotImplemented",
            _ => "Ellipsis",
        }
    }

    fn __bool__(this: &Value) -> bool {
        !this.is_none()
    }
}
