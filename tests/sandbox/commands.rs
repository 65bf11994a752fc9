use std::fs;

use fuelbox::{Call, ErrorKind, Outcome, Sandbox, Status, Value};

use crate::{failure, sandbox, workspace};

fn reply(outcome: Result<Outcome, fuelbox::Error>) -> String {
    let outcome = outcome.unwrap();
    outcome.value.as_ref().and_then(Value::as_str).unwrap_or_else(|| panic!("{outcome:?}")).to_owned()
}

#[test]
fn already_done_means_that_the_file_holds_these_bytes_now() {
    let (folder, policy) = workspace();
    let sandbox = Sandbox::new(policy).unwrap();
    let write = |text| reply(sandbox.call(Call::write_file("out.txt", text)));
    let replies = ["A", "A", "B", "A"].map(write);
    assert_eq!(
        replies,
        ["wrote out.txt", "wrote out.txt (idempotent: already done)", "wrote out.txt", "wrote out.txt"]
    );
    assert_eq!(fs::read(folder.path().join("out.txt")).unwrap(), b"A");
}

#[test]
fn each_command_needs_its_place_on_the_allowlist() {
    let (folder, mut policy) = workspace();
    policy.commands.clear();
    let calls = [
        ("read_file", Call::read_file("report.txt"), "Q2 refunds summary"),
        ("write_file", Call::write_file("out.txt", "ok"), "wrote out.txt"),
        ("delete_file", Call::delete_file("report.txt"), "deleted report.txt"),
    ];
    for (name, call, expected) in calls {
        let refused = Sandbox::new(policy.clone()).unwrap().call(call.clone()).unwrap();
        assert_eq!(failure(&refused, Status::Blocked, "command"), format!("command '{name}' not on the allowlist"));
        assert_eq!(reply(Sandbox::new(policy.clone().allow_command(name)).unwrap().call(call)), expected);
    }
    assert!(!folder.path().join("report.txt").exists());
}

#[test]
fn a_refused_name_stays_on_one_line() {
    let outcome = sandbox().call(Call::new("rm\n\x1b[2J", Value::None)).unwrap();
    assert_eq!(failure(&outcome, Status::Blocked, "command"), r"command 'rm\n\u{1b}[2J' not on the allowlist");
}

#[test]
fn wrong_arguments_are_named() {
    let cases = [
        (r#"{"path": "a"}"#, r#""text" is missing"#),
        (r#"{"path": "a", "content": "b"}"#, r#"unknown argument "content""#),
        (r#"{"path": "a", "text": 1}"#, r#""text" is not a string"#),
        (r#"{"path": "a", "path": "b", "text": ""}"#, "given twice"),
        ("[]", "not an object"),
    ];
    for (arguments, expected) in cases {
        let error = sandbox().call(Call::new("write_file", Value::from_json(arguments).unwrap())).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn read_file_decodes_or_says_why_not() {
    let (folder, policy) = workspace();
    fs::write(folder.path().join("résumé.txt"), b"\xff\xfe\xe9\0\r\0\n\0").unwrap();
    fs::write(folder.path().join("legacy.txt"), b"caf\xe9").unwrap();
    let sandbox = Sandbox::new(policy).unwrap();
    let read = |path| sandbox.call(Call::read_file(path));
    assert_eq!(reply(read("résumé.txt")), "é\r\n");
    assert!(failure(&read("legacy.txt").unwrap(), Status::Error, "UnicodeDecodeError").contains("not UTF-8"));
    let missing = failure(&read("gone.txt").unwrap(), Status::Error, "FileNotFoundError");
    assert_eq!(missing, "[Errno 2] No such file or directory: 'gone.txt'");
}

#[test]
fn a_stream_shares_each_limit() {
    let (_folder, policy) = workspace();
    let one = Sandbox::new(policy.clone()).unwrap().call(Call::read_file("report.txt")).unwrap().usage;
    for (key, each) in [("fuel", one.fuel), ("output", one.output), ("operations", one.operations)] {
        let mut policy = policy.clone();
        policy.limits.set(key, &(2 * each).to_string()).unwrap();
        let mut calls = Sandbox::new(policy).unwrap().calls();
        assert_eq!(reply(calls.call(Call::read_file("report.txt"))), "Q2 refunds summary");
        assert_eq!(reply(calls.call(Call::read_file("report.txt"))), "Q2 refunds summary");
        failure(&calls.call(Call::read_file("report.txt")).unwrap(), Status::Limit, key);
    }
}
