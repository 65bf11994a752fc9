//! `fuelbox worker`, which `--isolate` starts.

use anyhow::{Result, bail};

use crate::exit::Exit;

pub fn worker() -> Result<Exit> {
    bail!("the worker is not built")
}
