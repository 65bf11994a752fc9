//! The servers' tools as the toolbox sees them.

use std::sync::Arc;

use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::ToolLimits;
use fuelbox_core::{Error, Value, waiting};
use fuelbox_tools::{CallError, CallFuture, Function, PreparedCall, Provider, Secrets, Stubs, ToolCall};

use crate::config::ServerConfig;
use crate::handle::ServerHandle;
use crate::settings::Settings;
use crate::tool::RemoteTool;
use crate::{errors, names};

/// The allowed tools of a policy's servers. Dropping it ends the servers, once no call is under way.
pub struct Gateway(Vec<Arc<RemoteTool>>);

struct RemoteCall(Arc<RemoteTool>);

impl Gateway {
    /// Starts or reaches every server, and adds the credentials that they are given to `secrets`.
    pub fn connect(settings: &Settings<'_>, secrets: &mut Secrets) -> Result<Self, Error> {
        names::check_distinct(settings.servers)?;
        let mut configs = Vec::new();
        for (name, server) in settings.servers {
            let config = ServerConfig::new(name, server, settings, secrets);
            configs.push(config.map_err(|error| errors::of_server(name, error))?);
        }
        let secrets = secrets.clone();
        // The caller may be a task of any runtime, with a small stack. A thread of our own is neither.
        pollster::block_on(waiting::in_background(move || start_all(configs, &secrets)))?.map(Self)
    }
}

fn start_all(configs: Vec<ServerConfig>, secrets: &Secrets) -> Result<Vec<Arc<RemoteTool>>, Error> {
    let handles = Vec::from_iter(configs.into_iter().map(|config| Arc::new(ServerHandle::new(config))));
    let start = |handle: &Arc<ServerHandle>| {
        let handle = Arc::clone(handle);
        waiting::spawn(async move { handle.connection().await })
    };
    let starting = handles.iter().map(start).collect::<Result<Vec<_>, _>>()?;
    let mut tools = Vec::new();
    for (handle, started) in handles.iter().zip(starting) {
        let failed = |error| {
            let masked = errors::rewrite(error, |mut message| {
                secrets.mask_text(&mut message);
                message
            });
            errors::of_server(&handle.config().name, masked)
        };
        let started = pollster::block_on(started).ok_or_else(|| Error::internal("an MCP client panicked"))?;
        for listed in &started.map_err(failed)?.tools {
            tools.push(Arc::new(RemoteTool::new(handle, listed, secrets).map_err(failed)?));
        }
    }
    Ok(tools)
}

impl Provider for Gateway {
    fn functions(&self) -> Vec<Function> {
        self.0
            .iter()
            .map(|tool| tool.signature.function(tool.handle.config().server.limits.clone(), tool.has_effects))
            .collect()
    }

    fn stub(&self, index: usize, stubs: &mut Stubs) {
        self.0[index].signature.stub(stubs);
    }

    fn prepare(&self, index: usize, arguments: &mut Value) -> Result<Box<dyn PreparedCall>, CallError> {
        self.0[index].signature.schema.admit_as_plain_json(arguments)?;
        Ok(Box::new(RemoteCall(Arc::clone(&self.0[index]))))
    }
}

impl PreparedCall for RemoteCall {
    fn has_effects(&self) -> bool {
        self.0.has_effects
    }

    fn start(self: Box<Self>, call: ToolCall, _: &ToolLimits, _: Option<&RunLog>) -> CallFuture {
        Box::pin(self.0.call(call))
    }
}
