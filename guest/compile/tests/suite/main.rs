//! The compiler on its own. What the code does when it runs is tested by the Python files in `tests/python`.

mod allowlist;
mod code;
mod errors;
mod size;
mod verifier;

use fuelbox_compile::bytecode::Code;
use fuelbox_compile::{CompileError, Mode, Options};

/// Compiles and verifies.
fn compile(source: &str, mode: Mode) -> Result<Code, CompileError> {
    fuelbox_compile::compile(source, &Options::new(mode)).inspect(|code| verifier::verify(code, 0))
}

fn python_files(folder: &std::path::Path) -> Vec<String> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: std::path::PathBuf| match path.extension() {
        _ if path.is_dir() => python_files(&path),
        Some(extension) if extension == "py" => vec![std::fs::read_to_string(path).unwrap()],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(read).collect()
}

fn sources_in(folder: &str) -> Vec<String> {
    let sources = python_files(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    assert!(!sources.is_empty());
    sources
}
