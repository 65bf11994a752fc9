//! Compiles the programs in `programs/` to WebAssembly.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Preview1,
    Preview2,
}

/// The module or component made from `programs/NAME.rs`.
pub fn rust(name: &str, target: Target) -> PathBuf {
    let triple = match target {
        Target::Preview1 => "wasm32-wasip1",
        Target::Preview2 => "wasm32-wasip2",
    };
    // Wine cannot start this machine's rustc, so `cargo xtask wine` compiles beforehand.
    if let Some(built) = env::var_os("FUELBOX_TEST_MODULES") {
        return Path::new(&built).join(triple).join(name).with_extension("wasm");
    }
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "-Copt-level=1", "-Ccodegen-units=1", "-Cstrip=debuginfo", "--target", triple]);
    once(rustc, &format!("{name}.rs"), triple)
}

/// The preview 1 module made from `programs/NAME.c`, by the `ziglang` of the `python` on PATH.
#[cfg(target_os = "linux")]
pub fn c(name: &str) -> PathBuf {
    let mut zig = Command::new("python");
    zig.args(["-m", "ziglang", "cc", "--target=wasm32-wasi", "-O1", "-Wall", "-Werror"]);
    // Zig compiles its C library on first use, and keeps it here.
    zig.env("ZIG_GLOBAL_CACHE_DIR", output("zig")).env("ZIG_LOCAL_CACHE_DIR", output("zig"));
    once(zig, &format!("{name}.c"), "c")
}

fn output(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("wasi").join(folder)
}

/// Compiles on the first call for a program. Other tests that want the same one wait for it.
fn once(compiler: Command, source: &str, folder: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<PathBuf, Arc<OnceLock<()>>>> = Mutex::new(BTreeMap::new());
    let module = output(folder).join(source).with_extension("wasm");
    let built = Arc::clone(BUILT.lock().unwrap().entry(module.clone()).or_default());
    built.get_or_init(|| compile(compiler, source, &module));
    module
}

fn compile(mut compiler: Command, source: &str, module: &Path) {
    let folder = module.parent().unwrap();
    fs::create_dir_all(folder).unwrap();
    // Another process may be reading the last build, so this one is renamed into place.
    let scratch = tempfile::tempdir_in(folder).unwrap();
    let fresh = scratch.path().join(module.file_name().unwrap());
    // The command's tests use this file too.
    let mut sources = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|top| top.join("tests/wasi/programs"));
    compiler.current_dir(sources.find(|folder| folder.is_dir()).unwrap());
    let result = compiler.arg(source).arg("-o").arg(&fresh).output();
    let result = result.unwrap_or_else(|error| panic!("{compiler:?}: {error}"));
    assert!(result.status.success(), "{compiler:?}\n{}", String::from_utf8_lossy(&result.stderr));
    fs::rename(fresh, module).unwrap();
}
