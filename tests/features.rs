//! What works with any choice of features, and what is said when one is missing. `.ci/check-minimal` runs it with none.

use fuelbox::{Mount, MountMode, Policy, Request, Sandbox, Status};

#[test]
fn it_evaluates_and_runs_over_a_mount() {
    let folder = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::new(Policy::default().mount(Mount::new(folder.path(), MountMode::Write))).unwrap();
    assert_eq!(sandbox.eval(Request::new("n * 7").input("n", 6)).unwrap().value, Some(42.into()));
    assert_eq!(sandbox.eval("__import__('os')").unwrap().status, Status::Blocked);

    let mut session = sandbox.session();
    session.run("text = 'hello'").unwrap();
    assert!(session.run("open('note.txt', 'w').write(text)").unwrap().is_ok());
    assert_eq!(std::fs::read_to_string(folder.path().join("note.txt")).unwrap(), "hello");
}

#[test]
fn asking_for_a_missing_feature_names_it() {
    let state = tempfile::tempdir().unwrap();
    let cases = [
        ("http", cfg!(feature = "http"), r#"{"commands": ["http_get"], "http": {"targets": ["example.com"]}}"#),
        ("gateway", cfg!(feature = "gateway"), r#"{"servers": {"shop": {"command": "no-such-server"}}}"#),
        ("isolation", cfg!(feature = "isolation"), r#"{"isolation": {"enabled": true}}"#),
        ("cpython", cfg!(feature = "cpython"), r#"{"runtime": "cpython"}"#),
        ("wasi", cfg!(feature = "wasi"), r#"{"programs": {"js": {"module": "js.wasm"}}}"#),
        ("keys", cfg!(feature = "keys"), "{}"),
    ];
    for (feature, is_on, text) in cases {
        let mut policy: Policy = serde_json::from_str(text).unwrap();
        policy.state = Some(state.path().into());
        let result = Sandbox::new(policy).and_then(|sandbox| sandbox.eval(Request::new("1").key("first")));
        let message = result.err().map(|error| error.to_string()).unwrap_or_default();
        assert_eq!(message.contains(&format!("without its `{feature}` feature")), !is_on, "{feature}: {message}");
    }
}
