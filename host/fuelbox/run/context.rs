//! What every run has, even an expression: a budget, streams, a clock, a record, and someone to ask.

use std::time::Duration;

use fuelbox_core::audit::Event;
use fuelbox_core::{Budget, Limit, Stop, text, waiting};
use fuelbox_engine::IMPORT_FUEL;
use serde_json::Value as Json;

use super::console::Console;
use super::record::RunRecord;
use super::system::System;
use super::transcript::{self, Track, Transcript};
use crate::{Approver, Decision, Denial, Question, Rule};

pub(crate) struct RunContext {
    pub budget: Budget,
    pub console: Console,
    pub(super) system: System,
    pub(super) record: RunRecord,
    pub(super) approver: Option<Approver>,
    /// `None` if nothing could suspend the run.
    pub(super) transcript: Option<Box<Transcript>>,
}

impl RunContext {
    pub(super) async fn sleep(&mut self, asked: Duration) -> Result<(), Stop> {
        if self.repeat(|it| &mut it.sleeps, |_| ()).1 {
            return self.budget.work(IMPORT_FUEL);
        }
        let wait = asked.min(self.budget.time_left());
        waiting::sleep(wait).await?;
        self.budget.work(IMPORT_FUEL)?;
        self.system.slept(asked);
        if wait < asked { Err(Stop::Limit(Limit::Timeout)) } else { Ok(()) }
    }

    /// What the run was told before a pause, with `true`; or else what it is told `now`.
    pub(super) fn repeat<T: Copy>(
        &mut self,
        track: fn(&mut Transcript) -> &mut Track<T>,
        now: fn(&System) -> T,
    ) -> (T, bool) {
        if let Some(earlier) = self.transcript.as_deref_mut().and_then(|it| track(it).next_if(|_| true)) {
            self.system.stand_still();
            return (earlier, true);
        }
        let now = now(&self.system);
        self.transcript.iter_mut().for_each(|transcript| transcript.push(track, 0, || now));
        (now, false)
    }

    /// Whether it is a resumed run that is not yet where it was.
    pub(super) fn is_behind(&self) -> bool {
        self.transcript.as_ref().is_some_and(|transcript| transcript.is_behind())
    }

    /// Comes before a step that only a run which is where it was may take.
    pub(super) fn catch_up(&mut self) -> Result<(), Stop> {
        if self.is_behind() {
            return Err(transcript::departure());
        }
        self.transcript.iter_mut().for_each(|transcript| transcript.catch_up());
        Ok(())
    }

    /// Puts a question to the approver while the deadline stands still. `logged` is what the audit log says was asked.
    pub(super) async fn ask(&mut self, question: Question, mut logged: Json) -> Result<Result<(), Denial>, Stop> {
        let name = question.name.clone();
        if question.replayed {
            logged["replayed"] = true.into();
        }
        let subject = match logged["path"].as_str() {
            Some(path) => format!("{name} of '{}'", text::one_line(path)),
            None => format!("the call to '{name}'"),
        };
        let digest = self.transcript.as_ref().map(|_| transcript::digest_of_question(&question)).transpose()?;
        let earlier = self.transcript.as_ref().zip(digest.as_ref()).and_then(|(it, digest)| it.decisions.get(digest));
        if let Some(verdict) = earlier {
            return Ok(verdict.clone().map_err(|reason| Denial::new(Rule::Approval(name), reason)));
        }
        let verdict = match self.decide(question, digest.as_deref()).await? {
            Some(is_approved) => is_approved.then_some(()).ok_or_else(|| format!("{subject} was not approved")),
            None => Err(format!("{subject} needs approval, and there is nobody to ask")),
        };
        if let (Some(transcript), Some(digest), true) = (&mut self.transcript, digest, logged["path"].is_string()) {
            transcript.decisions.insert(digest, verdict.clone());
        }
        (logged["name"], logged["approved"]) = (name.as_str().into(), verdict.is_ok().into());
        self.record.log(Event::Approval, &logged)?;
        Ok(verdict.map_err(|reason| Denial::new(Rule::Approval(name), reason)))
    }

    /// The answer that the run was resumed with, or else the approver's, if there is one.
    async fn decide(&mut self, question: Question, digest: Option<&str>) -> Result<Option<bool>, Stop> {
        let given = self.transcript.as_mut().and_then(|it| it.answer.take_if(|(asked, _)| Some(&**asked) == digest));
        self.catch_up()?;
        if let Some((_, is_approved)) = given {
            return Ok(Some(is_approved));
        }
        let Some(approver) = self.approver.clone() else { return Ok(None) };
        let kept = self.transcript.as_ref().filter(|_| !question.replayed).map(|_| question.clone());
        let pause = self.budget.deadline().pause();
        let decision = self.budget.watch().over(approver.ask(question)).await;
        drop(pause);
        match (decision??, self.transcript.as_mut().zip(kept)) {
            (Decision::Pending, Some((transcript, question))) => {
                transcript.question = Some(question);
                Err(Stop::Suspended)
            }
            (Decision::Pending, None) => Err(Stop::Conflict(
                "the approver answered \"pending\" about something that was done earlier, which cannot wait".into(),
            )),
            (decision, _) => Ok(Some(decision == Decision::Approved)),
        }
    }
}
