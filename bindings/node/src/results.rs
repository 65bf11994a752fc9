//! The library's results as plain objects. Values in them are encoded.

use fuelbox::{ChangeKind, Exceeded, WaitingKind};
use fuelbox_core::value::codec;
use napi::Result;
use napi::bindgen_prelude::Buffer;
use napi_derive::napi;

use crate::wording::WORDING;
use crate::{error, value};

#[napi(object, object_from_js = false)]
pub struct Usage {
    pub fuel: f64,
    pub memory: f64,
    pub operations: f64,
    pub output: f64,
    pub written: f64,
    pub files: f64,
    /// In milliseconds.
    pub time: f64,
}

impl From<fuelbox::Usage> for Usage {
    fn from(usage: fuelbox::Usage) -> Self {
        let counts = [usage.fuel, usage.memory, usage.operations, usage.output, usage.written, usage.files];
        let [fuel, memory, operations, output, written, files] = counts.map(|count| count as f64);
        Self { fuel, memory, operations, output, written, files, time: usage.time.as_secs_f64() * 1000.0 }
    }
}

#[napi(object, object_from_js = false)]
pub struct Limit {
    pub scope: &'static str,
    pub name: &'static str,
    pub tool: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct Denial {
    pub rule: String,
    pub reason: String,
    pub remedy: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct Problem {
    pub kind: String,
    pub message: String,
    pub traceback: Option<String>,
    pub exit_code: Option<i32>,
    pub limit: Option<Limit>,
    pub denial: Option<Denial>,
}

impl From<fuelbox::Problem> for Problem {
    fn from(problem: fuelbox::Problem) -> Self {
        let limit = problem.limit().and_then(|exceeded| match exceeded {
            Exceeded::Run(limit) => Some(Limit { scope: "run", name: limit.key(), tool: None }),
            Exceeded::Session(limit) => Some(Limit { scope: "session", name: limit.key(), tool: None }),
            Exceeded::Tool { tool, limit } => Some(Limit { scope: "tool", name: limit.key(), tool: Some(tool.into()) }),
            Exceeded::Wasi(limit) => Some(Limit { scope: "wasi", name: limit.key(), tool: None }),
            _ => None,
        });
        let denial = problem.denial().map(|denial| Denial {
            rule: denial.rule.to_string(),
            reason: denial.reason.to_string(),
            remedy: denial.remedy.as_ref().map(|remedy| WORDING.phrase(remedy)),
        });
        let fuelbox::Problem { kind, message, traceback, exit_code, .. } = problem;
        Self { kind, message, traceback, exit_code, limit, denial }
    }
}

#[napi(object, object_from_js = false)]
pub struct Change {
    pub path: String,
    pub kind: &'static str,
    pub directory: bool,
    pub size: f64,
    pub protected: Option<String>,
}

pub fn changes(changes: &[fuelbox::Change]) -> Vec<Change> {
    let convert = |change: &fuelbox::Change| Change {
        path: change.path.clone(),
        kind: match change.kind {
            ChangeKind::Created => "created",
            ChangeKind::Removed => "removed",
            _ => "modified",
        },
        directory: change.directory,
        size: change.size as f64,
        protected: change.protected.clone(),
    };
    changes.iter().map(convert).collect()
}

#[napi(object, object_from_js = false)]
pub struct Changes {
    pub committed: Vec<Change>,
    pub pending: Vec<Change>,
    pub discarded: Vec<Change>,
    pub change_set: Option<String>,
    pub omissions: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct Effect {
    pub name: String,
    pub arguments: Buffer,
    pub idempotency_key: String,
    pub status: String,
}

#[napi(object, object_from_js = false)]
pub struct Display {
    pub media_type: &'static str,
    pub data: Buffer,
}

#[napi(object, object_from_js = false)]
pub struct Waiting {
    pub kind: &'static str,
    pub name: String,
    pub arguments: Buffer,
    pub protected: Option<String>,
    pub idempotency_key: Option<String>,
    pub text: String,
}

impl Waiting {
    pub fn new(waiting: fuelbox::Waiting) -> Result<Self> {
        let (text, arguments) = (waiting.to_string(), value::encode(&waiting.arguments)?);
        let fuelbox::Waiting { kind, name, protected, idempotency_key, .. } = waiting;
        let kind = if kind == WaitingKind::Approval { "approval" } else { "result" };
        Ok(Self { kind, name, arguments, protected, idempotency_key, text })
    }
}

#[napi(object, object_from_js = false)]
pub struct Outcome {
    pub status: &'static str,
    pub value: Option<Buffer>,
    pub value_error: Option<String>,
    pub repr: Option<String>,
    pub stdout: Buffer,
    pub stderr: Buffer,
    pub displays: Vec<Display>,
    pub error: Option<Problem>,
    pub usage: Usage,
    pub changes: Changes,
    pub effects: Vec<Effect>,
    pub replayed: bool,
    pub suspended: Option<Buffer>,
    pub waiting: Option<Waiting>,
}

impl Outcome {
    pub fn new(outcome: fuelbox::Outcome) -> Result<Self> {
        let effect = |effect: fuelbox::Effect| {
            let (arguments, status) = (value::encode(&effect.arguments)?, effect.status.to_string());
            Ok(Effect { name: effect.name, arguments, idempotency_key: effect.idempotency_key, status })
        };
        let display = |shown: fuelbox::Display| Display { media_type: shown.media_type, data: shown.data.into() };
        Ok(Self {
            status: outcome.status.name(),
            value: outcome.value.as_ref().map(value::encode).transpose()?,
            value_error: outcome.value_error,
            repr: outcome.repr,
            stdout: outcome.stdout.into(),
            stderr: outcome.stderr.into(),
            displays: outcome.displays.into_iter().map(display).collect(),
            error: outcome.error.map(Problem::from),
            usage: outcome.usage.into(),
            changes: Changes {
                committed: changes(&outcome.changes.committed),
                pending: changes(&outcome.changes.pending),
                discarded: changes(&outcome.changes.discarded),
                omissions: outcome.changes.omissions(),
                change_set: outcome.changes.change_set,
            },
            effects: outcome.effects.into_iter().map(effect).collect::<Result<_>>()?,
            replayed: outcome.replayed,
            suspended: outcome.suspended.map(Buffer::from),
            waiting: outcome.waiting.map(|waiting| Waiting::new(*waiting)).transpose()?,
        })
    }
}

#[napi(object, object_from_js = false)]
pub struct Rows {
    pub status: &'static str,
    /// For each row, one after another: its fuel, then `True` and its value, or `False` and its kind and message.
    pub rows: Buffer,
    pub error: Option<Problem>,
    pub usage: Usage,
}

impl Rows {
    pub fn new(outcome: fuelbox::RowsOutcome) -> Result<Self> {
        let mut bytes = Vec::new();
        for (row, fuel) in outcome.rows.into_iter().zip(outcome.fuel) {
            let is_ok = row.is_ok().into();
            let result = row.unwrap_or_else(|it| fuelbox::Value::List(vec![it.kind.into(), it.message.into()]));
            for part in [fuelbox::Value::Float(fuel as f64), is_ok, result] {
                bytes.extend(codec::encode_result(&part).map_err(error::raise)?);
            }
        }
        let (error, usage) = (outcome.error.map(Problem::from), outcome.usage.into());
        Ok(Self { status: outcome.status.name(), rows: bytes.into(), error, usage })
    }
}
