//! A success or a suspension as it is stored: one line of JSON, then the bytes of the advance, the suspended run, the
//! value, stdout and stderr.

use std::collections::BTreeSet;

use fuelbox_core::value::codec;
use fuelbox_files::AccessSet;
use serde::{Deserialize, Serialize};

use crate::waiting::StoredWaiting;
use crate::{Changes, Display, Effect, EffectStatus, Error, Outcome, Usage, Value, Waiting};

pub(crate) struct Recording {
    pub outcome: Outcome,
    /// What the run needed of the policy, to be checked again before a replay.
    pub accesses: AccessSet,
    /// The builtins that an expression was allowed to call.
    pub functions: Vec<String>,
    pub calls: BTreeSet<UsedCall>,
    /// What the run did to its session. Empty outside one.
    pub advance: Vec<u8>,
}

/// A call of a tool or an HTTP command, whose answer the run was given.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct UsedCall {
    pub name: String,
    /// The method and URL of an HTTP request.
    pub target: Option<String>,
    /// As JSON. Format 1 did not keep them.
    #[serde(default)]
    pub arguments: Option<String>,
}

impl UsedCall {
    /// The arguments to ask an approver about: the recorded ones, or else as much as the rest of the record tells.
    pub fn known_arguments(&self, effects: &[Effect]) -> Vec<Value> {
        if let Some(arguments) = self.arguments.as_deref().and_then(|json| Value::from_json(json).ok()) {
            return vec![arguments];
        }
        if let Some((method, url)) = self.target.as_deref().and_then(|target| target.split_once(' ')) {
            return vec![Value::Dict(vec![("method".into(), method.into()), ("url".into(), url.into())])];
        }
        let own = effects.iter().filter(|effect| effect.name == self.name);
        let arguments = Vec::from_iter(own.map(|effect| effect.arguments.clone()));
        if arguments.is_empty() { vec![Value::Dict(Vec::new())] } else { arguments }
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    repr: Option<String>,
    value_error: Option<String>,
    usage: Usage,
    changes: Changes,
    #[serde(rename = "trail")]
    accesses: AccessSet,
    functions: Vec<String>,
    calls: BTreeSet<UsedCall>,
    effects: Vec<StoredEffect>,
    #[serde(default)]
    displays: Vec<Display>,
    #[serde(default)]
    advance_length: usize,
    #[serde(default)]
    suspension: Option<Suspension>,
    value_length: usize,
    stdout_length: usize,
}

#[derive(Serialize, Deserialize)]
struct Suspension {
    #[serde(with = "StoredWaiting")]
    waiting: Waiting,
    length: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredEffect {
    name: String,
    /// As JSON.
    arguments: String,
    idempotency_key: String,
    status: EffectStatus,
}

impl StoredEffect {
    pub fn new(effect: &Effect) -> serde_json::Result<Self> {
        let Effect { name, arguments, idempotency_key, status, .. } = effect.clone();
        Ok(Self { name, arguments: serde_json::to_string(&arguments)?, idempotency_key, status })
    }

    pub fn restore(self) -> Option<Effect> {
        let Self { name, arguments, idempotency_key, status } = self;
        Some(Effect::new(name, Value::from_json(&arguments).ok()?, idempotency_key, status))
    }
}

impl Recording {
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let Self { outcome, accesses, functions, calls, advance } = self;
        let suspended = outcome.suspended.as_deref().unwrap_or_default();
        let effects = outcome.effects.iter().map(StoredEffect::new).collect::<Result<_, _>>();
        let value = outcome.value.as_ref().map(codec::encode_result).transpose().map_err(Error::internal)?;
        let value = value.unwrap_or_default();
        let header = Header {
            repr: outcome.repr.clone(),
            value_error: outcome.value_error.clone(),
            usage: outcome.usage,
            changes: outcome.changes.clone(),
            accesses: accesses.clone(),
            functions: functions.clone(),
            calls: calls.clone(),
            effects: effects.map_err(Error::wrap)?,
            displays: outcome.displays.clone(),
            advance_length: advance.len(),
            suspension: outcome
                .waiting
                .clone()
                .map(|waiting| Suspension { waiting: *waiting, length: suspended.len() }),
            value_length: value.len(),
            stdout_length: outcome.stdout.len(),
        };
        let header = serde_json::to_vec(&header).map_err(Error::wrap)?;
        Ok([header.as_slice(), b"\n", advance, suspended, &value, &outcome.stdout, &outcome.stderr].concat())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(bytes).ok_or_else(|| Error::internal("this key's record is damaged"))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        let Header {
            repr,
            value_error,
            usage,
            changes,
            mut accesses,
            functions,
            calls,
            effects,
            displays,
            advance_length,
            suspension,
            value_length,
            stdout_length,
        } = serde_json::from_slice(&bytes[..end]).ok()?;
        let (advance, rest) = bytes[end + 1..].split_at_checked(advance_length)?;
        let (suspended, rest) = rest.split_at_checked(suspension.as_ref().map_or(0, |suspension| suspension.length))?;
        let (value, output) = rest.split_at_checked(value_length)?;
        let (stdout, stderr) = output.split_at_checked(stdout_length)?;
        let value = if value.is_empty() { None } else { Some(codec::decode(value, u64::MAX).ok()?) };
        // That reply of `write_file` tells what the file held.
        if value.as_ref().and_then(Value::as_str).is_some_and(|reply| reply.ends_with("(idempotent: already done)")) {
            accesses.assume_read();
        }
        let (stdout, stderr) = (stdout.into(), stderr.into());
        let effects = effects.into_iter().map(StoredEffect::restore).collect::<Option<_>>()?;
        let outcome = Outcome {
            value,
            value_error,
            repr,
            stdout,
            stderr,
            displays,
            usage,
            changes,
            effects,
            replayed: true,
            ..suspension.map_or_else(Outcome::success, |it| Outcome::suspension(suspended.into(), it.waiting))
        };
        Some(Self { outcome, accesses, functions, calls, advance: advance.into() })
    }
}
