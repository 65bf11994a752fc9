//! The tools of other MCP servers.

use std::path::PathBuf;
use std::sync::Arc;

use fuelbox_gateway::{Gateway, StateFolder};
pub(super) use fuelbox_gateway::{own_files, validate};
use fuelbox_tools::{Provider, Secrets};

use super::Settings;
use crate::{Error, Wording};

/// The gateway quotes these errors within its own, so they are worded here.
struct WordedState(fuelbox_files::StateFolder, Wording);

impl StateFolder for WordedState {
    fn path(&self) -> Result<PathBuf, Error> {
        self.0.path().map_err(|error| error.worded(&self.1))
    }

    fn prepare(&self) -> Result<(), Error> {
        self.0.open().map(drop).map_err(|error| error.worded(&self.1))
    }
}

fn gateway_settings<'a>(settings: &'a Settings<'_>, wording: &'a Wording) -> fuelbox_gateway::Settings<'a> {
    let Settings { permissions, tools, http, servers, mounts, state, .. } = settings;
    let state = Arc::new(WordedState(fuelbox_files::StateFolder::new(state.map(PathBuf::from)), wording.clone()));
    fuelbox_gateway::Settings { servers, tool_limits: tools, http, mounts, permissions, state, wording }
}

pub(super) fn open(
    settings: &Settings<'_>,
    wording: &Wording,
    secrets: &mut Secrets,
) -> Result<Option<Box<dyn Provider>>, Error> {
    if settings.servers.is_empty() {
        return Ok(None);
    }
    Ok(Some(Box::new(Gateway::connect(&gateway_settings(settings, wording), secrets)?)))
}

pub(crate) fn describe(settings: &Settings<'_>, wording: &Wording, warnings: &mut Vec<String>) -> Vec<String> {
    fuelbox_gateway::describe(&gateway_settings(settings, wording), warnings)
}
