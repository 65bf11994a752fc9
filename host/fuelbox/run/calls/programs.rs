//! Calling one of the policy's WASI programs, on the run's budget and its staged files.

use fuelbox_core::Stop;
use fuelbox_files::disk;
use fuelbox_tools::{Answer, CallError};

use super::Caller;
use crate::run::captured::Captured;
use crate::run::transcript::{self, ProgramEnd};
use crate::run::translation;
use crate::run::wasi_host::WasiHost;
use crate::wasi::{self, Loaded};
use crate::{Problem, Value};

const MAX_STDERR_QUOTED: usize = 1000;

/// The inner error is for code to handle, and the outer one ends the run.
type CallResult<T> = Result<Result<T, CallError>, Stop>;

struct Prepared {
    loaded: Loaded,
    arguments: Vec<String>,
    stdin: Vec<u8>,
}

impl Caller<'_> {
    /// Carries out a call that has been admitted, and keeps its answer.
    pub(super) async fn run_program(&mut self, ticket: u64, name: &str, encoded: &[u8]) -> Result<(), Stop> {
        let earlier = self.context.transcript.as_mut().and_then(|transcript| transcript.programs.next_if(|_| true));
        let (result, timed_out_at) = match self.prepare(name, encoded).await? {
            Ok(call) => self.run_or_undo(name, call, earlier.as_ref()).await?,
            Err(error) => (Err(error), None),
        };
        let answer = self.scheduler().finish_inline(ticket, name, result)?;
        if let Some(transcript) = &mut self.context.transcript {
            let digest = answer.1.as_deref().ok().map(disk::digest);
            match earlier {
                Some(earlier) if earlier.digest != digest => return Err(transcript::departure()),
                Some(_) => {}
                None => transcript.push(|it| &mut it.programs, 64, || ProgramEnd { timed_out_at, digest }),
            }
        }
        self.context.budget.hold(held_for(&answer))?;
        self.calls.program_answers.push_back(answer);
        Ok(())
    }

    pub(super) fn take_program_answer(&mut self) -> Option<Answer> {
        self.calls.program_answers.pop_front().inspect(|answer| self.context.budget.release(held_for(answer)))
    }

    /// The call's `args` and `stdin`.
    fn read_arguments(&mut self, name: &str, encoded: &[u8]) -> CallResult<(Vec<String>, Vec<u8>)> {
        let decoded = self.scheduler().decode_arguments(name, encoded)?;
        Ok(decoded.and_then(|(mut given, _)| {
            self.toolbox.admit(name, &mut given)?;
            let arguments = match given.get("args") {
                Some(Value::List(items) | Value::Tuple(items)) => {
                    items.iter().filter_map(Value::as_str).map(String::from).collect()
                }
                _ => Vec::new(),
            };
            if arguments.iter().any(|argument| argument.contains('\0')) {
                return Err(CallError::invalid(format!("{name}() takes no argument with a null character")));
            }
            let stdin = match given.get("stdin") {
                Some(Value::Bytes(bytes)) => bytes.clone(),
                text => text.and_then(Value::as_str).unwrap_or_default().into(),
            };
            Ok((arguments, stdin))
        }))
    }

    async fn prepare(&mut self, name: &str, encoded: &[u8]) -> CallResult<Prepared> {
        let (given, stdin) = match self.read_arguments(name, encoded)? {
            Ok(arguments) => arguments,
            Err(error) => return Ok(Err(error)),
        };
        let (module, fixed) = self.programs.named.get(name).ok_or_else(|| Stop::fault("a program has no module"))?;
        let _not_on_the_clock = self.context.budget.deadline().pause();
        let binary = self.programs.read(module)??;
        Ok(match self.context.budget.watch().over(self.programs.loader.load(&binary)).await?? {
            Ok(loaded) => Ok(Prepared { loaded, arguments: [fixed.clone(), given].concat(), stdin }),
            Err(reason) => Err(CallError::failed(wasi::invalid(&module.name, reason).message)),
        })
    }

    /// Gives the call's result, and the fuel at which it timed out, if it did.
    async fn run_or_undo(
        &mut self,
        name: &str,
        Prepared { loaded, arguments, stdin }: Prepared,
        earlier: Option<&ProgramEnd>,
    ) -> Result<(Result<Value, CallError>, Option<u64>), Stop> {
        let savepoint = self.files.savepoint(&mut self.context.budget);
        let savepoint = translation::separate(&mut self.context.budget, savepoint, drop, drop)?;
        let savepoint = savepoint.map_err(|()| Stop::fault("a savepoint was refused"))?;
        let mut captured = Captured::new(stdin, self.toolbox.limits(name), &self.context.budget, earlier);
        let ending = self.run_captured(&loaded, arguments, &mut captured).await;
        self.context.budget.release(captured.size());
        let ending = match captured.exceeded.take() {
            Some(exceeded) => Err(exceeded.prefixed(&format!("{name}() "))),
            None => ending?,
        };
        if !matches!(ending, Ok(None)) {
            self.files.roll_back(savepoint);
        }
        let timed_out_at = captured.timed_out_at;
        Ok((ending.and_then(|problem| result_of(name, problem, captured)), timed_out_at))
    }

    /// `Ok(None)` for a success.
    async fn run_captured(
        &mut self,
        loaded: &Loaded,
        arguments: Vec<String>,
        captured: &mut Captured,
    ) -> CallResult<Option<Problem>> {
        let mut host = WasiHost::new(self.context, self.files, Some(captured));
        let exit = host.run(self.programs, loaded, arguments).await?;
        Ok(match (exit, host.last_refusal.take()) {
            (Some(exit), refusal) => Ok(wasi::problem_of(exit, refusal.as_ref().map(|it| it.message.as_str()))),
            (None, Some(refusal)) => Err(CallError::Denied(refusal.denial)),
            (None, None) => Err(CallError::failed("the program's folders cannot be opened")),
        })
    }
}

/// An exit status is for code to judge. A trap is a failure of the call, which is told with what the program last said.
fn result_of(
    name: &str,
    problem: Option<Problem>,
    Captured { stdout, mut stderr, .. }: Captured,
) -> Result<Value, CallError> {
    let exit_code = match problem {
        None => 0,
        Some(Problem { exit_code: Some(exit_code), message, .. }) => {
            stderr.extend(stderr.last().filter(|last| **last != b'\n').map(|_| b'\n'));
            stderr.extend(format!("fuelbox: {message}. Any changes that it made to files are discarded.\n").bytes());
            exit_code
        }
        Some(Problem { traceback, .. }) => {
            let said = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(MAX_STDERR_QUOTED)..]);
            return Err(CallError::failed(format!("{name}() crashed:\n{said}{}", traceback.unwrap_or_default())));
        }
    };
    let stream = |bytes| String::from_utf8(bytes).map_or_else(|error| Value::Bytes(error.into_bytes()), Value::Str);
    let fields = [("exit_code", Value::Int(exit_code.into())), ("stdout", stream(stdout)), ("stderr", stream(stderr))];
    Ok(Value::Dict(fields.map(|(name, value)| (name.into(), value)).into()))
}

fn held_for((_, result): &Answer) -> u64 {
    result.as_ref().map_or(0, Vec::len) as u64
}
