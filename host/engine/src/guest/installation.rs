//! Compiling a guest ahead of its first run, as installing a runtime does.

use std::path::Path;

use fuelbox_core::Error;

use super::Guest;
use crate::cache::CacheEntry;
use crate::config::{self, Allocator};
use crate::error::cannot_load;
use crate::template::Abi;

impl<A: Abi> Guest<A> {
    /// Compiles the guest to native code in the `cache` folder, in place of any that is there, and checks its imports
    /// and exports.
    pub fn precompile(&self, cache: &Path) -> Result<(), Error> {
        let precompile = || {
            let engine = config::engine(self.0.info.kind, Allocator::OnDemand, true)?;
            let entry = CacheEntry::new(cache, &engine, &self.0.info.digest);
            let _lock = entry.lock().ok_or_else(|| wasmtime::format_err!("{} is not private", cache.display()))?;
            entry.store(&engine.precompile_component(&self.component()?)?)?;
            A::link(&entry.load(&engine).ok_or_else(|| wasmtime::format_err!("its compiled code cannot be loaded"))?)
        };
        precompile().map(drop).map_err(cannot_load)
    }

    /// Whether the `cache` folder has native code for the guest that this build can run on this processor.
    pub fn is_compiled(&self, cache: &Path) -> bool {
        config::engine(self.0.info.kind, Allocator::OnDemand, true)
            .is_ok_and(|engine| CacheEntry::new(cache, &engine, &self.0.info.digest).load(&engine).is_some())
    }

    /// Removes its native code from the `cache` folder, if that can be done.
    pub fn remove_compiled(&self, cache: &Path) {
        if let Ok(engine) = config::engine(self.0.info.kind, Allocator::OnDemand, true) {
            CacheEntry::new(cache, &engine, &self.0.info.digest).remove();
        }
    }
}
