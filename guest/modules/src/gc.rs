//! `gc`.

use fuelbox_runtime::heap::collector;
use fuelbox_runtime::prelude::*;

pub static GC: ModuleDef = ModuleDef::new("gc").functions(&[GcFunctions::TABLE]);

#[natives]
impl GcFunctions {
    fn collect(#[named] _generation: Option<i64>) -> usize {
        collector::collect()
    }

    fn enable() {
        collector::set_enabled(true);
    }

    fn disable() {
        collector::set_enabled(false);
    }

    fn isenabled() -> bool {
        collector::is_enabled()
    }
}
