//! Chores of the repository.

mod compare;
mod guest;
mod record;
mod snapshot;
mod stamp;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "Chores of the fuelbox repository")]
enum Chore {
    /// Build the interpreter into the component that the host ships. Needs the wasm32-wasip2 target
    Guest {
        /// Change nothing, and fail if the shipped guest is not what the sources give
        #[arg(long, conflicts_with = "quick")]
        check: bool,
        /// Build incrementally and without LTO. The result is slower, and never passes --check
        #[arg(long)]
        quick: bool,
    },
    /// Time benches/programs beside CPython, and beside Monty and Eryx where they are installed
    Compare(compare::Options),
    /// Record the expected output of the Python tests from real CPython 3.13
    Record {
        /// The interpreter to record from
        #[arg(long, default_value = "python3.13")]
        python: PathBuf,
        /// Only tests whose path contains this
        filter: Option<String>,
    },
}

pub fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask lies in the repository")?;
    match Chore::parse() {
        Chore::Guest { check: true, .. } => guest::check(root),
        Chore::Guest { quick, .. } => guest::ship(root, quick),
        Chore::Compare(options) => compare::compare(root, &options),
        Chore::Record { python, filter } => record::record(root, &python, filter.as_deref().unwrap_or_default()),
    }
}

/// The standard output of a command that must succeed.
fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
