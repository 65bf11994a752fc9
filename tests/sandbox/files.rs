//! Where `open` and `os` differ from CPython because they are in a sandbox.

use fuelbox::{Request, Sandbox, Status};

use crate::{failure, repr, sandbox, sandbox_with, workspace};

#[test]
fn processes_links_and_owners_are_refused_with_the_reason() {
    let sandbox = sandbox();
    let attempts = [
        ("os.system('true')", "runs no processes"),
        ("os.execvp('true', ['true'])", "runs no processes"),
        ("os.symlink('/tmp/a', '/tmp/b')", "makes no links"),
        ("os.chown('/tmp', 0, 0)", "cannot change"),
    ];
    for (attempt, reason) in attempts {
        let outcome = sandbox.run(Request::new(format!("import os\n{attempt}"))).unwrap();
        assert!(failure(&outcome, Status::Blocked, "PermissionError").contains(reason), "{attempt}");
    }
}

#[test]
fn what_is_out_of_reach_does_not_exist() {
    let (_folder, policy) = workspace();
    let code = "import glob, os\n[os.path.exists(p) for p in ('report.txt', 'secrets.txt', '/data')], glob.glob('*')";
    assert_eq!(repr(Sandbox::new(policy).unwrap().run(code)), "([True, False, False], ['report.txt'])");
}

#[test]
fn a_file_left_open_is_written_and_closed_with_its_run() {
    let mut session = sandbox().session();
    repr(session.run("log = open('/tmp/log', 'w')\nlog.write('kept')"));
    assert_eq!(repr(session.run("log.closed, open('/tmp/log').read()")), "(True, 'kept')");
}

#[test]
fn each_run_has_its_own_environment() {
    let mut session = sandbox_with(|policy| policy.environment = [("REGION".into(), "eu".into())].into()).session();
    assert_eq!(repr(session.run("from os import environ\nenviron['REGION'] = 'us'\nenviron['REGION']")), "'us'");
    assert_eq!(repr(session.run("environ")), "environ({'REGION': 'eu'})");
}

#[test]
fn each_run_has_its_own_standard_input() {
    let mut session = sandbox().session();
    assert_eq!(repr(session.run(Request::new("input()").stdin("one\nunread\n"))), "'one'");
    assert_eq!(repr(session.run(Request::new("input()").stdin("two\n"))), "'two'");
}

#[test]
fn a_refused_write_names_the_folder_that_can_be_written() {
    let (data, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let sandbox = sandbox_with(|policy| {
        policy.files.mounts = vec![
            fuelbox::Mount::new(data.path(), fuelbox::MountMode::Read),
            fuelbox::Mount::new(out.path(), fuelbox::MountMode::Write).at("/out"),
        ];
    });
    for path in ["a.txt", "/elsewhere/a.txt"] {
        let outcome = sandbox.run(format!("open('{path}', 'w')")).unwrap();
        assert!(failure(&outcome, Status::Blocked, "PermissionError").contains("code can write in /out)"));
    }
}
