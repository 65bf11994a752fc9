//! Keys for the runs of a session.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use fuelbox::Tool;

use super::*;

const SHIP: &str = "parcels.append(ship())\nwith open('/tmp/log', 'a') as file: file.write('x')\nlen(parcels)";
const STATE: &str = "with open('/tmp/log') as file: text = file.read()\nparcels, text";

/// Its tool `ship` counts its calls.
fn shipping() -> (TempDir, Sandbox, fuelbox::Session) {
    let ((folder, policy), count) = (keyed_workspace(), Arc::new(AtomicI64::new(1)));
    let ship = Tool::new("ship", "{}", move |_| Ok(count.fetch_add(1, Ordering::Relaxed).into())).unwrap();
    let sandbox = Sandbox::builder(policy).tool(ship).build().unwrap();
    let mut session = sandbox.session();
    repr(session.run("parcels = []"));
    (folder, sandbox, session)
}

#[test]
fn a_retry_in_the_same_session_does_nothing_again() {
    let (_folder, _, mut session) = shipping();
    assert!(!session.run(Request::new(SHIP).key("k")).unwrap().replayed);
    repr(session.run("parcels.append('later')"));
    let retry = session.run(Request::new(SHIP).key("k")).unwrap();
    assert!(retry.replayed && retry.value == Some(1.into()));
    assert_eq!(repr(session.run(STATE)), "([1, 'later'], 'x')");
    failure(&session.run(Request::new("2").key("k")).unwrap(), Status::Conflict, "key");
}

#[test]
fn a_retry_brings_an_earlier_copy_of_the_session_up_to_date() {
    let (_folder, sandbox, mut session) = shipping();
    let before = session.dump().unwrap();
    let steps = |session: &mut fuelbox::Session| {
        let run = |session: &mut fuelbox::Session, key| session.run(Request::new(SHIP).key(key)).unwrap();
        [run(session, "a"), session.call(Call::write_file("/tmp/log", "y").key("b")).unwrap(), run(session, "c")]
    };
    assert!(steps(&mut session).iter().all(|outcome| outcome.is_ok() && !outcome.replayed));
    let mut restarted = sandbox.load(&before).unwrap();
    assert!(steps(&mut restarted).iter().all(|outcome| outcome.is_ok() && outcome.replayed));
    assert!(restarted.usage().fuel >= session.usage().fuel);
    for session in [&mut session, &mut restarted] {
        assert_eq!(repr(session.run(STATE)), "([1, 2], 'yx')");
    }
}

#[test]
fn a_retry_in_a_session_that_has_gone_another_way_is_a_conflict() {
    let (_folder, sandbox, mut session) = shipping();
    let mut other = sandbox.load(&session.dump().unwrap()).unwrap();
    repr(session.run(Request::new(SHIP).key("k")));
    repr(other.run("parcels.append('other')"));
    assert!(
        failure(&other.run(Request::new(SHIP).key("k")).unwrap(), Status::Conflict, "conflict")
            .contains("done already")
    );
    assert_eq!(repr(other.run("parcels, ship()")), "(['other'], 2)");
}

#[test]
fn a_failed_run_does_not_repeat_its_effects() {
    let (_folder, _, mut session) = shipping();
    let request = || Request::new("parcel = ship()\nready\nparcel").key("k");
    failure(&session.run(request()).unwrap(), Status::Error, "NameError");
    repr(session.run("ready = True"));
    assert_eq!(repr(session.run(request())), "1");
}

#[test]
fn each_fork_has_keys_of_its_own() {
    let (_folder, _, mut first) = shipping();
    let (mut second, mut third) = (first.fork().unwrap(), first.fork().unwrap());
    let outcomes = [&mut first, &mut second, &mut third].map(|it| it.run(Request::new(SHIP).key("k")).unwrap());
    assert!(outcomes.iter().all(|outcome| outcome.is_ok() && !outcome.replayed));
    let keys = std::collections::BTreeSet::from_iter(outcomes.iter().map(|it| &it.effects[0].idempotency_key));
    assert_eq!(keys.len(), 3);
}
