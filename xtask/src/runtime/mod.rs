//! Builds the CPython runtime. The recipes are in runtimes/cpython, and call back for the two steps that are here.

mod component;
mod imports;

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::Args;

pub use self::component::{write_bindings, write_guest};
use crate::{build_fuelbox, run, target_directory};

#[derive(Args)]
pub struct Options {
    /// Then install it, as `fuelbox runtime install` does
    #[arg(long, conflicts_with = "arguments")]
    install: bool,
    /// For the build itself, such as the names of steps. `-- --help` lists them
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub fn build(root: &Path, options: &Options) -> Result<()> {
    let target = target_directory()?.join("runtime");
    let mut build = Command::new("python3");
    build.args(["-B", "-m", "build", "--target"]).arg(&target).args(&options.arguments);
    run(build.current_dir(root.join("runtimes/cpython")).env("FUELBOX_XTASK", env::current_exe()?))?;
    let file = target.join("out/runtime/fuelbox-cpython.runtime");
    if options.install {
        run(Command::new(build_fuelbox(root)?).args(["runtime", "install"]).arg(file))?;
    } else if options.arguments.is_empty() {
        println!("built {}, and its wheel in {}", file.display(), target.join("out/wheel").display());
    }
    Ok(())
}
