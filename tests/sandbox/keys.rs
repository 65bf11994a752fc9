//! Idempotency keys.

mod format_1;
mod replays;
mod retries;
mod sessions;

use fuelbox::{Call, Key, Request};

use super::*;

fn keyed_workspace() -> (TempDir, Policy) {
    let (folder, mut policy) = workspace();
    policy.state = Some(folder.path().join("state"));
    (folder, policy)
}

fn call(policy: &Policy, call: Call) -> Result<Outcome, fuelbox::Error> {
    Sandbox::new(policy.clone()).unwrap().call(call)
}

fn edit_store(folder: &TempDir, statements: &str) {
    rusqlite::Connection::open(folder.path().join("state/keys/keys.sqlite"))
        .unwrap()
        .execute_batch(statements)
        .unwrap();
}

#[test]
fn a_replay_is_the_recorded_outcome_whatever_the_limits() {
    let (_folder, mut policy) = keyed_workspace();
    let request =
        || Request::new("import sys\nprint('out')\nprint('err', file=sys.stderr)\n(2**70, b'\\xff', len)").key("k");
    let mut first = Sandbox::new(policy.clone()).unwrap().run(request()).unwrap();
    policy.limits.fuel = 10;
    let second = Sandbox::new(policy).unwrap().run(request()).unwrap();
    assert!(first.is_ok() && !first.replayed);
    (first.replayed, first.usage.time) = (true, second.usage.time);
    assert_eq!(first, second);
}

#[test]
fn a_failed_run_starts_again_with_the_same_seed_and_clock() {
    let (folder, policy) = keyed_workspace();
    let sandbox = Sandbox::new(policy).unwrap();
    let code = "import os, time\nprint(os.urandom(8).hex(), time.time() - time.monotonic())\nopen('ready')";
    let attempt = |key| {
        let outcome = sandbox.run(Request::new(code).key(key)).unwrap();
        let (entropy, start) =
            outcome.stdout_text().trim().split_once(' ').map(|(a, b)| (a.to_owned(), b.parse::<f64>())).unwrap();
        (outcome.status, entropy, start.unwrap())
    };
    let failed = attempt("k");
    edit_store(&folder, "UPDATE keys SET start = start - 1000000000000");
    fs::write(folder.path().join("ready"), "").unwrap();
    let (retried, other) = (attempt("k"), attempt("other"));
    assert_eq!((failed.0, retried.0, &failed.1), (Status::Error, Status::Ok, &retried.1));
    assert!(other.1 != failed.1 && (failed.2 - retried.2 - 1000.0).abs() < 100.0);
}

#[test]
fn only_success_binds_a_key_to_its_request() {
    let (_folder, policy) = keyed_workspace();
    failure(&call(&policy, Call::read_file("missing").key("k")).unwrap(), Status::Error, "FileNotFoundError");
    assert!(call(&policy, Call::read_file("report.txt").key("k")).unwrap().is_ok());
    failure(&call(&policy, Call::write_file("report.txt", "").key("k")).unwrap(), Status::Conflict, "key");
}

#[test]
fn a_key_is_scoped_to_the_caller_and_the_mounts() {
    let (_folder, policy) = keyed_workspace();
    let (_other_folder, mut other) = workspace();
    other.state = policy.state.clone();
    let replays = |policy, key: Key| call(policy, Call::write_file("out", "x").key(key)).unwrap().replayed;
    assert!(!replays(&policy, "k".into()) && replays(&policy, "k".into()));
    assert!(!replays(&policy, Key::new("k").caller("someone else")) && !replays(&other, "k".into()));
}

#[test]
fn a_replay_must_pass_the_policy_of_its_own_day() {
    let (_folder, policy) = keyed_workspace();
    let calls = || [Call::read_file("report.txt").key("read"), Call::write_file("out.txt", "x").key("write")];
    let statuses =
        |policy: &Policy| calls().map(|each| call(policy, each).map(|end| (end.status, end.replayed)).unwrap());
    let (fresh, replayed, blocked) = ((Status::Ok, false), (Status::Ok, true), (Status::Blocked, false));
    assert_eq!(statuses(&policy), [fresh; 2]);
    let changed = |change: fn(&mut Policy)| {
        let mut policy = policy.clone();
        change(&mut policy);
        statuses(&policy)
    };
    assert_eq!(changed(|policy| policy.files.hide.push("report.*".into())), [blocked, replayed]);
    assert_eq!(changed(|policy| policy.files.protect.push("*.txt".into())), [replayed, blocked]);
    assert_eq!(changed(|policy| policy.commands.clear()), [blocked; 2]);
    assert_eq!(statuses(&policy), [replayed; 2]);
}

#[test]
fn a_replay_of_code_needs_the_commands_and_functions_that_it_used() {
    let (_folder, mut policy) = keyed_workspace();
    let statuses = |policy: &Policy| {
        let sandbox = Sandbox::new(policy.clone()).unwrap();
        let outcomes = [
            sandbox.run(Request::new("open('report.txt').read()").key("a")),
            sandbox.eval(Request::new("abs(-1)").key("b")),
        ];
        outcomes.map(|outcome| outcome.unwrap().status)
    };
    assert_eq!(statuses(&policy), [Status::Ok; 2]);
    (policy.commands, policy.functions) = (vec!["write_file".into()], vec!["len".into()]);
    assert_eq!(statuses(&policy), [Status::Blocked; 2]);
}

#[test]
fn an_outcome_counts_only_if_its_commit_left_a_receipt() {
    let (folder, policy) = keyed_workspace();
    let replays = || call(&policy, Call::write_file("out", "x").key("k")).unwrap().replayed;
    assert!(!replays());
    // As a kill just before the commit's decision leaves the store.
    edit_store(&folder, "UPDATE keys SET progress = 'committing'");
    fs::remove_file(folder.path().join("out")).unwrap();
    assert!(!replays() && folder.path().join("out").exists());

    // And as one just after it does.
    edit_store(&folder, "UPDATE keys SET progress = 'committing'");
    let store = rusqlite::Connection::open(folder.path().join("state/keys/keys.sqlite")).unwrap();
    let id: String = store.query_row("SELECT id FROM keys", [], |row| row.get(0)).unwrap();
    fs::write(folder.path().join(format!("state/keys/{id}.done")), "").unwrap();
    assert!(replays() && replays());
    assert_eq!(fs::read_dir(folder.path().join("state/keys")).unwrap().count(), 1);
}

#[test]
fn keys_expire_and_a_newer_format_is_not_guessed_at() {
    let (folder, policy) = keyed_workspace();
    let read = |key| call(&policy, Call::read_file("report.txt").key(key));
    assert!(!read("k").unwrap().replayed && !read("stale").unwrap().replayed);
    edit_store(&folder, "UPDATE keys SET expires = expires - 7 * 86400");
    assert!(!read("k").unwrap().replayed);
    let store = rusqlite::Connection::open(folder.path().join("state/keys/keys.sqlite")).unwrap();
    assert_eq!(store.query_row("SELECT count(*) FROM keys", [], |row| row.get(0)), Ok(1));
    edit_store(&folder, "PRAGMA user_version = 3");
    assert!(read("k").unwrap_err().to_string().contains("format 3"));
}
