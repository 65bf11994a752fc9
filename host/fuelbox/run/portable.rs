//! A session's variables in a form that any build can load. The guest writes and reads it, and the host only keeps it.

use fuelbox_core::text;

use super::state::SessionState;
use super::upkeep::{self, Chore};
use crate::services::Services;
use crate::{Error, Value};

const SAVE: &str = "from _session.saving import save\nsave(skipped, last)";

/// Starts each line of the guest's own, since the objects that it saves may print.
const MARK: u8 = 0x1e;

/// After this many variables have each overrun a limit, the rest are not tried.
const MAX_SKIPPED: usize = 3;
const MAX_NAMED: usize = 1000;
const MAX_NAME_LENGTH: usize = 300;

#[derive(Default)]
pub(super) struct Portable {
    /// Lines of JSON.
    pub records: Vec<u8>,
    pub working_directory: Option<String>,
    /// What it could not carry.
    pub left_out: Vec<String>,
}

/// The history must be one snapshot.
pub(super) async fn save(services: &Services, state: &mut SessionState) -> Result<Portable, Error> {
    let mut skipped = Vec::<Value>::new();
    loop {
        let last = skipped.get(MAX_SKIPPED).cloned().unwrap_or(Value::None);
        let inputs = vec![("skipped".into(), Value::List(skipped.clone())), ("last".into(), last)];
        let (output, has_ended) =
            upkeep::inspect(services, state, Chore { source: SAVE, inputs, ..Chore::default() }).await?;
        let (mut portable, mut variable) = (Portable::default(), None);
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            match line {
                [MARK, b'R', records @ ..] => portable.records.extend(records),
                [MARK, b'W', path @ ..] => portable.working_directory = serde_json::from_slice(path).ok(),
                [MARK, b'V', name @ ..] => variable = serde_json::from_slice::<String>(name).ok(),
                [MARK, b'L', what @ ..] if portable.left_out.len() < MAX_NAMED => {
                    let what = serde_json::from_slice::<String>(what).ok();
                    portable.left_out.extend(what.map(|what| text::one_line(&text::abridge(what, MAX_NAME_LENGTH))));
                }
                _ => {}
            }
        }
        match variable {
            _ if has_ended => return Ok(portable),
            Some(name) if skipped.len() <= MAX_SKIPPED => skipped.push(name.into()),
            _ => return Ok(Portable { left_out: vec!["every variable".into()], ..Portable::default() }),
        }
    }
}
