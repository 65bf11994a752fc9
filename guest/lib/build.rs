//! Compiles `python/**/*.py` into one file of bytecode and a table of its modules, sorted by name.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use fuelbox_compile::{CompileError, Mode, Options};

const SOURCES: &str = "python";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCES}");
    let mut modules = BTreeMap::new();
    find_modules(Path::new(SOURCES), "", &mut modules)?;

    let (mut bytecode, mut table) = (Vec::new(), String::new());
    for (name, path) in modules {
        let source = fs::read_to_string(&path)?;
        match fuelbox_compile::compile(&source, &Options::new(Mode::Library)) {
            Ok(code) => {
                let start = bytecode.len();
                bytecode.extend(fuelbox_compile::store(&code));
                let (bytes, is_package) = (start..bytecode.len(), path.ends_with("__init__.py"));
                writeln!(table, "Module {{ name: {name:?}, bytes: {bytes:?}, is_package: {is_package} }},")?;
            }
            Err(error) => println!("cargo::error={}:{}: {error}", path.display(), line_of(&error, &source)),
        }
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("bytecode"), bytecode)?;
    fs::write(out.join("modules.rs"), format!("&[\n{table}]\n"))?;
    Ok(())
}

fn find_modules(folder: &Path, prefix: &str, modules: &mut BTreeMap<String, PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            find_modules(&path, &format!("{prefix}{stem}."), modules)?;
        } else if path.extension().is_some_and(|extension| extension == "py") {
            let name = if stem == "__init__" { prefix.trim_end_matches('.').into() } else { format!("{prefix}{stem}") };
            if let Some(other) = modules.insert(name, path.clone()) {
                println!("cargo::error={} and {} are the same module", other.display(), path.display());
            }
        }
    }
    Ok(())
}

fn line_of(error: &CompileError, source: &str) -> usize {
    let CompileError::Syntax { start, .. } = error else { return 1 };
    1 + source.bytes().take(*start as usize).filter(|&byte| byte == b'\n').count()
}
