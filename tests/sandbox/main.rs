//! The library, through its public API and the real guest.

mod approval;
mod audit;
mod budget;
mod commands;
mod cost;
mod embedding;
mod expressions;
mod files;
mod formula_rows;
mod formulas;
mod gateway;
mod growth;
mod http;
mod isolation;
mod keys;
mod layout;
mod manual;
mod memory;
mod names;
mod pausing;
mod per_run;
mod plain_tools;
mod policy;
mod programs;
mod pull;
mod pulley;
mod rows;
mod saving;
mod sessions;
mod soak;
mod tool_arguments;
mod tool_code;
mod tools;
mod unfinished;
mod values;

use std::fs;

use fuelbox::{Mount, MountMode, Outcome, Policy, Sandbox, Status};
use isolation::switched;
use tempfile::TempDir;

fn sandbox() -> Sandbox {
    sandbox_with(|_| {})
}

fn sandbox_with(adjust: impl FnOnce(&mut Policy)) -> Sandbox {
    let mut policy = switched(Policy::default());
    adjust(&mut policy);
    Sandbox::new(policy).unwrap()
}

/// A scratch folder with a report and a secret, and a policy that mounts it for writing.
fn workspace() -> (TempDir, Policy) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.txt"), "Q2 refunds summary").unwrap();
    fs::write(folder.path().join("secrets.txt"), "hunter2").unwrap();
    let policy = switched(Policy::default()).mount(Mount::new(folder.path(), MountMode::Write));
    (folder, policy)
}

/// The repr of a run that must succeed.
#[track_caller]
fn repr(outcome: Result<Outcome, fuelbox::Error>) -> String {
    let outcome = outcome.unwrap();
    assert_eq!(outcome.status, Status::Ok, "{:?}", outcome.error);
    outcome.repr.unwrap()
}

/// Checks how a run failed, and returns its message.
#[track_caller]
fn failure(outcome: &Outcome, status: Status, kind: &str) -> String {
    let problem = outcome.error.as_ref().expect("the run succeeded");
    assert_eq!((outcome.status, problem.kind.as_str()), (status, kind), "{problem:?}");
    problem.message.clone()
}
