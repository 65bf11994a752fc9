//! `fuelbox exec`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use fuelbox::{Module, Request};

use super::code::run_and_keep;
use crate::exit::Exit;
use crate::input;
use crate::options::{KEY_HELP, Options, path};
use crate::saving::{SessionFlag, SuspendFlag};

#[derive(Args)]
pub struct Exec {
    /// A .wasm file: a WASI preview 1 module, or a WASI 0.2 command component
    #[arg(value_parser = path())]
    module: PathBuf,
    /// Its arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    /// What it reads as standard input: a file, or - for fuelbox's own
    #[arg(long, value_name = "FILE|-")]
    stdin: Option<PathBuf>,
    #[arg(long, help = KEY_HELP)]
    key: Option<String>,
    #[command(flatten)]
    session: SessionFlag,
    #[command(flatten)]
    suspend: SuspendFlag,
    #[command(flatten)]
    pub options: Options,
}

pub fn exec(Exec { module, arguments, stdin, key, session, suspend, options }: Exec) -> Result<Exit> {
    let (sandbox, suspension) = suspend.open(&options, Some(&session))?;
    let mut request = Request::exec(&Module::open(module)?, arguments);
    if let Some(path) = stdin {
        request = request.stdin(input::bytes(&path, sandbox.policy().limits.memory)?);
    }
    run_and_keep(&sandbox, key.into_iter().fold(request, Request::key), &session, &suspension, options.json)
}
