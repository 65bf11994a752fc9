//! A program's files pass the same checks as Python's, and change in the same way.

use fuelbox::{Approver, Call, Decision, Permission, Selection};

use super::*;

#[test]
fn what_the_policy_refuses_fails_and_the_outcome_says_why() {
    let cases = [
        ("cat .env", "is hidden by"),
        ("mv .env public", "is hidden by"),
        ("write .github/workflows/ci.yml x", "is protected by"),
        ("rm report.txt", "delete_file"),
        ("cat ../outside.txt", "cannot lead out of"),
        ("cat /workspace/../outside.txt", "cannot lead out of"),
        ("link report.txt other", "makes no links"),
        ("symlink report.txt other", "makes no links"),
    ];
    for shell in shells() {
        let project = Project::new();
        project.write("../outside.txt", "private");
        project.write(".github/workflows/README", "");
        for (command, reason) in cases {
            let outcome = project.sandbox(MountMode::Write).exec(&shell, [command]).unwrap();
            assert!(outcome.stdout.is_empty() && String::from_utf8_lossy(&outcome.stderr).contains("not permitted"));
            assert!(failed(Ok(outcome), Status::Error, "exit").contains(reason), "{command}");
        }
        let read_only = project.sandbox(MountMode::Read);
        assert!(failed(read_only.exec(&shell, ["write a 1"]), Status::Error, "exit").contains("read-only"));
        assert_eq!(printed(read_only.exec(&shell, ["ls ."])), ".github\nreport.txt\n");
        assert!(failed(sandbox_with(|_| {}).exec(&shell, ["cat a"]), Status::Error, "exit").ends_with("status 1"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_shown_only_within_its_mount() {
    use std::os::unix::fs::symlink;

    for shell in shells() {
        let project = Project::new();
        project.write("../outside.txt", "private");
        for (name, target) in [("near", "report.txt".into()), ("whole", project.path("report.txt"))] {
            symlink::<std::path::PathBuf, _>(target, project.path(name)).unwrap();
        }
        symlink(project.path("../outside.txt"), project.path("out")).unwrap();
        symlink(".env", project.path("secret")).unwrap();
        let sandbox = project.sandbox(MountMode::Read);
        let shown = printed(sandbox.exec(&shell, ["readlink near", "readlink whole", "cat whole"]));
        assert_eq!(shown, "report.txt\n/workspace/report.txt\nQ2 refunds");
        for command in ["cat out", "readlink out", "cat secret", "readlink secret"] {
            assert!(failed(sandbox.exec(&shell, [command]), Status::Error, "exit").contains("refused"), "{command}");
        }
    }
}

#[test]
fn mounts_are_preopens_and_relative_paths_start_in_the_first() {
    for shell in shells() {
        let project = Project::new();
        project.write("../other/rates.csv", "1,2");
        let policy = project.policy(MountMode::Write).mount(Mount::new(project.path("../other"), MountMode::Read));
        let commands =
            ["cat /other/rates.csv", "mkdir out", "write out/a 1", "append /workspace/out/a 2", "write /tmp/b 3"];
        assert_eq!(printed(Sandbox::new(policy).unwrap().exec(&shell, commands)), "1,2");
        assert_eq!((project.read("out/a").unwrap(), project.read("tmp/b")), ("12".into(), None));
    }
}

#[test]
fn a_new_tmp_folder_in_the_first_mount_is_kept() {
    for shell in shells() {
        for mention in ["echo nothing", "echo src/tmp/a ./tmp /tmpfs"] {
            let project = Project::new();
            let sandbox = project.sandbox(MountMode::Write);
            failed(sandbox.exec(&shell, ["write tmp/a 1", mention]), Status::Error, "exit");
            let mut session = sandbox.session();
            printed(session.run("import os\nopen('/tmp/gone', 'w').close()\nos.remove('/tmp/gone')"));
            printed(session.exec(&shell, ["mkdir tmp", "write tmp/a 1", mention]));
            assert_eq!(project.read("tmp/a").unwrap(), "1");
        }
    }
}

#[test]
fn a_program_has_the_private_tmp_if_it_is_in_use_or_nothing_can_be_lost() {
    for shell in shells() {
        let project = Project::new();
        let (sandbox, commands) = (project.sandbox(MountMode::Write), ["write tmp/a 1", "ls tmp"]);
        assert_eq!(printed(project.sandbox(MountMode::Read).exec(&shell, commands)), "a\n");
        assert_eq!(printed(sandbox.exec(&shell, ["write tmp/a 1", "echo --output='/tmp'"])), "--output='/tmp'\n");
        let mut policy = project.policy(MountMode::Write);
        policy.environment.insert("TMPDIR".into(), "/tmp".into());
        assert_eq!(printed(Sandbox::new(policy).unwrap().exec(&shell, commands)), "a\n");
        let mut session = sandbox.session();
        printed(session.run("open('/tmp/b', 'w').close()"));
        assert_eq!(printed(session.exec(&shell, commands)), "a\nb\n");
        assert!(!project.path("tmp").exists());
    }
}

#[test]
fn no_name_stands_for_two_folders() {
    for shell in shells() {
        let project = Project::new();
        project.write("tmp/keep", "");
        printed(project.sandbox(MountMode::Write).exec(&shell, ["write tmp/a 1"]));
        assert_eq!(project.read("tmp/a").unwrap(), "1");

        project.write("data/rates.csv", "the project's");
        project.write("../data/rates.csv", "the mount's");
        let policy = project.policy(MountMode::Write).mount(Mount::new(project.path("../data"), MountMode::Read));
        let outcome = Sandbox::new(policy).unwrap().exec(&shell, ["cat data/rates.csv"]);
        assert!(failed(outcome, Status::Blocked, "PermissionError").contains("look the same"));
    }
}

#[test]
fn a_mount_at_the_root_is_the_whole_tree() {
    for shell in shells() {
        let project = Project::new();
        project.write("tmp/keep", "");
        let sandbox = Sandbox::new(project.policy_at(MountMode::Write, "/")).unwrap();
        let outcome = sandbox.exec(&shell, ["write /a 1", "write tmp/b 2", "ls /"]).unwrap();
        assert_eq!(Vec::from_iter(outcome.changes.committed.iter().map(|it| it.path.as_str())), ["/a", "/tmp/b"]);
        assert_eq!((printed(Ok(outcome)), project.read("tmp/b")), ("a\nreport.txt\ntmp\n".into(), Some("2".into())));
        for (command, reason) in [("cat /.env", "is hidden"), ("write /json.py x", "is protected")] {
            assert!(failed(sandbox.exec(&shell, [command]), Status::Error, "exit").contains(reason), "{command}");
        }
    }
}

#[test]
fn a_mount_at_the_root_serves_python_review_and_conflicts_too() {
    let project = Project::new();
    fs::hard_link(project.path(".env"), project.path("alias")).unwrap();
    let sandbox = Sandbox::new(project.policy_at(MountMode::Review, "/")).unwrap();
    let code = "import os\nos.mkdir('d')\nopen('/d/a', 'w').write('1\\n')\nopen('b', 'w').close()\nprint(os.getcwd(), os.listdir('..'))";
    let outcome = sandbox.run(code).unwrap();
    let set = sandbox.change_sets().get(outcome.changes.change_set.as_ref().unwrap()).unwrap();
    assert_eq!(printed(Ok(outcome)), "/ ['alias', 'b', 'd', 'report.txt']\n");
    assert!(String::from_utf8(set.diff().unwrap()).unwrap().contains("+++ b/d/a\n"));
    set.apply(&Selection::all()).unwrap();
    assert_eq!((project.read("d/a").unwrap(), project.read("b").unwrap()), ("1\n".into(), String::new()));
    assert_eq!(sandbox.call(Call::read_file("/alias")).unwrap().status, Status::Blocked);

    let mut session = Sandbox::new(project.policy_at(MountMode::Write, "/")).unwrap().session();
    printed(session.run("import os\nos.listdir()"));
    project.write("new.txt", "the user's");
    assert_eq!(session.call(Call::write_file("new.txt", "the model's")).unwrap().status, Status::Conflict);

    project.write("../other/a", "");
    let second = project.policy_at(MountMode::Write, "/").mount(Mount::new(project.path("../other"), MountMode::Read));
    assert!(Sandbox::new(second).unwrap_err().to_string().contains("overlaps"));
}

#[test]
fn writes_wait_for_review_and_a_session_sees_them() {
    for shell in shells() {
        let project = Project::new();
        let sandbox = project.sandbox(MountMode::Review);
        let mut session = sandbox.session();
        printed(session.run("rows = 2\nopen('/tmp/in', 'w').write('from Python')"));
        assert_eq!(printed(session.exec(&shell, ["cat /tmp/in", "append report.txt !"])), "from Python");
        assert_eq!(printed(session.run("print(rows, open('report.txt').read())")), "2 Q2 refunds!\n");
        assert_eq!(project.read("report.txt").unwrap(), "Q2 refunds");
        sandbox.change_sets().get(session.change_set().unwrap()).unwrap().apply(&Selection::all()).unwrap();
        assert_eq!(project.read("report.txt").unwrap(), "Q2 refunds!");
    }
}

#[test]
fn a_key_stands_for_the_module_its_arguments_and_its_input() {
    let (project, [shell, other]) = (Project::new(), shells());
    let sandbox = project.sandbox(MountMode::Write);
    let request = |module, command| Request::exec(module, [command, "echo done"]).key("order-17");
    for is_replay in [false, true] {
        let outcome = sandbox.run(request(&shell, "append log x")).unwrap();
        assert_eq!((outcome.replayed, printed(Ok(outcome))), (is_replay, "done\n".into()));
    }
    for different in
        [request(&other, "append log x"), request(&shell, "append log y"), request(&shell, "append log x").stdin("1")]
    {
        failed(sandbox.run(different), Status::Conflict, "key");
    }
    assert_eq!(project.read("log").unwrap(), "x");
}

#[test]
fn a_program_can_wait_for_approval_in_another_sandbox() {
    for shell in shells() {
        let project = Project::new();
        let policy = project.policy(MountMode::Write).mark("read_file", Permission::Ask);
        let open =
            || Sandbox::builder(policy.clone()).approver(Approver::deciding(|_| Decision::Pending)).build().unwrap();
        let request = Request::exec(&shell, ["stdin", "write a 1", "cat report.txt"]).stdin("before");
        let paused = open().run(request).unwrap();
        assert_eq!((paused.status, &paused.stdout[..], project.read("a")), (Status::Suspended, &b"before"[..], None));
        assert_eq!(printed(open().resume(paused.suspended.unwrap(), true)), "Q2 refunds");
        assert_eq!(project.read("a").unwrap(), "1");
    }
}
