//! `fuelbox policy`.

use anyhow::Result;
use fuelbox::Channel;

use crate::exit::Exit;
use crate::{arguments, terminal};

pub fn policy(arguments::Policy { stubs, options }: arguments::Policy) -> Result<Exit> {
    let exposure = options.policy()?.exposure()?;
    if stubs {
        terminal::write(Channel::Stdout, options.sandbox()?.tool_stubs().as_bytes());
    } else if options.json {
        terminal::output_line(&serde_json::to_string(&exposure)?);
    } else {
        terminal::write(Channel::Stdout, exposure.to_string().as_bytes());
    }
    terminal::check()?;
    Ok(Exit::Done)
}
