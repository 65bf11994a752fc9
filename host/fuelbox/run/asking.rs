//! Putting a question to the approver, or answering it from the transcript.

use fuelbox_core::audit::Event;
use fuelbox_core::{Stop, text};
use serde_json::Value as Json;

use super::context::RunContext;
use super::transcript;
use crate::{Decision, Denial, Question, Rule};

impl RunContext {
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
                "the approver answered \"pending\", but an expression, a dry run or a replay cannot wait".into(),
            )),
            (decision, _) => Ok(Some(decision == Decision::Approved)),
        }
    }
}
