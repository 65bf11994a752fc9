//! What a tool call asks for, and doing it. Nothing here applies a change set or alters the policy.

use fuelbox::{Call, ErrorKind, Outcome, Request, Sandbox, Session, Status, Value};
use rmcp::model::JsonObject;
use serde_json::Value as Json;

use crate::job::Runner;
use crate::reply::Reply;
use crate::tool_names::{DESCRIBE, EVALUATE, PENDING_DIFF, READ_FILE, RUN_PYTHON, SESSION, WRITE_FILE};

pub enum Task {
    Alone(Evaluation),
    /// With a part of the names of the functions that are wanted.
    Describe(Option<String>),
    /// With the handle of the session, if the call names one.
    InSession(Step, Option<String>),
}

pub struct Evaluation {
    expression: String,
    /// As JSON.
    inputs: String,
}

pub enum Step {
    Run { code: String, reset: bool },
    Command(Call),
    Program(Call),
    Diff,
}

/// How a client gets a new budget once its session's is spent.
#[derive(Clone, Copy, PartialEq)]
pub enum Renewal {
    /// The process has one session, so there is no other way.
    Reset,
    Reconnect,
    OmitHandle,
}

impl Renewal {
    fn advice(self) -> &'static str {
        match self {
            Self::Reset => "Here, run_python with reset=true gives a new budget; the files stay, and the variables go",
            Self::Reconnect => "Here, a new session starts when the user reconnects the client",
            Self::OmitHandle => "Here, a call without `session` starts a new one",
        }
    }
}

impl Task {
    /// The error tells the model what is wrong with the arguments of one of the tools.
    pub fn parse(tool: &str, arguments: JsonObject, takes_handle: bool) -> Result<Self, String> {
        let mut arguments = Arguments { tool, rest: arguments, known: Vec::new(), fault: None };
        let step = match tool {
            EVALUATE => {
                let expression = arguments.text("expression");
                let inputs = arguments.optional("inputs", "an object", |inputs| match inputs {
                    Json::String(text) => Some(text),
                    _ => inputs.is_object().then(|| inputs.to_string()),
                });
                return arguments.finish(Self::Alone(Evaluation { expression, inputs: inputs.unwrap_or("{}".into()) }));
            }
            DESCRIBE => {
                let name = arguments.optional("name", "a string", into_text);
                return arguments.finish(Self::Describe(name));
            }
            RUN_PYTHON => {
                let code = arguments.optional("code", "a string", into_text);
                let reset = arguments.optional("reset", "true or false", |reset| reset.as_bool()) == Some(true);
                if code.is_none() && !reset {
                    arguments.missing("code");
                }
                Step::Run { code: code.unwrap_or_default(), reset }
            }
            READ_FILE => Step::Command(Call::read_file(&arguments.text("path")).show_images()),
            WRITE_FILE => Step::Command(Call::write_file(&arguments.text("path"), &arguments.text("text"))),
            PENDING_DIFF => Step::Diff,
            program => {
                let texts = |list| {
                    Some(Value::List(
                        serde_json::from_value::<Vec<String>>(list).ok()?.into_iter().map(Value::Str).collect(),
                    ))
                };
                let args = arguments.optional("args", "an array of strings", texts).map(|args| ("args".into(), args));
                let stdin =
                    arguments.optional("stdin", "a string", into_text).map(|text| ("stdin".into(), text.into()));
                Step::Program(Call::new(program, Value::Dict(args.into_iter().chain(stdin).collect())))
            }
        };
        let handle = takes_handle.then(|| arguments.optional(SESSION, "a string", into_text)).flatten();
        if takes_handle && handle.is_none() && matches!(step, Step::Diff) {
            arguments.missing(SESSION);
        }
        arguments.finish(Self::InSession(step, handle))
    }
}

impl Evaluation {
    pub fn perform(self, sandbox: &Sandbox, runner: Runner, max_shown: usize) -> Reply {
        let inputs = match Value::from_json(&self.inputs) {
            Ok(Value::Dict(inputs)) if inputs.iter().all(|(name, _)| name.as_str().is_some()) => inputs,
            Ok(_) => return Reply::misuse("evaluate: `inputs` must be an object of names and values"),
            Err(error) => return Reply::misuse(format!("evaluate: `inputs`: {error}")),
        };
        let request = Request::new(self.expression);
        let add = |request: Request, (name, value): (Value, _)| request.input(name.as_str().unwrap_or_default(), value);
        let outcome = runner.run(inputs.into_iter().fold(request, add), |request| sandbox.eval_async(request));
        outcome.map_or_else(Reply::error, |outcome| Reply::of_code(&outcome, max_shown))
    }
}

