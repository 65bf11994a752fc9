//! An exception class that belongs to one module, such as `struct.error`.

use fuelbox_runtime::prelude::*;

pub struct ModuleError(Global<Slot>);

impl ModuleError {
    pub const fn new() -> Self {
        Self(Global::new(Slot::new(Value::NONE)))
    }

    /// Makes the class, as the module's `error`.
    pub fn define(&self, module: &Module) -> PyResult<()> {
        self.0.set(Exc::Exception.derive(&module.name(), "error")?);
        module.define("error", self.0.get());
        Ok(())
    }

    #[cold]
    pub fn raise(&self, message: &str) -> Raised {
        Raised::of_class(&self.0.get(), message)
    }
}
