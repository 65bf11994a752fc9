//! Lays out the component's memory, and replaces parts of the C library.

/// The interpreter guards its depth against 4 MiB. The rest puts the busy end of the stack in the same page table as
/// the data, which leaves the host one table fewer to scan for dirty pages.
const STACK_SIZE: usize = (4 << 20) + (64 << 10);

/// The functions that `src/libc.rs` stands in for.
const REPLACED: [&str; 4] = ["getenv", "getcwd", "write", "writev"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() != Ok("wasm32") {
        return;
    }
    // With the stack first, an overflow traps rather than overwrite anything.
    println!("cargo::rustc-link-arg=--stack-first");
    println!("cargo::rustc-link-arg=-zstack-size={STACK_SIZE}");
    for function in REPLACED {
        println!("cargo::rustc-link-arg=--wrap={function}");
    }
}
