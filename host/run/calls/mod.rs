//! The tool calls of one run: starting them, and handing out their answers.

mod flight;
mod log;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use serde_json::json;

use self::flight::Flight;
use super::{Run, Stop};
use crate::files::disk;
use crate::keys::Earlier;
use crate::policy::units::format_size;
use crate::tools::{Admitted, CallFailure};
use crate::value::codec::{self, DecodeError};
use crate::{Cancellation, Effect, EffectStatus, Question, Tool, ToolCall, Value, text, waiting};

pub(super) const NO_TOOLS_IN_EXPRESSIONS: &str = "an expression cannot use tools or HTTP; run it as a program";

/// A further call starts when one of these ends.
const MOST_AT_ONCE: usize = 64;

/// The fuel that a call costs, on top of the bytes of its arguments and result.
const CALL_FUEL: u64 = 20_000;
const FUEL_PER_BYTE: u64 = 20;

/// The memory for the bookkeeping of one call or refusal.
const RECORD_SIZE: u64 = 256;

const LONGEST_MESSAGE: usize = 4000;

/// A ticket, and the encoded result of its call.
pub(crate) type Answer = (u64, Result<Vec<u8>, CallFailure>);

/// What passes from one run of a session or stream to the next.
#[derive(Clone, Default)]
pub(super) struct Tally {
    tickets: u64,
    /// By tool. Only a stream carries it on.
    pub made: BTreeMap<String, u64>,
}

#[derive(Default)]
pub(super) struct Calls {
    pub tally: Tally,
    in_flight: Vec<Flight>,
    answers: VecDeque<Answer>,
    pub effects: Vec<Effect>,
    /// How often each tool has been called with each set of arguments.
    occurrences: BTreeMap<String, u64>,
    pub refusals: BTreeSet<String>,
    /// Tools and HTTP targets, which a replay checks against the policy again.
    pub used: BTreeSet<(String, Option<String>)>,
}

impl Calls {
    pub fn new(tally: Tally) -> Self {
        Self { tally, ..Self::default() }
    }
}

/// A failure that code can catch, or one that ends the run.
enum Trouble {
    Call(CallFailure),
    Stop(Stop),
}

impl From<CallFailure> for Trouble {
    fn from(failure: CallFailure) -> Self {
        Self::Call(failure)
    }
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl Run {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.sandbox.toolbox().tools().filter(|_| self.transaction.is_some())
    }

    /// Returns a ticket once the call is under way.
    pub async fn start_call(&mut self, name: &str, arguments: &[u8]) -> Result<Result<u64, CallFailure>, Stop> {
        self.budget.operation()?;
        self.budget.work(CALL_FUEL)?;
        match self.try_start(name, arguments).await {
            Ok(ticket) => Ok(Ok(ticket)),
            Err(Trouble::Call(failure)) => self.report(name, failure).map(Err),
            Err(Trouble::Stop(stop)) => Err(stop),
        }
    }

    async fn try_start(&mut self, name: &str, encoded: &[u8]) -> Result<u64, Trouble> {
        if self.transaction.is_none() {
            return Err(CallFailure::refused("expression", NO_TOOLS_IN_EXPRESSIONS).into());
        }
        let sandbox = self.sandbox.clone();
        sandbox.toolbox().readmit(name, None)?;
        let (arguments, size) = self.decode_arguments(name, encoded)?;
        let call = sandbox.toolbox().admit(name, &arguments)?;
        call.check_count(self.calls.tally.made.get(name).copied().unwrap_or(0))?;
        while self.calls.in_flight.len() >= MOST_AT_ONCE {
            self.land_one(None).await?;
        }

        let identity = disk::digest(format!("{name} {}", call.canonical).as_bytes());
        let occurrence = self.calls.occurrences.get(&identity).copied().unwrap_or(0);
        let key = disk::digest(format!("{} {identity} {occurrence}", self.account.scope()).as_bytes())[..32].to_owned();
        let earlier = match self.account.claim().filter(|_| call.has_effects()) {
            Some(claim) => claim.earlier_call(&key).map_err(Stop::Fault)?,
            None => None,
        };
        if earlier.is_none() {
            self.clear_to_run(&call, &arguments).await?;
        }

        let target = call.target();
        let kept = if call.has_effects() { size } else { 0 };
        self.budget.hold(RECORD_SIZE + kept + target.as_ref().map_or(0, String::len) as u64)?;
        self.calls.occurrences.insert(identity, occurrence + 1);
        *self.calls.tally.made.entry(name.into()).or_default() += 1;
        self.calls.tally.tickets += 1;
        let ticket = self.calls.tally.tickets;
        self.log_call(ticket, &call, &key, earlier.is_some())?;
        self.calls.used.insert((name.into(), target));

        let effect =
            |status| Effect { name: name.into(), arguments: arguments.clone(), idempotency_key: key.clone(), status };
        match earlier {
            Some(Earlier::Completed(result)) => {
                self.calls.effects.push(effect(EffectStatus::Reused));
                self.keep_answer((ticket, result.map_err(CallFailure::failed)))?;
            }
            Some(Earlier::Unknown) => {
                self.calls.effects.push(effect(EffectStatus::Unknown));
                return Err(Stop::Conflict(format!(
                    "an earlier attempt under this key called '{name}' (idempotency key {key}) and never learnt the \
                     result, so the call is not repeated; find out whether it happened, then use a new key"
                ))
                .into());
            }
            None => {
                let index = call.has_effects().then_some(self.calls.effects.len());
                if index.is_some() {
                    self.account.claim().map_or(Ok(()), |claim| claim.begin_call(&key)).map_err(Stop::Fault)?;
                    self.calls.effects.push(effect(EffectStatus::Unknown));
                }
                let (cancellation, context) = (Cancellation::new(), self.context.clone());
                let given = ToolCall { arguments, idempotency_key: key, cancellation, context };
                let flight = Flight::launch(ticket, index, call, given, self.account.run_log().cloned());
                self.calls.in_flight.push(flight.map_err(Stop::from)?);
            }
        }
        Ok(ticket)
    }

