//! A guest that is linked and ready to instantiate.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use fuelbox_core::Error;
use wasmtime::component::Component;

use crate::cache::CacheEntry;
use crate::config::{self, Allocator};
use crate::error::cannot_load;
use crate::kind::GuestKind;
use crate::meter;
use crate::pages::InitialState;

/// How many instances of one guest can come from its pool at once.
pub(crate) const POOL_SLOTS: u32 = 32;

/// An adapter: what one kind of guest imports and exports. Only this crate implements it.
pub trait Abi: Sized + Send + Sync + 'static {
    /// Fails if `component` imports anything else, or lacks an export.
    #[doc(hidden)]
    fn link(component: &Component) -> wasmtime::Result<Self>;
}

/// What has to be known of a guest besides its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuestInfo {
    /// The SHA-256 of the component, which names its compiled code in the cache.
    pub digest: [u8; 32],
    /// The bytes that the memory limit leaves out, since they are the same for every run: the stack and the read-only
    /// data, or all that a runtime starts with.
    pub fixed_memory: u64,
    /// What it is like.
    pub kind: GuestKind,
}

impl GuestInfo {
    /// The most bytes that the guest may pass at once, given its memory limit.
    /// Each list or string that an honest guest passes lies in its memory, so this bounds only a hostile one.
    pub fn max_transfer(&self, memory_limit: u64) -> usize {
        usize::try_from(memory_limit.saturating_add(self.fixed_memory)).unwrap_or(usize::MAX)
    }
}

/// A guest's compiled code for one engine, with its imports resolved.
pub(crate) struct Linked<A> {
    pub abi: A,
    pub component: Component,
    pub info: GuestInfo,
    /// Noted when a session first needs it.
    pub initial_state: OnceLock<InitialState>,
    slots_in_use: AtomicU32,
}

impl<A: Abi> Linked<A> {
    pub fn new(component: Component, info: GuestInfo) -> wasmtime::Result<Arc<Self>> {
        let abi = A::link(&component)?;
        Ok(Arc::new(Self { abi, component, info, initial_state: OnceLock::new(), slots_in_use: AtomicU32::new(0) }))
    }
}

/// What one instance is made from. If that comes from the pool, this holds its slot until it is dropped.
pub struct Template<A> {
    pub(crate) linked: Arc<Linked<A>>,
    holds_slot: bool,
}

impl<A: Abi> Template<A> {
    pub(crate) fn without_slot(linked: &Arc<Linked<A>>) -> Self {
        Self { linked: Arc::clone(linked), holds_slot: false }
    }

    /// `None` if the pool is full.
    pub(crate) fn with_slot(linked: &Arc<Linked<A>>) -> Option<Self> {
        let one_more = |used| (used < POOL_SLOTS).then_some(used + 1);
        linked.slots_in_use.fetch_update(Ordering::AcqRel, Ordering::Acquire, one_more).ok()?;
        Some(Self { linked: Arc::clone(linked), holds_slot: true })
    }

    /// Loads a guest without compiling it, for a process that has one instance at a time. The code comes from the
    /// `cache` folder, or else from `fetch`.
    ///
    /// # Safety
    ///
    /// What `fetch` returns is executed, so it must be what [`Guest::artifact`](crate::Guest::artifact) returned.
    pub unsafe fn precompiled(
        info: GuestInfo,
        jit: bool,
        cache: Option<&Path>,
        fetch: impl FnOnce() -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        let load = || {
            let engine = |allocator| config::engine(info.kind, allocator, jit);
            let engine = engine(Allocator::Pooled(1)).or_else(|_| engine(Allocator::OnDemand))?;
            let component = match cache.and_then(|folder| CacheEntry::new(folder, &engine, &info.digest).load(&engine))
            {
                Some(component) => component,
                // SAFETY: the caller promises that Wasmtime made these bytes.
                None => unsafe { Component::deserialize(&engine, fetch()?) }?,
            };
            Linked::new(component, info)
        };
        Ok(Self::without_slot(&load().map_err(cannot_load)?))
    }

    /// The fuel that an instance burns between two yields.
    pub fn yield_interval(&self) -> u64 {
        meter::yield_interval(self.linked.component.engine())
    }
}

impl<A> Drop for Template<A> {
    fn drop(&mut self) {
        if self.holds_slot {
            self.linked.slots_in_use.fetch_sub(1, Ordering::AcqRel);
        }
    }
}
