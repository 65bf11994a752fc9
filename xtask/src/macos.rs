//! What can be checked of macOS without a Mac.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use wasmtime::{Config, Engine};

use crate::{cargo, guest, output_of, run};

const TARGET: &str = "aarch64-apple-darwin";

pub fn check(root: &Path, python: &Path) -> Result<()> {
    type_check(root, python)?;
    let component = fs::read(root.join(guest::SHIPPED))?;
    let code = compile(&component).map_err(|error| anyhow!("{error:?}")).context("cannot compile the guest")?;
    // Wasmtime's artifacts are ELF on every system, and this is where ELF names the processor.
    const ARM64: u16 = 183;
    ensure!(code[18..20] == ARM64.to_le_bytes(), "the guest was compiled for another processor");
    println!("the guest compiles to {} bytes for {TARGET}", code.len());
    Ok(())
}

/// Build scripts compile C even for this.
fn type_check(root: &Path, python: &Path) -> Result<()> {
    let found = output_of(Command::new(python).args(["-c", "import sys, ziglang; print(sys.executable, end='')"]));
    let python =
        String::from_utf8(found.context("this needs `pip install ziglang`, in the Python named by --python")?)?;
    let mut clippy = cargo(root);
    // In release, the build scripts and macros are those of the tests.
    clippy.args(["clippy", "--release", "--workspace", "--all-targets", "--target", TARGET, "--", "-Dwarnings"]);
    clippy.env("CC_aarch64_apple_darwin", root.join("xtask/macos/cc"));
    clippy.env("AR_aarch64_apple_darwin", root.join("xtask/macos/ar"));
    run(clippy.env("ZIG_PYTHON", python))
}

fn compile(component: &[u8]) -> wasmtime::Result<Vec<u8>> {
    let mut config = Config::new();
    // The host's settings, as far as they change the code.
    config.consume_fuel(true).cranelift_nan_canonicalization(true).wasm_relaxed_simd(false);
    Engine::new(config.target(TARGET)?)?.precompile_component(component)
}
