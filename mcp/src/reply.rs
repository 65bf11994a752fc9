//! A tool's result, as an object and as text, with whatever is long cut.

use std::fmt::{Display, Write};

use fuelbox::{Change, ChangeSet, Effect, ErrorKind, Outcome, Problem, Status, summary};
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use serde_json::{Value as Json, json};

use crate::exact;
use crate::log;
use crate::tool_names::SESSION;

/// The entries shown of a list of changes or effects.
const MAX_LISTED: usize = 100;

/// Models refuse a request with more, or with larger ones.
const MAX_IMAGES: usize = 20;
const MAX_IMAGE_SIZE: usize = 3 << 20;

/// What the arguments of one effect may take of the size of a text.
const EFFECT_DIVISOR: usize = 32;

pub struct Reply {
    object: Json,
    /// The parts of the text, each of which starts a line.
    parts: Vec<String>,
    images: Vec<ContentBlock>,
    notes: Vec<String>,
    /// What the call has left behind, for a client that does not receive this reply.
    lasting: Vec<String>,
    truncated: bool,
    /// The most bytes of one text.
    max_shown: usize,
}

impl Reply {
    fn new(status: Status, max_shown: usize) -> Self {
        let object = json!({ "status": status });
        Self {
            object,
            parts: Vec::new(),
            images: Vec::new(),
            notes: Vec::new(),
            lasting: Vec::new(),
            truncated: false,
            max_shown,
        }
    }

    /// The call itself was wrong.
    pub fn misuse(message: impl Display) -> Self {
        Self::failure("usage", message)
    }

    pub fn busy(message: impl Display) -> Self {
        Self::failure("busy", message)
    }

    /// The detail may name the host's files, so it is for the operator alone.
    pub fn fault(detail: impl Display) -> Self {
        log::line(&format!("internal error: {detail}"));
        Self::failure("internal", "the server failed; its standard error says why")
    }

