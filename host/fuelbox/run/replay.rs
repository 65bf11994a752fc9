//! Handing out a recorded outcome, if today's policy and approver allow all that went into it.

use fuelbox_core::Stop;
use fuelbox_tools::CallError;

use super::calls::Caller;
use super::capabilities::Run;
use super::files;
use crate::keys::{Recording, UsedCall};
use crate::{Outcome, Permission, Policy};

/// `None` if the request has to be run again. Nobody is asked about a run that `is_resumed`: whoever has its bytes and
/// its answer has been given all that it was.
pub(super) async fn replay(
    run: &mut Run,
    policy: &Policy,
    recording: Recording,
    is_resumed: bool,
) -> Result<Option<Outcome>, Stop> {
    // An expression has no effects, so evaluating it again is the way to check it against a shorter list.
    if recording.functions.iter().any(|function| !run.context.record.functions.contains(function)) {
        return Ok(None);
    }
    if let Some(mut caller) = run.caller()
        && let Some(refusal) = reauthorize(&mut caller, policy, &recording, !is_resumed).await?
    {
        return Ok(Some(refusal));
    }
    run.context.console.replay(&recording.outcome.stdout, &recording.outcome.stderr);
    Ok(Some(recording.outcome))
}

/// Returns the outcome if something is refused. Nobody is asked until the policy has allowed everything.
async fn reauthorize(
    caller: &mut Caller<'_>,
    policy: &Policy,
    recording: &Recording,
    asks: bool,
) -> Result<Option<Outcome>, Stop> {
    let Recording { outcome, accesses, calls, .. } = recording;
    for UsedCall { name, target, .. } in calls {
        if let Err(failure) = caller.toolbox.readmit(name, target.as_deref()) {
            return refuse_call(caller, name, failure).map(Some);
        }
    }
    if let Err(failure) = caller.files.reauthorize(&mut caller.context.budget, accesses) {
        return files::outcome_of(caller.context, failure).map(Some);
    }
    if !asks {
        return Ok(None);
    }
    if policy.permission("read_file") == Permission::Ask {
        for path in accesses.reads() {
            if let Err(denial) = files::ask_to_read(caller.context, path, true).await? {
                return files::refuse(caller.context, denial, path).map(Some);
            }
        }
    }
    for call in calls {
        if !caller.toolbox.needs_approval(&call.name) {
            continue;
        }
        for arguments in call.known_arguments(&outcome.effects) {
            if let Err(failure) = caller.ask(&call.name, &arguments, true).await? {
                return refuse_call(caller, &call.name, failure).map(Some);
            }
        }
    }
    Ok(None)
}

fn refuse_call(caller: &mut Caller<'_>, name: &str, failure: CallError) -> Result<Outcome, Stop> {
    let message = caller.scheduler().report(name, failure)?.into_message();
    Ok(Outcome::blocked(caller.calls.state.denial(&message).cloned(), message))
}
