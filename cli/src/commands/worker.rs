//! `fuelbox worker`, which `--isolate` starts.

use anyhow::Result;
use fuelbox::Isolation;

use crate::exit::Exit;

pub fn worker() -> Result<Exit> {
    Isolation::serve_as_worker()?;
    Ok(Exit::Done)
}
