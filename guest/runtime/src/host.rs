//! The interpreter's one way to the outside.

use std::cell::Cell;

pub use fuelbox_boundary::*;

use crate::Global;

static HOST: Global<Cell<Option<&'static dyn Host>>> = Global::new(Cell::new(None));

pub fn install(host: &'static dyn Host) {
    HOST.set(Some(host));
}

pub fn host() -> &'static dyn Host {
    HOST.get().expect("the interpreter is initialised with a host")
}
