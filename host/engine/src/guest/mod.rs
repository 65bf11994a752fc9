//! A guest as a value. It loads its code once for each allocator and kind of code, and its clones share that.

mod installation;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, io};

use fuelbox_core::fork::PerProcess;
use fuelbox_core::{Error, waiting};
use sha2::{Digest, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

use crate::cache::CacheEntry;
use crate::config::{self, Allocator};
use crate::error::cannot_load;
use crate::kind::GuestKind;
use crate::template::{Abi, GuestInfo, Linked, POOL_SLOTS, Template};

/// What is called before a guest is compiled, which takes a while.
pub type CompileHook = Arc<dyn Fn() + Send + Sync>;

/// How a guest's code is loaded.
#[derive(Clone)]
pub struct LoadOptions {
    /// Whether the guest is compiled to native code, rather than to bytecode for Pulley.
    pub jit: bool,
    /// The folder where compiled code is kept from one process to the next.
    pub cache: Option<PathBuf>,
    /// Called if there is no compiled code yet.
    pub on_compile: Option<CompileHook>,
}

/// A WebAssembly component with the imports and exports of `A`. Clones are cheap, and share its compiled code.
pub struct Guest<A>(Arc<Shared<A>>);

struct Shared<A> {
    source: Source,
    info: GuestInfo,
    native: Loaded<A>,
    pulley: Loaded<A>,
}

/// Where the component is. It is read only to be compiled.
enum Source {
    Bytes(Cow<'static, [u8]>),
    Reader(Box<dyn Fn() -> io::Result<Vec<u8>> + Send + Sync>),
}

/// One kind of code, for each allocator.
struct Loaded<A> {
    on_demand: OnceLock<Arc<Linked<A>>>,
    /// `None` where the pool's address space cannot be reserved.
    pooled: OnceLock<Option<Arc<Linked<A>>>>,
    /// The child of a `fork` must not wait for a thread that it does not have.
    loading: PerProcess<Mutex<()>>,
}

impl<A: Abi> Guest<A> {
    /// The memory limit leaves out `fixed_memory` bytes. The component is not checked until it is loaded.
    pub fn new(component: Vec<u8>, fixed_memory: u64) -> Self {
        let info = GuestInfo { digest: Sha256::digest(&component).into(), fixed_memory, kind: GuestKind::Interpreter };
        Self::with_info(component.into(), info)
    }

    /// A guest whose component is read, and checked against the digest, only if it has to be compiled.
    pub fn from_reader(read: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static, info: GuestInfo) -> Self {
        Self::with_source(Source::Reader(Box::new(read)), info)
    }

    pub(crate) fn with_info(component: Cow<'static, [u8]>, info: GuestInfo) -> Self {
        Self::with_source(Source::Bytes(component), info)
    }

    fn with_source(source: Source, info: GuestInfo) -> Self {
        let empty = || Loaded { on_demand: OnceLock::new(), pooled: OnceLock::new(), loading: PerProcess::new() };
        Self(Arc::new(Shared { source, info, native: empty(), pulley: empty() }))
    }

    /// What tells it from other guests.
    pub fn info(&self) -> GuestInfo {
        self.0.info
    }

    /// Loads the guest if need be. It falls back from the pool when that is full or unavailable.
    pub async fn template(&self, options: &LoadOptions, prefer_pool: bool) -> Result<Template<A>, Error> {
        if prefer_pool {
            let pooled = &self.loaded(options).pooled;
            if pooled.get().is_none() {
                self.load_in_background(options, Allocator::Pooled(POOL_SLOTS)).await?;
            }
            if let Some(template) = pooled.get().and_then(|linked| Template::with_slot(linked.as_ref()?)) {
                return Ok(template);
            }
        }
        self.on_demand(options).await.map(Template::without_slot)
    }

    /// The compiled code, for [`Template::precompiled`] in another process.
    pub async fn artifact(&self, options: &LoadOptions) -> Result<Vec<u8>, Error> {
        self.on_demand(options).await?.component.serialize().map_err(cannot_load)
    }

    fn component(&self) -> wasmtime::Result<Cow<'_, [u8]>> {
        match &self.0.source {
            Source::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Source::Reader(read) => {
                let bytes = read()?;
                wasmtime::ensure!(Sha256::digest(&bytes)[..] == self.0.info.digest, "its file is damaged");
                Ok(bytes.into())
            }
        }
    }

    async fn on_demand(&self, options: &LoadOptions) -> Result<&Arc<Linked<A>>, Error> {
        loop {
            match self.loaded(options).on_demand.get().or_else(|| self.map_cached(options)) {
                Some(linked) => return Ok(linked),
                None => self.load_in_background(options, Allocator::OnDemand).await?,
            }
        }
    }

    /// Mapping an interpreter's code takes about as long as a guest runs between two yields, so it needs no thread.
    fn map_cached(&self, options: &LoadOptions) -> Option<&Arc<Linked<A>>> {
        let info = self.info();
        let folder = options.cache.as_deref().filter(|_| info.kind == GuestKind::Interpreter)?;
        let engine = config::engine(info.kind, Allocator::OnDemand, options.jit).ok()?;
        let linked = Linked::new(CacheEntry::new(folder, &engine, &info.digest).load(&engine)?, info).ok()?;
        Some(self.loaded(options).on_demand.get_or_init(|| linked))
    }

    fn loaded(&self, options: &LoadOptions) -> &Loaded<A> {
        if options.jit { &self.0.native } else { &self.0.pulley }
    }

    /// The caller's stack may be small, and its thread may belong to an executor.
    async fn load_in_background(&self, options: &LoadOptions, allocator: Allocator) -> Result<(), Error> {
        let (guest, options) = (self.clone(), options.clone());
        waiting::in_background(move || guest.load(&options, allocator)).await?.map_err(cannot_load)
    }

    fn load(&self, options: &LoadOptions, allocator: Allocator) -> wasmtime::Result<()> {
        let Loaded { on_demand, pooled, loading } = self.loaded(options);
        let _only_loader = loading.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner);
        let engine = || config::engine(self.0.info.kind, allocator, options.jit);
        let link = || Linked::new(self.compiled(options, &engine()?)?, self.info());
        match allocator {
            Allocator::OnDemand if on_demand.get().is_none() => _ = on_demand.set(link()?),
            Allocator::Pooled(_) if pooled.get().is_none() => _ = pooled.set(link().ok()),
            _ => {}
        }
        Ok(())
    }

    /// Takes the code from the cache, or from the other allocator, and compiles it only if neither has it.
    fn compiled(&self, options: &LoadOptions, engine: &Engine) -> wasmtime::Result<Component> {
        let entry = options.cache.as_deref().map(|folder| CacheEntry::new(folder, engine, &self.0.info.digest));
        let cached = || entry.as_ref()?.load(engine);
        if let Some(component) = cached() {
            return Ok(component);
        }
        let loaded = self.loaded(options);
        if let Some(other) = loaded.on_demand.get().or_else(|| loaded.pooled.get()?.as_ref()) {
            // SAFETY: these bytes have just been made by Wasmtime.
            return unsafe { Component::deserialize(engine, other.component.serialize()?) };
        }
        if let Some(hook) = &options.on_compile {
            hook();
        }
        let lock = entry.as_ref().and_then(CacheEntry::lock);
        if let Some(component) = cached() {
            return Ok(component);
        }
        let artifact = engine.precompile_component(&self.component()?)?;
        if let Some(entry) = entry.as_ref().filter(|_| lock.is_some()) {
            _ = entry.store(&artifact);
        }
        // SAFETY: these bytes have just been made by this engine.
        cached().map_or_else(|| unsafe { Component::deserialize(engine, &artifact) }, Ok)
    }
}

impl<A> Clone for Guest<A> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<A> fmt::Debug for Guest<A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Guest").field(&hex::encode(self.0.info.digest)).finish()
    }
}
