//! Wasmtime's settings. Both allocators run the same native code.

use std::num::NonZeroUsize;

use wasmtime::{Config, Enabled, Engine, InstanceAllocationStrategy, PoolingAllocationConfig, WasmFeatures};

use crate::kind::GuestKind;

/// Ample for the depth at which the guest's own guards fire, on any platform.
const GUEST_STACK: usize = 32 << 20;

/// What a native program's main thread has.
const PROGRAM_STACK: usize = 8 << 20;

const MAX_BACKTRACE_FRAMES: usize = 50;

/// Imports, and through them the embedder's output sink, run on top of the guest's stack.
const HOST_STACK: usize = 2 << 20;

/// Up to this size, a runtime's initial memory is mapped copy-on-write however many zeros it holds.
const MAX_RUNTIME_IMAGE: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Allocator {
    OnDemand,
    /// For this many runs at once. Each slot reserves 4 GiB of address space for each memory.
    Pooled(u32),
}

/// Without `jit`, the guest is compiled to bytecode for Pulley, Wasmtime's interpreter, and nothing is made executable.
pub(crate) fn engine(kind: GuestKind, allocator: Allocator, jit: bool) -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .cranelift_nan_canonicalization(true)
        .wasm_relaxed_simd(kind != GuestKind::Interpreter)
        .relaxed_simd_deterministic(true)
        .wasm_memory64(false)
        .wasm_multi_memory(false)
        .wasm_gc(false)
        .wasm_features(WasmFeatures::EXCEPTIONS | WasmFeatures::GC_TYPES, kind != GuestKind::Interpreter)
        .max_wasm_stack(GUEST_STACK)
        .async_stack_size(GUEST_STACK + HOST_STACK)
        // A backtrace of the interpreter helps nobody, and its tables slow every start.
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .native_unwind_info(cfg!(windows) && jit)
        // Mach ports do not survive `fork`.
        .macos_use_mach_ports(false);
    if kind == GuestKind::Runtime {
        config.memory_guaranteed_dense_image_size(MAX_RUNTIME_IMAGE);
    }
    if kind == GuestKind::Program {
        config
            .wasm_multi_memory(true)
            .max_wasm_stack(PROGRAM_STACK)
            .async_stack_size(PROGRAM_STACK + HOST_STACK)
            .wasm_backtrace_max_frames(NonZeroUsize::new(MAX_BACKTRACE_FRAMES))
            // Whether an image can be mapped depends on the system, and fuel must not.
            .memory_init_cow(false);
    }
    if !jit {
        config.target(&format!("pulley{}{}", usize::BITS, if cfg!(target_endian = "big") { "be" } else { "" }))?;
    }
    if address_space_is_scarce(kind) {
        wasmtime::ensure!(allocator == Allocator::OnDemand, "there is no address space for a pool");
        // Every access is then bounds-checked, which is slower, and is other native code.
        config.memory_reservation(0).memory_guard_size(64 << 10).memory_reservation_for_growth(256 << 20);
    } else if let Allocator::Pooled(slots) = allocator {
        config.allocation_strategy(InstanceAllocationStrategy::Pooling(pool(kind, slots)));
    }
    Engine::new(&config)
}

/// Whether `ulimit -v` rules out the 4 GiB that each memory of an instance usually reserves.
#[cfg_attr(not(unix), expect(unused_variables))]
fn address_space_is_scarce(kind: GuestKind) -> bool {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .is_some_and(|bytes| bytes < u64::from(kind.memories()) * (6 << 30));
    #[cfg(not(unix))]
    false
}

fn pool(kind: GuestKind, slots: u32) -> PoolingAllocationConfig {
    // Without a scan for dirty pages, all that stays resident has to be cleared after every run.
    let (resident, table_elements) = match kind {
        GuestKind::Interpreter => (4 << 20, 1 << 16),
        GuestKind::Runtime | GuestKind::Program => (16 << 20, 1 << 18),
    };
    let resident = if PoolingAllocationConfig::is_pagemap_scan_available() { resident } else { 64 << 10 };
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(slots)
        .total_memories(kind.memories() * slots)
        .total_stacks(slots)
        .total_tables(4 * slots)
        .total_core_instances(8 * slots)
        .table_elements(table_elements)
        .max_core_instance_size(64 * table_elements)
        .max_component_instance_size(128 * table_elements)
        .linear_memory_keep_resident(resident)
        .table_keep_resident(resident)
        .pagemap_scan(Enabled::Auto);
    #[cfg(feature = "exceptions")]
    pool.total_gc_heaps(slots);
    pool
}
