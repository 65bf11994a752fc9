//! The audit log: one JSON object for each thing that a run does or is refused.

mod file;

use std::fmt::Write;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};

use self::file::AuditFile;
use crate::error::explain;
use crate::escape::is_misleading;
use crate::{Error, random, text};

const VERSION: u32 = 1;

const MAX_SUBJECT_LENGTH: usize = 1024;

/// What a record is about. `docs/audit.md` has the fields of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Start,
    Access,
    Refusal,
    Approval,
    Call,
    Result,
    Redirect,
    Change,
    Run,
    Apply,
    Discard,
}

impl Event {
    fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Access => "access",
            Self::Refusal => "refusal",
            Self::Approval => "approval",
            Self::Call => "call",
            Self::Result => "result",
            Self::Redirect => "redirect",
            Self::Change => "change",
            Self::Run => "run",
            Self::Apply => "apply",
            Self::Discard => "discard",
        }
    }

    /// Whoever logs a `Call` or a `Run` knows whether that one has an effect.
    fn always_announces_an_effect(self) -> bool {
        matches!(self, Self::Redirect | Self::Apply | Self::Discard)
    }
}

/// Receives the audit log. If it returns an error, the effect that the record announces does not happen.
///
/// Any closure of the right type is a sink:
///
/// ```
/// use fuelbox::{AuditRecord, AuditSink};
///
/// fn refusals() -> impl AuditSink {
///     |record: &AuditRecord| {
///         if record.event() == "refusal" {
///             eprintln!("{}", record.json());
///         }
///         Ok(())
///     }
/// }
/// ```
pub trait AuditSink: Send + Sync + 'static {
    /// Keeps one record. Called on the thread that drives the run, which waits for it.
    fn record(&self, record: &AuditRecord) -> io::Result<()>;

    /// Makes the records so far survive a crash. Called before each effect, and by default it does nothing.
    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: Fn(&AuditRecord) -> io::Result<()> + Send + Sync + 'static> AuditSink for F {
    fn record(&self, record: &AuditRecord) -> io::Result<()> {
        self(record)
    }
}

/// One line of the audit log. `docs/audit.md` lists the events and their fields.
#[derive(Clone, Debug)]
pub struct AuditRecord {
    event: &'static str,
    json: String,
}

impl AuditRecord {
    /// What happened, such as `start`, `access`, `refusal`, `change` or `run`.
    pub fn event(&self) -> &str {
        self.event
    }

    /// The whole record as a JSON object, on one line and free of control characters.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// Where a sandbox's records go: the policy's file, the embedder's sink, both or neither.
#[derive(Clone, Default)]
pub struct Audit {
    sinks: Vec<Arc<dyn AuditSink>>,
    /// On whose behalf it acts.
    subject: Option<Arc<str>>,
}

impl Audit {
    pub fn open(file: Option<&Path>, sink: Option<Arc<dyn AuditSink>>) -> Result<Self, Error> {
        let file = file.map(AuditFile::open).transpose()?;
        Ok(Self { sinks: file.map(|file| Arc::new(file) as _).into_iter().chain(sink).collect(), subject: None })
    }

    pub fn with_subject(&self, subject: &str) -> Self {
        Self { subject: Some(text::abridge(subject.into(), MAX_SUBJECT_LENGTH).into()), ..self.clone() }
    }

    pub fn is_on(&self) -> bool {
        !self.sinks.is_empty()
    }

    pub fn begin(&self) -> Option<RunLog> {
        self.is_on().then(|| RunLog { audit: self.clone(), run: random::id(16) })
    }
}

/// The log of one run, whose records share an ID.
#[derive(Clone)]
pub struct RunLog {
    audit: Audit,
    run: String,
}

impl RunLog {
    /// Announces changes to the host's files or, if they are `pending`, to a change set.
    pub fn record_changes(
        &self,
        changes: &[impl Serialize],
        pending: bool,
        change_set: Option<&str>,
    ) -> Result<(), Error> {
        changes.iter().try_for_each(|change| {
            let mut fields = json!(change);
            (fields["pending"], fields["change_set"]) = (pending.into(), change_set.into());
            self.record(Event::Change, &fields)
        })?;
        if changes.is_empty() { Ok(()) } else { self.flush() }
    }

    /// Logs an event with the fields of a JSON object.
    pub fn record(&self, event: Event, fields: &Value) -> Result<(), Error> {
        let time = humantime::format_rfc3339_millis(SystemTime::now().max(SystemTime::UNIX_EPOCH));
        let (run, name) = (&self.run, event.name());
        let mut json = format!(r#"{{"version":{VERSION},"time":"{time}","run":"{run}","event":"{name}""#);
        let subject = self.audit.subject.as_deref().map(Value::from);
        let fields = fields.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value));
        for (name, value) in subject.iter().map(|subject| ("subject", subject)).chain(fields) {
            // JSON lets through some characters that a terminal or a reader of lines would act on.
            for character in format!(r#","{name}":{value}"#).chars() {
                if is_misleading(character) {
                    character.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(json, r"\u{unit:04x}"));
                } else {
                    json.push(character);
                }
            }
        }
        json.push('}');
        let record = AuditRecord { event: name, json };
        self.with_sinks(|sink| sink.record(&record))?;
        if event.always_announces_an_effect() { self.flush() } else { Ok(()) }
    }

    pub fn flush(&self) -> Result<(), Error> {
        self.with_sinks(|sink| sink.flush())
    }

    fn with_sinks(&self, action: impl FnMut(&Arc<dyn AuditSink>) -> io::Result<()>) -> Result<(), Error> {
        let kept = self.audit.sinks.iter().try_for_each(action);
        kept.map_err(|error| {
            Error::internal(format!("cannot write the audit log: {}", explain(&error))).with_source(error)
        })
    }
}
