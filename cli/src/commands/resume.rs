//! `fuelbox resume`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use fuelbox::{Request, saved_file};
use serde_json::json;

use super::code;
use crate::exit::Exit;
use crate::options::Options;
use crate::saving::{SessionFlag, SuspendFlag};
use crate::terminal;

#[derive(Args)]
#[command(after_help = "Give it the flags or the policy that the run had. Without an answer, it shows the question.")]
pub struct Resume {
    /// What --suspend wrote
    file: PathBuf,
    /// Answer yes
    #[arg(long, conflicts_with = "deny")]
    approve: bool,
    /// Answer no
    #[arg(long)]
    deny: bool,
    #[command(flatten)]
    session: SessionFlag,
    #[command(flatten)]
    suspend: SuspendFlag,
    #[command(flatten)]
    pub options: Options,
}

pub fn resume(Resume { file, approve, deny, session, suspend, options }: Resume) -> Result<Exit> {
    let is_same_file = suspend
        .path()
        .and_then(|next| next.canonicalize().ok())
        .is_some_and(|next| file.canonicalize().is_ok_and(|file| file == next));
    ensure!(
        !is_same_file,
        "--suspend needs another file, or repeating this command would answer the next question too"
    );
    let (sandbox, next) = suspend.open(&options, Some(&session))?;
    let bytes = saved_file::read(&file, &sandbox)?;
    if !approve && !deny {
        let waiting = sandbox.waiting(&bytes)?;
        terminal::output_line(&match options.json {
            true => json!({ "status": "suspended", "waiting": waiting }).to_string(),
            false => format!("it waits for {waiting}"),
        });
        terminal::check()?;
        return Ok(Exit::Suspended);
    }
    code::run_and_keep(&sandbox, Request::resume(bytes, approve), &session, &next, options.json)
}
