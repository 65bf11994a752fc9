//! Gets native code for the guest, once for each process and allocator.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wasmtime::Engine;
use wasmtime::component::{Component, ComponentExportIndex, InstancePre};

use super::engine::{self, Allocator, POOL_SLOTS};
use super::instance::State;
use super::{cache, imports, shipped};
use crate::{Error, waiting};

pub(crate) type CompileHook = Arc<dyn Fn() + Send + Sync>;

/// The guest, linked and ready to instantiate.
pub(crate) struct Guest {
    pub(super) template: InstancePre<State>,
    pub(super) evaluate: ComponentExportIndex,
    pub(super) run: ComponentExportIndex,
    pub(super) prepare_rows: ComponentExportIndex,
    pub(super) evaluate_rows: ComponentExportIndex,
    pub(super) checkpoint: ComponentExportIndex,
    pub(super) prepare_restore: ComponentExportIndex,
    pub(super) restore: ComponentExportIndex,
}

static ON_DEMAND: OnceLock<Guest> = OnceLock::new();

/// `None` where the pool's address space cannot be reserved.
static POOLED: OnceLock<Option<Guest>> = OnceLock::new();

static LOADING: Mutex<()> = Mutex::new(());

static SLOTS_IN_USE: AtomicU32 = AtomicU32::new(0);

/// The right to one instance from the pool.
pub(super) struct Slot(());

impl Slot {
    fn take() -> Option<Self> {
        let one_more = |used| (used < POOL_SLOTS).then_some(used + 1);
        SLOTS_IN_USE.fetch_update(Ordering::AcqRel, Ordering::Acquire, one_more).ok().map(|_| Self(()))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        SLOTS_IN_USE.fetch_sub(1, Ordering::AcqRel);
    }
}

/// What one instance will be made from.
pub(crate) struct Source {
    pub(super) guest: &'static Guest,
    pub(super) slot: Option<Slot>,
}

#[derive(Clone)]
pub(crate) struct Loader {
    pub cache: Option<PathBuf>,
    pub on_compile: Option<CompileHook>,
    pub jit: bool,
}

impl Loader {
    /// Falls back from the pool when it is full or unavailable.
    pub async fn source(&self, prefer_pool: bool) -> Result<Source, Error> {
        if prefer_pool {
            if POOLED.get().is_none() {
                self.load_in_background(Allocator::Pooled).await?;
            }
            if let Some(Some(guest)) = POOLED.get()
                && let Some(slot) = Slot::take()
            {
                return Ok(Source { guest, slot: Some(slot) });
            }
        }
        loop {
            match ON_DEMAND.get() {
                Some(guest) => return Ok(Source { guest, slot: None }),
                None => self.load_in_background(Allocator::OnDemand).await?,
            }
        }
    }

    /// The caller's stack may be small, and its thread may belong to an executor.
    async fn load_in_background(&self, allocator: Allocator) -> Result<(), Error> {
        let loader = self.clone();
        let loaded = waiting::in_background(move || loader.load(allocator)).await?;
        loaded.map_err(|error| Error::internal(format!("cannot load the interpreter: {error:#}")))
    }

    fn load(&self, allocator: Allocator) -> wasmtime::Result<()> {
        let _only_loader = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        match allocator {
            Allocator::OnDemand if ON_DEMAND.get().is_none() => {
                _ = ON_DEMAND.set(Guest::link(&self.native_code(&engine::new(allocator)?)?)?);
            }
            Allocator::Pooled if POOLED.get().is_none() => {
                let guest = engine::new(allocator).and_then(|engine| Guest::link(&self.native_code(&engine)?));
                _ = POOLED.set(guest.ok());
            }
            _ => {}
        }
        Ok(())
    }

    fn native_code(&self, engine: &Engine) -> wasmtime::Result<Component> {
        let entry = self.cache.as_deref().map(|directory| cache::Entry::new(directory, engine, shipped::digest()));
        let cached = || entry.as_ref()?.load(engine);
        if let Some(component) = cached() {
            return Ok(component);
        }
        if let Some(other) = ON_DEMAND.get().or_else(|| POOLED.get()?.as_ref()) {
            // SAFETY: these bytes have just been made by Wasmtime.
            return unsafe { Component::deserialize(engine, other.template.component().serialize()?) };
        }
        if let Some(hook) = &self.on_compile {
            hook();
        }
        let lock = entry.as_ref().and_then(cache::Entry::lock);
        if let Some(component) = cached() {
            return Ok(component);
        }
        let artifact = engine.precompile_component(shipped::COMPONENT)?;
        if let Some(entry) = entry.as_ref().filter(|_| lock.is_some()) {
            _ = entry.store(&artifact);
        }
        // SAFETY: these bytes have just been made by this engine.
        cached().map_or_else(|| unsafe { Component::deserialize(engine, &artifact) }, Ok)
    }
}

impl Guest {
    fn link(component: &Component) -> wasmtime::Result<Self> {
        let export = |name: &str| {
            component.get_export_index(None, name).ok_or_else(|| wasmtime::format_err!("it does not export `{name}`"))
        };
        Ok(Self {
            template: imports::linker(component.engine())?.instantiate_pre(component)?,
            evaluate: export("evaluate")?,
            run: export("run")?,
            prepare_rows: export("prepare-rows")?,
            evaluate_rows: export("evaluate-rows")?,
            checkpoint: export("checkpoint")?,
            prepare_restore: export("prepare-restore")?,
            restore: export("restore")?,
        })
    }
}
