//! Compiling a WASI program, keeping the result, and linking it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wasmtime::component::Component;
use wasmtime::{Engine, Module, Precompiled};

use super::types::Rejection;
use super::{preview1, preview2};
use crate::cache::CacheEntry;
use crate::config::{self, Allocator};
use crate::kind::GuestKind;

/// Within the cache. Its number changes with the way in which modules are rewritten.
const CACHE_FOLDER: &str = "programs-1";
const MAX_OTHERS_CACHED: usize = 31;

/// Makes native code, or without `jit` bytecode for Pulley, of a module or a component. It may take long, and it
/// refuses what is likely to need more than `max_memory`.
pub fn compile(binary: &[u8], jit: bool, max_memory: u64) -> Result<Vec<u8>, Rejection> {
    let Some([_, _, layer, _]) = binary.strip_prefix(b"\0asm").and_then(<[u8]>::first_chunk) else {
        let reason = match binary.trim_ascii_start() {
            [] => "it is empty",
            [b'(', ..] | [b';', b';', ..] => "it is in WebAssembly's text format; convert it with `wasm-tools parse`",
            _ => "it is not WebAssembly",
        };
        return Err(Rejection::Invalid(reason.into()));
    };
    if fuelbox_wasm::estimate_compiler_memory(binary, max_memory).map_err(invalid)? > max_memory {
        return Err(Rejection::Memory);
    }
    fuelbox_wasm::check_instances(binary).map_err(invalid)?;
    let (binary, engine) = (fuelbox_wasm::split_large_copies(binary).map_err(invalid)?, engine(jit).map_err(invalid)?);
    if *layer == 0 { engine.precompile_module(&binary) } else { engine.precompile_component(&binary) }.map_err(invalid)
}

/// A program that is ready to run. Clones are cheap.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Linked>);

pub(super) enum Linked {
    Module(preview1::Linked),
    Component(preview2::Linked),
}

enum Code {
    Module(Module),
    Component(Component),
}

impl Program {
    /// The program whose binary has this SHA-256, if the `cache` folder has its code.
    pub fn cached(digest: &[u8; 32], jit: bool, cache: Option<&Path>) -> Option<Result<Self, Rejection>> {
        let (engine, folder) = (engine(jit).ok()?, cache?.join(CACHE_FOLDER));
        let entry = CacheEntry::new(&folder, &engine, digest);
        // SAFETY: `load_with` passes on only what `store` wrote.
        unsafe { entry.load_with(|path| Code::deserialize_file(&engine, path), |it| Code::deserialize(&engine, it)) }
            .map(Self::link)
    }

    /// Loads compiled code, and keeps it in the `cache` folder if that can be done.
    ///
    /// # Safety
    ///
    /// The `artifact` is executed, so it must be what [`compile`] or [`artifact`](Self::artifact) returned.
    pub unsafe fn load(artifact: &[u8], digest: &[u8; 32], jit: bool, cache: Option<&Path>) -> Result<Self, Rejection> {
        let engine = engine(jit).map_err(invalid)?;
        let folder: Option<PathBuf> = cache.map(|cache| cache.join(CACHE_FOLDER));
        if let Some(mut entry) = folder.as_deref().map(|folder| CacheEntry::new(folder, &engine, digest)) {
            entry.max_others = MAX_OTHERS_CACHED;
            _ = entry.lock().map(|_lock| entry.store(artifact));
        }
        // SAFETY: the caller promises that Wasmtime made these bytes.
        Self::link(unsafe { Code::deserialize(&engine, artifact) }.map_err(invalid)?)
    }

    /// The compiled code, for [`load`](Self::load) in another process.
    pub fn artifact(&self) -> Result<Vec<u8>, Rejection> {
        match &*self.0 {
            Linked::Module(linked) => linked.module().serialize(),
            Linked::Component(linked) => linked.instance_pre().component().serialize(),
        }
        .map_err(invalid)
    }

    fn link(code: Code) -> Result<Self, Rejection> {
        let linked = match code {
            Code::Module(module) => preview1::link(&module).map(Linked::Module),
            Code::Component(component) => preview2::link(&component).map(Linked::Component),
        };
        linked.map(Arc::new).map(Self).map_err(invalid)
    }
}

/// Both are as unsafe as Wasmtime's functions of these names.
impl Code {
    unsafe fn deserialize(engine: &Engine, bytes: &[u8]) -> wasmtime::Result<Self> {
        // SAFETY: the caller vouches for the bytes.
        unsafe {
            match Engine::detect_precompiled(bytes) {
                Some(Precompiled::Component) => Component::deserialize(engine, bytes).map(Self::Component),
                _ => Module::deserialize(engine, bytes).map(Self::Module),
            }
        }
    }

    unsafe fn deserialize_file(engine: &Engine, path: &Path) -> wasmtime::Result<Self> {
        // SAFETY: the caller vouches for the file. Wasmtime turns down one of the other kind.
        unsafe {
            let component = |_| Component::deserialize_file(engine, path).map(Self::Component);
            Module::deserialize_file(engine, path).map(Self::Module).or_else(component)
        }
    }
}

fn engine(jit: bool) -> wasmtime::Result<Engine> {
    config::engine(GuestKind::Program, Allocator::OnDemand, jit)
}

fn invalid(error: impl std::fmt::Display) -> Rejection {
    Rejection::Invalid(format!("{error:#}"))
}