impl Step {
    pub fn perform(
        self,
        sandbox: &Sandbox,
        session: &mut Session,
        runner: Runner,
        max_shown: usize,
        renewal: Renewal,
    ) -> Reply {
        let (outcome, reply): (_, fn(&Outcome, usize) -> Reply) = match self {
            Self::Run { code, reset } => {
                if reset {
                    // What the session has read stays noted, since the model still remembers it.
                    session.reset();
                    if renewal == Renewal::Reset {
                        session.renew_budget();
                    }
                }
                (runner.run(Request::new(code), |request| session.run_async(request)), Reply::of_code)
            }
            Self::Command(call) => (runner.call(call, |call| session.call_async(call)), Reply::of_command),
            Self::Program(call) => (runner.call(call, |call| session.call_async(call)), Reply::of_program),
            Self::Diff => return pending_diff(sandbox, session, max_shown).unwrap_or_else(Reply::error),
        };
        outcome.map_or_else(Reply::error, |mut outcome| {
            if let Some(limit) = outcome.error.as_mut().filter(|_| outcome.status == Status::Limit)
                && limit.kind.starts_with("session.")
            {
                limit.message = format!("{}. {}", limit.message, renewal.advice());
            }
            reply(&outcome, max_shown)
        })
    }
}

pub fn describe(sandbox: &Sandbox, part: Option<&str>, max_shown: usize) -> Reply {
    let prompt = sandbox.prompt();
    let Some(part) = part.map(str::to_lowercase) else { return Reply::of_text(&prompt.to_string(), max_shown) };
    let (is_wanted, names) = (|name: &str| name.to_lowercase().contains(&part), prompt.function_names());
    let text = match names.iter().any(|name| is_wanted(name)) {
        true => prompt.functions(is_wanted),
        false => format!("No function has that in its name. The functions are: {}", names.join(", ")),
    };
    Reply::of_text(&text, max_shown)
}

/// It does not mark the set as shown: that is the reviewer's proof of having seen all of it.
fn pending_diff(sandbox: &Sandbox, session: &Session, max_shown: usize) -> Result<Reply, fuelbox::Error> {
    let read = |id: &str| Ok((sandbox.change_sets().get(id)?, sandbox.readable_diff(id)?));
    let found: Result<_, fuelbox::Error> = session.change_set().map(read).transpose();
    let (set, diff) = match found {
        // Someone has applied or discarded it.
        Err(error) if error.kind() == ErrorKind::Input => (None, None),
        found => found?.unzip(),
    };
    Ok(Reply::of_change_set(set.as_ref(), &diff.unwrap_or_default(), max_shown))
}

struct Arguments<'a> {
    tool: &'a str,
    rest: JsonObject,
    known: Vec<&'static str>,
    fault: Option<String>,
}

impl Arguments<'_> {
    /// Null counts as absent, since some clients send every argument.
    fn optional<T>(&mut self, name: &'static str, kind: &str, read: impl FnOnce(Json) -> Option<T>) -> Option<T> {
        self.known.push(name);
        let value = read(self.rest.remove(name).filter(|value| !value.is_null())?);
        if value.is_none() {
            self.fault.get_or_insert(format!("`{name}` must be {kind}"));
        }
        value
    }

    fn text(&mut self, name: &'static str) -> String {
        self.optional(name, "a string", into_text).unwrap_or_else(|| {
            self.missing(name);
            String::new()
        })
    }

    fn missing(&mut self, name: &str) {
        self.fault.get_or_insert(format!("`{name}` is missing"));
    }

    fn finish(self, task: Task) -> Result<Task, String> {
        let unknown = self.rest.keys().next().map(|name| {
            let known = if self.known.is_empty() { "none".into() } else { self.known.join(", ") };
            format!("there is no argument `{}`; it takes {known}", abridged(name))
        });
        unknown.or(self.fault).map_or(Ok(task), |fault| Err(format!("{}: {fault}", self.tool)))
    }
}

fn into_text(value: Json) -> Option<String> {
    if let Json::String(text) = value { Some(text) } else { None }
}

/// A name that the client chose, fit for a message.
pub fn abridged(name: &str) -> String {
    fuelbox::escape_text(&name[..name.floor_char_boundary(100)])
}
