//! Chores of the repository.

mod arm;
mod compare;
mod fuel;
mod guest;
mod macos;
mod record;
mod runtime;
mod snapshot;
mod stamp;
mod wine;

use std::env;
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
    /// Build the CPython runtime from source, into target/runtime/out. Needs Python 3.11, make, patch and micromamba
    Runtime(runtime::Options),
    /// A step of the runtime's build: generate the glue's C bindings
    #[command(hide = true)]
    RuntimeBindings { folder: PathBuf },
    /// A step of the runtime's build: make a component of the module, and initialise it
    #[command(hide = true)]
    RuntimeSnapshot { module: PathBuf, library: PathBuf, output: PathBuf },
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
    /// Build for Windows and run the tests under Wine. Needs Wine, MinGW and the x86_64-pc-windows-gnu target
    Wine {
        /// For the test harness, such as part of a test's name. The C program and the fuel are then not checked
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Build for ARM Linux and run the library's tests under QEMU. Needs the aarch64-unknown-linux-gnu target
    Arm {
        /// For the test harness, such as part of a test's name. Fuel and access lists are then not checked
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Type-check for Apple silicon, and compile the guest for it. Needs the aarch64-apple-darwin target
    Macos {
        /// A Python in which ziglang is installed
        #[arg(long, default_value = "python3")]
        python: PathBuf,
        /// Instead, build and link the executable, and check what it imports
        #[arg(long)]
        link: bool,
    },
    /// Print the fuel of a fixed set of programs, which must be the same on every platform
    Fuel {
        /// Instead, rewrite the figures that `fuelbox doctor` expects
        #[arg(long)]
        record: bool,
    },
}

pub fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask lies in the repository")?;
    match Chore::parse() {
        Chore::Guest { check: true, .. } => guest::check(root),
        Chore::Guest { quick: true, .. } => guest::ship(root, true),
        Chore::Guest { .. } => guest::ship(root, false).and_then(|()| fuel::record(root)),
        Chore::Runtime(options) => runtime::build(root, &options),
        Chore::RuntimeBindings { folder } => runtime::write_bindings(root, &folder),
        Chore::RuntimeSnapshot { module, library, output } => runtime::write_guest(root, &module, &library, &output),
        Chore::Compare(options) => compare::compare(root, &options),
        Chore::Record { python, filter } => record::record(root, &python, filter.as_deref().unwrap_or_default()),
        Chore::Wine { arguments } => wine::test(root, &arguments),
        Chore::Arm { arguments } => arm::test(root, &arguments),
        Chore::Macos { python, link: false } => macos::check(root, &python),
        Chore::Macos { python, link: true } => macos::link(root, &python),
        Chore::Fuel { record: false } => fuel::print(root),
        Chore::Fuel { record: true } => fuel::record(root),
    }
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(folder);
    // `cargo run` sets these, and ring's build script runs again whenever they change.
    let describes_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| describes_xtask(&name.to_string_lossy())) {
        cargo.env_remove(name);
    }
    cargo
}

fn target_directory() -> Result<PathBuf> {
    // This program is release/examples/xtask in it.
    Ok(env::current_exe()?.ancestors().nth(3).context("cannot find the target folder")?.into())
}

fn build_fuelbox(root: &Path) -> Result<PathBuf> {
    output_of(cargo(root).args(["build", "--release"]))?;
    Ok(target_directory()?.join("release/fuelbox").with_extension(env::consts::EXE_EXTENSION))
}

/// Runs a command that must succeed, with its output shown.
fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}

/// The standard output of a command that must succeed.
fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
