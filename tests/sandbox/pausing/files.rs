//! Files that change during a pause, and questions about files.

use super::*;

#[test]
fn a_file_that_was_read_and_has_changed_is_a_conflict_before_any_effect() {
    type Edit = fn(&World);
    let edits: [(&str, Edit); 4] = [
        ("report.txt", |world| world.write("report.txt", "Q2 refunds summarY")),
        ("report.txt", |world| fs::remove_file(world.folder.path().join("report.txt")).unwrap()),
        ("absent.txt", |world| world.write("absent.txt", "")),
        ("out.txt", |world| world.write("out.txt", "the user's")),
    ];
    let source = "open('report.txt', 'rb', buffering=0).read(2)\ntry: open('absent.txt')\nexcept OSError: pass\n\
        open('out.txt', 'w').close()\nrefund(1)";
    for (name, edit) in edits {
        let world = World::new();
        let suspended = world.suspend(source);
        edit(&world);
        assert!(failure(&world.resume(&suspended, true), Status::Conflict, "conflict").contains(name));
        assert_eq!(world.calls(), "");
    }
}

#[test]
fn that_holds_for_a_read_only_mount_too() {
    let mut world = World::new();
    world.policy.files.mounts[0].mode = MountMode::Read;
    let suspended = world.suspend("refund(len(open('report.txt').read()))");
    world.write("report.txt", "Q3 refunds summary");
    failure(&world.resume(&suspended, true), Status::Conflict, "conflict");
}

#[test]
fn other_changes_do_not_get_in_the_way() {
    let world = World::new();
    world.write("log.txt", "a");
    let source = "import os\nnames, text = sorted(os.listdir()), open('report.txt').read()\n\
        with open('log.txt', 'a') as file: file.write('c')\nrefund(1)\n'new.txt' in names, 'new.txt' in os.listdir()";
    let suspended = world.suspend(source);
    world.write("report.txt", "Q2 refunds summary");
    world.write("log.txt", "ab");
    world.write("new.txt", "");
    assert_eq!(repr(Ok(world.resume(&suspended, true))), "(False, True)");
    assert_eq!(world.read("log.txt").unwrap(), "abc");
}

#[test]
fn a_file_that_came_during_the_pause_is_not_overwritten_unseen() {
    for test in ["not os.path.exists('new.txt')", "'new.txt' not in os.listdir()"] {
        let world = World::new();
        let suspended = world.suspend(format!("import os\nif {test} and refund(1): open('new.txt', 'w').close()"));
        world.write("new.txt", "the user's");
        failure(&world.resume(&suspended, true), Status::Conflict, "conflict");
        assert_eq!(world.read("new.txt").unwrap(), "the user's");
    }
}

#[test]
fn each_question_about_a_file_is_asked_once() {
    let mut world = World::new();
    world.policy = world.policy.mark("read_file", Permission::Ask).mark("write_file", Permission::Ask);
    let source = "import time\ntext = open('report.txt').read()\n\
        for name in 'ab':\n    with open(name, 'w') as file: file.write(f'{text} {time.time()}')";
    let (mut outcome, mut asked) = (world.sandbox().run(source).unwrap(), Vec::new());
    while let Some(waiting) = outcome.waiting {
        assert_eq!(world.read("a"), None);
        asked.push((waiting.name, waiting.arguments.get("text").and_then(Value::as_str).map(String::from)));
        outcome = world.resume(&outcome.suspended.unwrap(), true);
    }
    assert!(outcome.is_ok());
    let expected = [("read_file", None), ("write_file", world.read("a")), ("write_file", world.read("b"))];
    assert_eq!(asked, expected.map(|(name, text)| (name.to_owned(), text)));
}