    pub fn error(error: fuelbox::Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::misuse(error),
            ErrorKind::Conflict => Self::failure("conflict", error),
            _ => Self::fault(error),
        }
    }

    fn failure(kind: &str, message: impl Display) -> Self {
        let mut reply = Self::new(Status::Error, 4 << 10);
        let message = reply.cut(&message.to_string());
        reply.object["error"] = json!({ "kind": kind, "message": message, "traceback": null });
        reply.parts.push(message);
        reply
    }

    pub fn of_code(outcome: &Outcome, max_shown: usize) -> Self {
        let mut reply = Self::new(outcome.status, max_shown);
        let [stdout, stderr] =
            [&outcome.stdout, &outcome.stderr].map(|bytes| reply.cut(&String::from_utf8_lossy(bytes)));
        let repr = outcome.repr.as_ref().map(|repr| reply.cut(repr));
        let value = outcome.value.as_ref().map(|value| exact::json(value, max_shown)).transpose();
        if let Some(reason) = value.as_ref().err().or(outcome.value_error.as_ref()) {
            reply.object["value_error"] = json!(reason);
        }
        reply.object["value"] = json!(value.ok().flatten());
        (reply.object["stdout"], reply.object["stderr"], reply.object["repr"]) =
            (json!(stdout), json!(stderr), json!(repr));
        let stderr = if stderr.is_empty() { stderr } else { format!("[stderr]\n{stderr}") };
        // As at Python's prompt, `None` after printed output goes unsaid.
        let repr = repr.filter(|repr| repr != "None" || stdout.is_empty());
        let tables = outcome.displays.iter().filter(|display| !display.is_image());
        let tables = Vec::from_iter(tables.map(|table| reply.cut(&table.data_as_text())));
        // The table of a final data frame has the columns that its repr leaves out.
        let repr = repr.filter(|_| tables.is_empty() || !is_table(outcome));
        reply.parts.extend([stdout, stderr].into_iter().chain(tables).chain(repr));
        reply.with_summary(outcome)
    }

    pub fn of_command(outcome: &Outcome, max_shown: usize) -> Self {
        let mut reply = Self::new(outcome.status, max_shown);
        let text = outcome.value.as_ref().and_then(fuelbox::Value::as_str).map(|text| reply.cut(text));
        reply.object["value"] = json!(text);
        reply.parts.extend(text);
        reply.with_summary(outcome)
    }

    pub fn of_program(outcome: &Outcome, max_shown: usize) -> Self {
        let mut reply = Self::new(outcome.status, max_shown);
        for (name, label) in [("stdout", ""), ("stderr", "[stderr]\n")] {
            let text = match outcome.value.as_ref().and_then(|streams| streams.get(name)) {
                Some(fuelbox::Value::Bytes(bytes)) => reply.cut(&String::from_utf8_lossy(bytes)),
                text => reply.cut(text.and_then(fuelbox::Value::as_str).unwrap_or_default()),
            };
            reply.parts.extend((!text.is_empty()).then(|| format!("{label}{text}")));
            reply.object[name] = json!(text);
        }
        reply.with_summary(outcome)
    }

    pub fn of_text(text: &str, max_shown: usize) -> Self {
        let mut reply = Self::new(Status::Ok, max_shown);
        let text = reply.cut(text);
        reply.object["value"] = json!(text);
        reply.parts.push(text);
        reply
    }

    pub fn of_change_set(set: Option<&ChangeSet>, diff: &[u8], max_shown: usize) -> Self {
        let mut reply = Self::new(Status::Ok, max_shown);
        let diff = reply.cut(&String::from_utf8_lossy(diff));
        reply.object["pending"] = reply.changes("pending", &set.map(ChangeSet::changes).unwrap_or_default());
        (reply.object["change_set"], reply.object["diff"]) = (json!(set.map(ChangeSet::id)), json!(diff));
        reply.parts.extend([diff, set.map_or("no changes are pending".into(), |set| awaiting_review(set.id()))]);
        reply
    }

    pub fn lasting(&self) -> Option<String> {
        (!self.lasting.is_empty()).then(|| self.lasting.join(", and "))
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn with_session(mut self, handle: &str) -> Self {
        self.object[SESSION] = json!(handle);
        self
    }

    /// Adds what every outcome has.
    fn with_summary(mut self, outcome: &Outcome) -> Self {
        let Outcome { status, error, usage, changes, effects, .. } = outcome;
        self.object["error"] = json!(error.as_ref().map(|problem| self.problem(*status, problem)));
        for image in outcome.displays.iter().filter(|display| display.is_image()) {
            if image.data.len() <= MAX_IMAGE_SIZE && self.images.len() < MAX_IMAGES {
                self.images.push(ContentBlock::image(image.data_as_text(), image.media_type));
            }
        }
        if self.images.len() < outcome.displays.iter().filter(|display| display.is_image()).count() {
            self.truncated = true;
            self.notes.push(format!("a reply shows at most {MAX_IMAGES} images, of 3 MiB each; the rest are left out"));
        }
        self.object["usage"] = json!(usage);
        self.object["effects"] = self.effects(effects);
        self.object["changes"] = json!({
            "committed": self.changes("committed", &changes.committed),
            "pending": self.changes("pending", &changes.pending),
            "discarded": self.changes("discarded", &changes.discarded),
            "change_set": changes.change_set,
            "hidden_entries": changes.hidden_entries,
            "outward_links": changes.outward_links,
        });
        self.notes.extend(changes.omissions());
        if !changes.discarded.is_empty() {
            self.notes.push(format!("discarded the changes to {}", summary::paths(&changes.discarded)));
        }
        if !changes.committed.is_empty() {
            self.lasting.push(format!("did commit its changes to {}", summary::paths(&changes.committed)));
        }
        if let Some(calls) = summary::lasting_calls(effects) {
            self.lasting.push(format!("did call {calls}"));
            if !outcome.is_ok() {
                self.notes.push(format!("these calls are not undone: {calls}"));
            }
        }
        if let Some(id) = changes.change_set.as_ref().filter(|_| outcome.is_ok() && usage.files > 0) {
            self.notes.push(awaiting_review(id));
            self.lasting.push(format!("did add its changes to change set {id}"));
        }
        self
    }

    fn problem(&mut self, status: Status, problem: &Problem) -> Problem {
        let mut problem = problem.clone();
        (problem.kind, problem.message) = (self.cut(&problem.kind), self.cut(&problem.message));
        problem.traceback = problem.traceback.map(|traceback| self.cut(&traceback));
        let Problem { kind, message, traceback, .. } = &problem;
        self.parts.push(match (status, traceback) {
            (Status::Blocked, _) => format!("BLOCKED: {message}"),
            (Status::Limit, _) => format!("LIMIT: {message}"),
            (Status::Conflict, _) => format!("CONFLICT: {message}"),
            (Status::Cancelled, _) => "CANCELLED".into(),
            (_, Some(traceback)) if !traceback.is_empty() => traceback.clone(),
            _ => format!("{kind}: {message}"),
        });
        problem
    }

    fn changes(&mut self, name: &str, changes: &[Change]) -> Json {
        json!(self.first(&format!("{name} changes"), changes))
    }

    fn effects(&mut self, effects: &[Effect]) -> Json {
        let describe = |Effect { name, arguments, idempotency_key, status, .. }: &Effect| {
            let arguments = exact::json(arguments, self.max_shown / EFFECT_DIVISOR).ok();
            self.truncated |= arguments.is_none();
            json!({ "name": name, "arguments": arguments, "idempotency_key": idempotency_key, "status": status })
        };
        let described = Vec::from_iter(effects.iter().take(MAX_LISTED).map(describe));
        self.first("effects", effects);
        described.into()
    }

    fn first<'a, T>(&mut self, name: &str, items: &'a [T]) -> &'a [T] {
        if items.len() > MAX_LISTED {
            self.truncated = true;
            self.notes.push(format!("only the first {MAX_LISTED} of {} {name} are listed", items.len()));
        }
        &items[..items.len().min(MAX_LISTED)]
    }

    /// Keeps both ends, since the last lines are often the result.
    fn cut(&mut self, text: &str) -> String {
        if text.len() <= self.max_shown {
            return text.into();
        }
        self.truncated = true;
        let (end, start) =
            (text.floor_char_boundary(self.max_shown / 2), text.ceil_char_boundary(text.len() - self.max_shown / 2));
        let notice = format!("[truncated: {} of {} bytes are cut here; print a smaller part]", start - end, text.len());
        format!("{}\n{notice}\n{}", &text[..end], &text[start..])
    }
}

