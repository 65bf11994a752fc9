//! A run's calls across a pause.

use std::collections::{BTreeMap, BTreeSet};

use fuelbox_core::Stop;
use fuelbox_core::value::codec;
use fuelbox_tools::SavedCalls;
use serde::{Deserialize, Serialize};

use super::{Caller, RunCalls};
use crate::keys::StoredEffect;
use crate::{Answer, EffectStatus, Error, Limit};

#[derive(Serialize, Deserialize)]
pub struct SavedRunCalls {
    state: SavedCalls,
    effects: Vec<StoredEffect>,
    occurrences: BTreeMap<String, u64>,
    reused: BTreeSet<String>,
}

impl RunCalls {
    pub fn save(&self) -> Result<SavedRunCalls, Error> {
        let effects = self.effects.iter().map(StoredEffect::new).collect::<Result<_, _>>().map_err(Error::wrap)?;
        let (occurrences, reused) = (self.occurrences.clone(), self.reused.clone());
        Ok(SavedRunCalls { state: self.state.save(), effects, occurrences, reused })
    }
}

impl Caller<'_> {
    /// Takes up the saved calls. A `result` is that of the first whose tool answered "pending".
    pub fn restore(&mut self, saved: SavedRunCalls, result: Option<Answer>) -> Result<(), Stop> {
        let effects = saved.effects.into_iter().map(StoredEffect::restore).collect::<Option<_>>();
        self.calls.effects = effects.ok_or_else(|| Stop::fault("the effects of the suspended run cannot be read"))?;
        for effect in self.calls.effects.iter_mut().filter(|effect| effect.status == EffectStatus::Completed) {
            effect.status = EffectStatus::Reused;
        }
        (self.calls.occurrences, self.calls.reused) = (saved.occurrences, saved.reused);
        self.scheduler().restore(saved.state)?;
        let result = result.map(|result| match result {
            Answer::Value(value) => Ok(value),
            Answer::Error(message) => Err(message),
        });
        let Some(call) = result.and_then(|result| self.scheduler().finish_postponed(result)) else { return Ok(()) };
        call.effect.inspect(|&index| self.calls.effects[index].status = call.status);
        self.scheduler().deliver(call)
    }

    /// Checks that the policy still allows a call that was made before the pause.
    pub fn readmit(&mut self, name: &str, encoded: &[u8]) -> Result<(), Stop> {
        let arguments = codec::decode(encoded, self.context.budget.memory_left());
        let (toolbox, arguments) = (self.toolbox, arguments.map_err(|_| Stop::Limit(Limit::Memory))?);
        let call = toolbox.admit(name, &mut arguments.clone()).map_err(|_| {
            Stop::Conflict(format!("the suspended run has called '{name}' in a way that this policy does not allow"))
        })?;
        self.note_use(&call, &arguments);
        Ok(())
    }
}
