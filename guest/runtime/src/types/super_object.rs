//! `super`. The compiler supplies the arguments of a bare `super()`.

use crate::object::{bind, generic_get};
use crate::prelude::*;
use crate::vm::FrameView;

#[derive(Trace)]
pub struct Super {
    /// The search starts after this class.
    after: Ref<Class>,
    receiver: Value,
    /// The class whose resolution order is searched: the receiver's, or the receiver itself.
    receiver_class: Ref<Class>,
}

payload!(Super, SUPER);

pub static SUPER: ClassDef = ClassDef::new::<Super>("super").methods(&[SuperMethods::TABLE]).subclassable();

impl Super {
    fn find(&self, name: Name) -> Option<Value> {
        let later = Class::mro(&self.receiver_class).skip_while(|class| !std::ptr::eq(*class, &*self.after)).skip(1);
        later.filter(|_| name.as_str() != "__class__").find_map(|class| class.own(name))
    }

    fn instance(&self) -> Option<&Value> {
        Some(&self.receiver).filter(|receiver| !receiver.is(self.receiver_class.as_value()))
    }

    /// A function and the receiver to call it with, so that no bound method need be made.
    pub(crate) fn method(&self, name: Name) -> Option<(Value, Value)> {
        self.find(name).filter(Value::binds_self).zip(self.instance().cloned())
    }
}

#[natives("super")]
impl SuperMethods {
    fn __new__(class: &Ref<Class>, after: Maybe<&Value>, receiver: Maybe<&Value>) -> PyResult<Ref<Super>> {
        let Some(after) = after.0 else {
            let has_receiver = FrameView::at_depth(0).is_some_and(|frame| frame.code().parameters.positional > 0);
            bail!(RuntimeError, "super(): {}", if has_receiver { "__class__ cell not found" } else { "no arguments" });
        };
        let Some(after) = after.downcast::<Class>() else {
            bail!(TypeError, "super() argument 1 must be a type, not {}", after.type_name());
        };
        let Some(receiver) = receiver.0 else { bail!(TypeError, "super() with one argument is not supported") };
        let receiver_class = match receiver.downcast::<Class>() {
            Some(receiver) if receiver.is_subclass(after) => receiver.clone(),
            _ if receiver.is_instance(after) => receiver.class().to_ref(),
            as_class => {
                let (what, name) =
                    as_class.map_or(("instance of", receiver.type_name()), |class| ("type", class.name()));
                let after = after.name();
                bail!(
                    TypeError,
                    "super(type, obj): obj ({what} {name}) is not an instance or subtype of type ({after})."
                );
            }
        };
        class.instantiate(Super { after: after.clone(), receiver: receiver.clone(), receiver_class })
    }

    fn __getattribute__(this: &Ref<Super>, name: Name) -> PyResult {
        match this.find(name) {
            Some(found) => bind(found, this.instance(), &this.receiver_class),
            None => generic_get(this.as_value(), name)?.ok_or_else(|| this.as_value().no_attribute(name)),
        }
    }

    fn __repr__(this: &Ref<Super>) -> String {
        format!("<super: <class '{}'>, <{} object>>", this.after.name(), this.receiver_class.name())
    }

    #[getter]
    fn __self__(this: &Ref<Super>) -> Value {
        this.receiver.clone()
    }

    #[getter]
    fn __thisclass__(this: &Ref<Super>) -> Ref<Class> {
        this.after.clone()
    }

    #[getter]
    fn __self_class__(this: &Ref<Super>) -> Ref<Class> {
        this.receiver_class.clone()
    }
}