    /// The value, and about how much memory it takes.
    fn decode_arguments(&mut self, name: &str, encoded: &[u8]) -> Result<(Value, u64), Trouble> {
        let (length, most) = (encoded.len() as u64, self.budget.limits().output);
        let too_large = || {
            let most = format_size(most);
            CallFailure::Invalid(format!(
                "{name}() takes at most {most} of arguments; raise limits.output in the policy"
            ))
        };
        if length > most {
            return Err(too_large().into());
        }
        self.budget.work(length * FUEL_PER_BYTE)?;
        match codec::rows::decode(encoded, 1, self.budget.memory_left()) {
            Ok((mut values, containers)) => Ok((values.swap_remove(0), length + containers)),
            Err(DecodeError::TooLarge) => Err(Stop::Limit(super::Limit::Memory).into()),
            Err(DecodeError::TooDeep) => {
                Err(CallFailure::Invalid(format!("{name}() got a value nested too deeply")).into())
            }
            Err(DecodeError::Malformed) => Err(Stop::Fault("the guest sent malformed arguments".into()).into()),
        }
    }

    /// The approver, and then the rate, so that calls which waited for an answer cannot come in a burst.
    async fn clear_to_run(&mut self, call: &Admitted<'_>, arguments: &Value) -> Result<(), Trouble> {
        if call.needs_approval() {
            let question = Question { name: call.name.into(), arguments: arguments.clone(), protected: None };
            let logged = json!({ "arguments": self.excerpt(&call.canonical) });
            let refused = |reason| CallFailure::refused(format!("approval:{}", call.name), reason);
            self.ask(question, logged).await?.map_err(refused)?;
        }
        Ok(call.take_turn()?)
    }

    /// Makes a failure fit for code to see, and logs it if it is a refusal.
    pub(super) fn report(&mut self, name: &str, mut failure: CallFailure) -> Result<CallFailure, Stop> {
        let is_refusal = matches!(failure, CallFailure::Refused { .. });
        let message = failure.message();
        self.sandbox.toolbox().secrets.mask_text(message);
        *message = text::abridge(std::mem::take(message), LONGEST_MESSAGE);
        if is_refusal {
            *message = text::one_line(message);
        }
        if let CallFailure::Refused { rule, reason } = &failure {
            self.log_refusal(name, rule, reason)?;
            if self.calls.refusals.insert(reason.clone()) {
                self.budget.hold(RECORD_SIZE + reason.len() as u64)?;
            }
        }
        Ok(failure)
    }

    fn keep_answer(&mut self, answer: Answer) -> Result<(), Stop> {
        self.budget.hold(size_of_answer(&answer))?;
        self.calls.answers.push_back(answer);
        Ok(())
    }

    /// The next call to end. `None` once `patience` has run out, or if there is none and no call is under way.
    pub async fn next_answer(&mut self, patience: Option<Duration>) -> Result<Option<Answer>, Stop> {
        if self.calls.answers.is_empty() && (patience.is_some() || !self.calls.in_flight.is_empty()) {
            self.land_one(patience.map(waiting::after)).await?;
        }
        let Some(answer) = self.calls.answers.pop_front() else {
            self.system.slept(patience.unwrap_or_default());
            return Ok(None);
        };
        self.budget.release(size_of_answer(&answer));
        self.budget.work(size_of_answer(&answer))?;
        Ok(Some(answer))
    }
}

fn size_of_answer((_, result): &Answer) -> u64 {
    result.as_ref().map_or(LONGEST_MESSAGE, Vec::len) as u64
}
