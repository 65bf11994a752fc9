//! The suspended runs of a session.

use fuelbox::{Guest, Session};

use super::*;

const STATE: &str = "with open('/tmp/note') as file: text = file.read()\nrows, text";

fn paused(world: &World) -> (Session, Vec<u8>) {
    let mut session = world.sandbox().session();
    repr(session.run("import time\nrows = [1]\ndef add(n):\n    rows.append(n)\n    with open('/tmp/note', 'a') as f: f.write(str(n))"));
    repr(session.run("add(2)"));
    let suspended = bytes(session.run("add(notify(3))\nnow = time.time()\nadd(refund(4))").unwrap());
    (session, suspended)
}

#[test]
fn a_session_is_as_it_was_until_the_run_is_resumed() {
    let world = World::new();
    let (mut session, _) = paused(&world);
    assert_eq!(repr(session.run(STATE)), "([1, 2], '2')");
}

#[test]
fn every_session_that_resumes_the_run_ends_up_with_its_variables() {
    let world = World::new();
    let (mut original, suspended) = paused(&world);
    let loaded = world.sandbox().load(&original.dump().unwrap()).unwrap();
    for (index, mut session) in [world.sandbox().session(), original, loaded].into_iter().enumerate() {
        for is_repeat in [index > 0, true] {
            let outcome = session.resume(suspended.clone(), true).unwrap();
            assert_eq!((outcome.status, outcome.replayed), (Status::Ok, is_repeat), "{:?}", outcome.error);
            assert_eq!(repr(session.run(STATE)), "([1, 2, 3, 4], '234')");
        }
    }
    assert!(world.resume(&suspended, true).replayed);
    assert_eq!(world.calls(), "notify 3, refund 4");
}

#[test]
fn a_session_that_has_moved_on_keeps_its_work() {
    let world = World::new();
    let (mut session, suspended) = paused(&world);
    repr(session.run("add(9)"));
    assert!(session.resume(suspended.clone(), true).unwrap_err().to_string().contains("would be lost"));
    assert!(session.resume(world.suspend("refund(1)"), true).unwrap_err().to_string().contains("not a session's"));
    assert_eq!(repr(session.run(STATE)), "([1, 2, 9], '29')");
    assert!(world.resume(&suspended, true).is_ok());
}

#[test]
fn another_build_of_the_interpreter_resumes_the_run() {
    let mut world = World::new();
    let (_, suspended) = paused(&world);
    // To the built-in interpreter's run, any other guest is another build, and so the other way round.
    let component = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/host/engine/guest.wasm")).unwrap();
    let other = Guest::new(component, Guest::builtin().info().fixed_memory);
    world.policy = world.policy.with_runtime(fuelbox::Runtime::Builtin);
    let mut session = world.builder().guest(other).build().unwrap().session();
    repr(session.resume(suspended, true));
    assert_eq!(
        (repr(session.run(STATE)).as_str(), world.calls().as_str()),
        ("([1, 2, 3, 4], '234')", "notify 3, refund 4")
    );
}
