//! The pending change set of a session that is saved or forked.

use fuelbox::{Approver, Permission, Selection};

use super::*;

const EDITS: &str = "import os\nos.mkdir('new')\nos.remove('gone.txt')\n\
    for name in ['report.txt', 'new/note.txt']:\n    with open(name, 'w') as file: file.write('edited')";

/// A project and a state folder of its own.
struct Machine {
    folder: TempDir,
    policy: Policy,
}

impl Machine {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("project")).unwrap();
        let mount = Mount::new(folder.path().join("project"), MountMode::Review).at("/work");
        let mut policy = switched(Policy::default()).mount(mount).allow_command("delete_file");
        policy.state = Some(folder.path().join("state"));
        let machine = Self { folder, policy };
        ["report.txt", "gone.txt"].iter().for_each(|name| fs::write(machine.path(name), "original\n").unwrap());
        machine
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join("project").join(name)
    }

    fn sandbox(&self) -> Sandbox {
        Sandbox::new(self.policy.clone()).unwrap()
    }

    fn set(&self, session: &Session) -> fuelbox::ChangeSet {
        self.sandbox().change_sets().get(session.change_set().unwrap()).unwrap()
    }
}

#[test]
fn a_change_set_moves_to_another_machine() {
    let (here, there) = (Machine::new(), Machine::new());
    let mut first = session_after(&here.sandbox(), EDITS);
    let mut moved = there.sandbox().load(&first.dump().unwrap()).unwrap();
    assert_eq!(there.set(&moved).diff().unwrap(), here.set(&first).diff().unwrap());
    assert_eq!(repr(moved.run("sorted(os.listdir())")), "['new', 'report.txt']");
    there.set(&moved).apply(&Selection::all()).unwrap();
    assert_eq!(fs::read_to_string(there.path("new/note.txt")).unwrap(), "edited");
    assert!(!there.path("gone.txt").exists() && here.path("gone.txt").exists());
}

#[test]
fn a_change_that_was_made_against_another_version_is_a_conflict_there() {
    let (here, there) = (Machine::new(), Machine::new());
    fs::write(there.path("report.txt"), "someone else's work").unwrap();
    let moved = there.sandbox().load(&session_after(&here.sandbox(), EDITS).dump().unwrap()).unwrap();
    assert_eq!(there.set(&moved).apply(&Selection::all()).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(fs::read_to_string(there.path("report.txt")).unwrap(), "someone else's work");
}

#[test]
fn at_home_a_session_goes_on_with_its_set_and_does_not_bring_back_a_discarded_one() {
    let here = Machine::new();
    let mut first = session_after(&here.sandbox(), EDITS);
    let dump = first.dump().unwrap();
    assert_eq!(here.sandbox().load(&dump).unwrap().change_set(), first.change_set());
    here.set(&first).discard().unwrap();
    let mut later = here.sandbox().load(&dump).unwrap();
    assert_eq!(repr(later.run("sorted(os.listdir())")), "['gone.txt', 'report.txt']");
    assert!(here.sandbox().change_sets().list().unwrap().is_empty());
}

#[test]
fn a_fork_has_a_change_set_of_its_own() {
    let here = Machine::new();
    let mut first = session_after(&here.sandbox(), EDITS);
    let mut second = first.fork().unwrap();
    assert_eq!(here.set(&first).diff().unwrap(), here.set(&second).diff().unwrap());
    repr(second.run("os.remove('new/note.txt')"));
    assert_eq!((here.set(&first).changes().len(), here.set(&second).changes().len()), (4, 3));
}

#[test]
fn pending_changes_pass_the_policy_and_the_approver_of_the_loader() {
    let dump = session_after(&Machine::new().sandbox(), EDITS).dump().unwrap();
    let refused = |adjust: fn(&mut Policy)| {
        let mut there = Machine::new();
        adjust(&mut there.policy);
        let sandbox = Sandbox::builder(there.policy.clone()).approver(Approver::new(|_| false)).build().unwrap();
        let message = refusal(&sandbox, &dump);
        assert!(sandbox.change_sets().list().unwrap().is_empty() && there.path("gone.txt").exists());
        message
    };
    assert!(refused(|policy| policy.files.mounts[0].mode = MountMode::Write).contains("not in a review mount"));
    assert!(refused(|policy| policy.files.hide.push("note.txt".into())).contains("note.txt"));
    assert!(refused(|policy| *policy = policy.clone().mark("delete_file", Permission::Deny)).contains("delete_file"));
    assert!(refused(|policy| *policy = policy.clone().mark("write_file", Permission::Ask)).contains("not approved"));
}

#[test]
fn edited_bytes_reach_neither_another_set_nor_a_path_outside_the_mount() {
    let here = Machine::new();
    let other = session_after(&here.sandbox(), "with open('private.txt', 'w') as file: file.write('x')");
    let dump = session_after(&here.sandbox(), EDITS).dump().unwrap();
    let borrowed = edited(&dump, |header, _| header["changes"]["id"] = other.change_set().into());
    let mut loaded = here.sandbox().load(&borrowed).unwrap();
    assert_ne!(loaded.change_set(), other.change_set());
    assert_eq!(repr(loaded.run("os.path.exists('private.txt')")), "False");
    for path in ["/work/../state/x", "/etc/x", "/tmp/x", "/work", "work/x"] {
        let moved = edited(&dump, |header, _| {
            let records = header["changes"]["records"].as_object_mut().unwrap();
            let record = records.remove("/work/report.txt").unwrap();
            records.insert(path.into(), record);
        });
        refusal(&Machine::new().sandbox(), &moved);
    }
}