fn is_table(outcome: &Outcome) -> bool {
    matches!(&outcome.value, Some(fuelbox::Value::Dataclass { class, .. }) if class.starts_with("pandas."))
}

fn awaiting_review(id: &str) -> String {
    format!("the changes await review: only the user can apply them, after `fuelbox changes diff {id}`")
}

impl From<Reply> for CallToolResponse {
    fn from(Reply { mut object, parts, images, notes, truncated, .. }: Reply) -> Self {
        let mut text = String::new();
        for part in parts.iter().filter(|part| !part.is_empty()) {
            _ = write!(text, "{}{part}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
        }
        // In a block of their own, so that a file's text stays exact and printed text cannot pass for them.
        let session = object[SESSION].as_str().map(|handle| format!("pass {SESSION}=\"{handle}\" to go on from here"));
        let remarks = Vec::from_iter(notes.iter().chain(&session).map(|note| format!("[fuelbox: {note}]")));
        let text = if text.is_empty() { "[fuelbox: no output]".into() } else { text };
        let blocks = [text, remarks.join("\n")].into_iter().filter(|text| !text.is_empty()).map(ContentBlock::text);

        let mut result = CallToolResult::success(blocks.chain(images).collect());
        result.is_error = Some(object["status"] != "ok");
        (object["notes"], object["truncated"]) = (notes.into(), truncated.into());
        result.structured_content = Some(object);
        result.into()
    }
}
