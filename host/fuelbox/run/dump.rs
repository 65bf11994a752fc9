//! A session's state, made into what is saved.

use fuelbox_engine::PageChanges;

use super::portable::{self, Portable};
use super::state::SessionState;
use super::upkeep;
use crate::Error;
use crate::saved::{SavedInterpreter, SavedSession};
use crate::services::Services;

pub(crate) struct Saved {
    pub header: SavedSession,
    pub payload: Vec<u8>,
    /// What another build of the guest will not get.
    pub unportable: Vec<String>,
}

pub(crate) async fn save(services: &Services, state: &mut SessionState) -> Result<Saved, Error> {
    upkeep::take_snapshot(services, &mut state.interpreter).await?;
    let (mut payload, mut interpreter, mut unportable) = (Vec::new(), None, Vec::new());
    let scratch = state.files.save_scratch(&mut payload)?;
    if let Some(pages) = state.interpreter.history.snapshot.clone() {
        let Portable { records, working_directory, left_out } = portable::save(services, state).await?;
        let PageChanges { length, numbers, bytes } = pages.to_changes();
        payload.reserve(numbers.len() * 4 + bytes.len() + records.len());
        payload.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        payload.extend_from_slice(&bytes);
        payload.extend_from_slice(&records);
        unportable = left_out;
        interpreter = Some(SavedInterpreter {
            guest: hex::encode(services.guest.digest),
            version: state.interpreter.history.version.clone(),
            working_directory,
            state_size: length,
            page_count: numbers.len(),
            pages_size: bytes.len(),
            portable_size: records.len(),
        });
    }
    let header = SavedSession {
        identity: state.identity.clone(),
        spent: state.spent,
        time_spent: state.spent.time,
        uptime: state.uptime,
        runs: state.runs,
        tickets: state.calls.tickets(),
        seen: state.files.observations(),
        scratch,
        interpreter,
        changes: state.files.save_changes(&services.files, &mut payload)?,
    };
    Ok(Saved { header, payload, unportable })
}
