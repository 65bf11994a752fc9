//! Regenerates `tests/python/**/*.out`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::output_of;

pub fn record(root: &Path, python: &Path, filter: &str) -> Result<()> {
    let identify = "import sys; print(sys.implementation.name, *sys.version_info[:2]); print(sys.executable)";
    let identity = output_of(Command::new(python).args(["-c", identify])).context("name CPython 3.13 with --python")?;
    let identity = String::from_utf8(identity)?;
    let (version, executable) = identity.split_once('\n').context("the interpreter did not identify itself")?;
    ensure!(version.trim() == "cpython 3 13", "{} is {version}, not CPython 3.13", python.display());

    let (mut recorded, mut changed) = (0, 0);
    for entry in WalkDir::new(root.join("tests/python")).sort_by_file_name() {
        let test = entry?.into_path();
        let name = test.strip_prefix(root)?.to_string_lossy();
        if !name.ends_with(".py") || !name.contains(filter) {
            continue;
        }
        let output = run(executable.trim(), &test).with_context(|| name.to_string())?;
        let expected = test.with_extension("out");
        if fs::read(&expected).ok().as_ref() != Some(&output) {
            fs::write(&expected, output)?;
            println!("changed: {name}");
            changed += 1;
        }
        recorded += 1;
    }
    println!("{recorded} recorded, {changed} changed");
    Ok(())
}

/// Runs a test as the sandbox does: as `main.py`, in an empty working directory.
fn run(python: &str, test: &Path) -> Result<Vec<u8>> {
    let (source, scratch) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let main = source.path().join("main.py");
    fs::copy(test, &main)?;
    let mut command = Command::new(python);
    command.args(["-B", "-s", "-X", "utf8"]).arg(main).current_dir(&scratch);
    output_of(command.env("TZ", "UTC").env("PYTHONHASHSEED", "0").env_remove("PYTHONPATH"))
}
