//! The providers that this build has. Only here does `fuelbox` name the crates behind `http` and `gateway`.

#[cfg_attr(not(feature = "gateway"), path = "no_gateway.rs")]
pub(crate) mod gateway;
#[cfg_attr(not(feature = "http"), path = "no_http.rs")]
pub(crate) mod http;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fuelbox_core::policy::Permissions;
use fuelbox_tools::{Provider, Secrets, Toolbox};

use crate::{Error, HttpPolicy, Mount, Program, Server, ToolLimits, Wording};

/// What the providers need of a policy.
#[cfg_attr(not(feature = "gateway"), allow(dead_code))]
pub(crate) struct Settings<'a> {
    pub permissions: Permissions,
    pub tools: &'a BTreeMap<String, ToolLimits>,
    pub http: &'a HttpPolicy,
    pub servers: &'a BTreeMap<String, Server>,
    pub programs: &'a BTreeMap<String, Program>,
    pub mounts: &'a [Mount],
    pub state: Option<&'a Path>,
}

/// The tools that a sandbox's builder or a request has been given.
#[derive(Debug, Default)]
pub(crate) struct EmbedderTools {
    #[cfg(feature = "tools")]
    pub list: Vec<fuelbox_tools::Tool>,
}

impl EmbedderTools {
    fn into_provider(self) -> Option<Box<dyn Provider>> {
        #[cfg(feature = "tools")]
        return (!self.list.is_empty()).then(|| Box::new(fuelbox_tools::HostTools::new(self.list)) as _);
        #[cfg(not(feature = "tools"))]
        None
    }

    /// `None` if there are none to add.
    pub fn added_to(self, toolbox: &Toolbox) -> Result<Option<Arc<Toolbox>>, Error> {
        self.into_provider().map(|provider| toolbox.clone().with(vec![provider]).map(Arc::new)).transpose()
    }
}

/// Reads the credentials, and starts the policy's MCP servers.
pub(crate) fn open_toolbox(settings: &Settings<'_>, tools: EmbedderTools, wording: &Wording) -> Result<Toolbox, Error> {
    let mut secrets = Secrets::default();
    let providers = [
        http::open(settings, wording, &mut secrets)?,
        tools.into_provider(),
        programs(settings)?,
        gateway::open(settings, wording, &mut secrets)?,
    ];
    let providers = providers.into_iter().flatten().collect();
    Toolbox::open(providers, &settings.permissions, settings.tools, secrets, wording.clone())
}

fn programs(settings: &Settings<'_>) -> Result<Option<Box<dyn Provider>>, Error> {
    if settings.programs.is_empty() {
        return Ok(None);
    }
    #[cfg(feature = "wasi")]
    return Ok(Some(Box::new(fuelbox_tools::ProgramTools::new(settings.programs)?)));
    #[cfg(not(feature = "wasi"))]
    Err(Error::policy("the policy names programs, but fuelbox was built without its `wasi` feature"))
}

/// Checks a policy's `[http]`, `[programs]` and `[servers]`.
pub(crate) fn validate(settings: &Settings<'_>) -> Result<(), Error> {
    programs(settings)?;
    http::validate(settings)?;
    settings.servers.iter().try_for_each(|(name, server)| gateway::validate(name, server))
}

/// Host files that the providers rely on, which no mount may reach.
pub(crate) fn own_files(settings: &Settings<'_>) -> Vec<PathBuf> {
    settings.servers.values().flat_map(gateway::own_files).chain(settings.http.own_files()).collect()
}
