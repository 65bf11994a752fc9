//! A tool as its server describes it, made into one that code can call. The description is hostile input.

use std::sync::Arc;

use fuelbox_core::{Error, Value};
use fuelbox_tools::{Secrets, Signature};

use crate::handle::ServerHandle;
use crate::names::function_name;
use crate::result::WRAPPER;
use crate::{listing, schema};

pub(crate) struct RemoteTool {
    pub handle: Arc<ServerHandle>,
    /// The server's name for it.
    pub name: String,
    pub signature: Signature,
    /// Whether its result is the one member of an object.
    pub is_wrapped: bool,
    pub has_effects: bool,
}

impl RemoteTool {
    pub fn new(handle: &Arc<ServerHandle>, listed: &Value, secrets: &Secrets) -> Result<Self, Error> {
        let (config, name) = (handle.config(), listing::name_of(listed).to_owned());
        let simplified = |member| schema::simplify(listed.get(member).unwrap_or(&Value::None), secrets);
        let parameters = simplified("inputSchema")
            .map(opened)
            .and_then(|parameters| parameters.to_plain_json().map_err(Error::policy));
        let parameters =
            parameters.map_err(|cause| Error::policy(format!("the schema of its tool '{name}' {cause}")))?;
        // Only stubs use it, so a tool is none the worse without.
        let returns = simplified("outputSchema").ok();
        let wrapped = returns.as_ref().and_then(unwrapped).cloned();
        let (has_effects, is_wrapped) = (!config.server.read_only.contains(&name), wrapped.is_some());

        let description = listed.get("description").and_then(Value::as_str).unwrap_or_default();
        let signature = Signature {
            description: schema::clean_description(description, secrets),
            returns: wrapped.or(returns),
            ..Signature::new(function_name(&config.name, &name), &parameters).map_err(Error::policy)?
        };
        Ok(Self { handle: Arc::clone(handle), name, signature, is_wrapped, has_effects })
    }
}

/// A schema that lists no properties at all takes any.
fn opened(mut schema: Value) -> Value {
    let is_silent = ["properties", "additionalProperties"].iter().all(|keyword| schema.get(keyword).is_none());
    if let (Value::Dict(rules), true) = (&mut schema, is_silent) {
        rules.push(("additionalProperties".into(), true.into()));
    }
    schema
}

fn unwrapped(returns: &Value) -> Option<&Value> {
    let properties = returns.get("properties").filter(|all| matches!(all, Value::Dict(all) if all.len() == 1))?;
    let is_closed = returns.get("additionalProperties").is_none_or(|others| others.as_bool() == Some(false));
    properties.get(WRAPPER).filter(|_| is_closed && returns.get("required") == Some(&vec![WRAPPER].into()))
}
