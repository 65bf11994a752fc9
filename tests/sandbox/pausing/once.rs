//! No effect happens twice, and the bytes grant nothing.

use std::thread;

use super::*;
use crate::saving::edited;

#[test]
fn resuming_the_same_bytes_again_gives_the_same_outcome() {
    let world = World::new();
    let first = world.suspend("refund(1)\nrefund(2)\nwith open('log', 'a') as file: file.write('x')");
    let [second, again] = [(); 2].map(|()| world.resume(&first, true));
    assert!(!second.replayed && again.replayed && second.waiting == again.waiting);
    let [second, again] = [second, again].map(bytes);
    assert!(second == again);
    assert_eq!(
        [(); 2].map(|()| world.resume(&second, true)).map(|it| (it.is_ok(), it.replayed)),
        [(true, false), (true, true)]
    );
    assert!(bytes(world.resume(&first, true)) == second);
    assert_eq!((world.calls().as_str(), world.read("log").unwrap().as_str()), ("refund 1, refund 2", "x"));
}

#[test]
fn workers_that_resume_at_once_make_each_effect_once() {
    let world = World::new();
    let first = world.sandbox().run("[notify(0), refund(1), notify(2), quote(3), refund(4)]").unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(world.finish(first.clone()).0.repr.unwrap(), "[0, 1, 2, 30, 4]"));
        }
    });
    assert_eq!(world.calls(), "notify 0, refund 1, notify 2, quote 3, refund 4");
}

#[test]
fn the_first_answer_stands() {
    for answer in [true, false] {
        let world = World::new();
        let suspended = world.suspend("refund(1)");
        world.resume(&suspended, answer);
        assert!(failure(&world.resume(&suspended, !answer), Status::Conflict, "key").contains("another answer"));
        assert_eq!(world.calls(), if answer { "refund 1" } else { "" });
    }
}

#[test]
fn a_resumption_that_failed_can_be_tried_again_without_its_effects() {
    let world = World::new();
    let suspended = world.suspend("import os\nnotify(1)\nrefund(2)\nnotify(os.urandom(1)[0])\nopen('ready').close()");
    failure(&world.resume(&suspended, true), Status::Error, "FileNotFoundError");
    let calls = world.calls();
    world.write("ready", "");
    assert!(world.resume(&suspended, true).is_ok());
    assert_eq!(world.calls(), calls);
}

#[test]
fn a_retry_under_a_key_is_given_the_same_suspension() {
    let world = World::new();
    let [first, second] = [(); 2].map(|()| world.suspend(Request::new("notify(1)\nrefund(2)").key("k")));
    assert!(first == second && world.resume(&second, true).is_ok());
    assert_eq!(world.calls(), "notify 1, refund 2");
}

#[test]
fn what_an_earlier_attempt_did_cannot_be_paused_over() {
    let world = World::new();
    let request = || Request::new("refund(1)\n1 / 0").key("k");
    failure(
        &world.sandbox().run(request().approver(Approver::new(|_| true))).unwrap(),
        Status::Error,
        "ZeroDivisionError",
    );
    assert!(failure(&world.sandbox().run(request()).unwrap(), Status::Conflict, "conflict").contains("cannot wait"));
    assert_eq!(world.calls(), "refund 1");
}

#[test]
fn bytes_that_are_edited_expired_or_from_elsewhere_are_refused() {
    let world = World::new();
    let suspended = world.suspend("refund(5)");
    let refusal = |world: &World, bytes: &[u8]| {
        let error = world.sandbox().resume(bytes, true).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && world.sandbox().waiting(bytes).is_err() && world.calls().is_empty()
        );
        error.to_string()
    };
    let greedy = edited(&suspended, |header, _| header["work"]["program"]["script"]["source"] = "refund(5000)".into());
    assert!(refusal(&world, &greedy).contains("does not know it"));
    assert!(refusal(&World::new(), &suspended).contains("does not know it"));
    assert!(refusal(&world, &suspended[..suspended.len() - 1]).contains("damaged"));
    assert!(refusal(&world, &world.sandbox().session().dump().unwrap()).contains("saved session"));
    assert!(world.sandbox().load(&suspended).unwrap_err().to_string().contains("suspended run"));

    let store = rusqlite::Connection::open(world.folder.path().join("state/keys/keys.sqlite")).unwrap();
    let age = |days: u32| store.execute("UPDATE keys SET expires = expires - ?", [days * 24 * 60 * 60]).unwrap();
    age(29);
    assert!(world.sandbox().waiting(&suspended).is_ok());
    age(2);
    assert!(refusal(&world, &suspended).contains("30 days"));
}

#[test]
fn the_bytes_hold_neither_a_files_contents_nor_the_environment() {
    let mut world = World::new();
    world.policy.environment.insert("TOKEN".into(), "swordfish".into());
    let suspended = world.suspend(Request::new("open('report.txt').read()\nrefund(1)").key("the-key"));
    edited(&suspended, |header, payload| {
        let text = format!("{header}{}", String::from_utf8_lossy(payload));
        assert!(
            text.contains("report.txt")
                && !["refunds summary", "swordfish", "the-key"].iter().any(|it| text.contains(it))
        );
    });
}
