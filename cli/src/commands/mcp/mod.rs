//! `fuelbox mcp`.

use anyhow::{Result, bail};
use clap::Args;

use crate::exit::Exit;
use crate::options::Options;

#[derive(Args)]
pub struct Mcp {
    #[command(flatten)]
    pub options: Options,
}

pub fn mcp(_arguments: Mcp) -> Result<Exit> {
    bail!("the server is not built")
}
