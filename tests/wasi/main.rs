//! WASI programs: real ones, which are built here, and hostile ones.

mod build;
mod differential;
mod files;
mod hostile;
mod loading;
mod running;
mod tools;

use std::fs;
use std::path::Path;

use build::Target;
use fuelbox::{Module, Mount, MountMode, Outcome, Policy, Request, Sandbox, Status};
use tempfile::TempDir;

const TARGETS: [Target; 2] = [Target::Preview1, Target::Preview2];
const NO_ARGUMENTS: [&str; 0] = [];

/// `programs/shell.rs`, for each version of WASI.
fn shells() -> [Module; 2] {
    TARGETS.map(|target| Module::open(build::rust("shell", target)).unwrap())
}

fn sandbox_with(adjust: impl FnOnce(&mut Policy)) -> Sandbox {
    let mut policy = Policy::default();
    adjust(&mut policy);
    Sandbox::new(policy).unwrap()
}

/// A folder with a report and a secret, and a state folder beside it.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("report.txt", "Q2 refunds");
        project.write(".env", "TOKEN=hunter2");
        project
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join("project").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    fn policy_at(&self, mode: MountMode, at: &str) -> Policy {
        let mut policy = Policy::default().mount(Mount::new(self.path(""), mode).at(at));
        policy.state = Some(self.0.path().join("state"));
        policy
    }

    fn policy(&self, mode: MountMode) -> Policy {
        self.policy_at(mode, "/workspace")
    }

    fn sandbox(&self, mode: MountMode) -> Sandbox {
        Sandbox::new(self.policy(mode)).unwrap()
    }
}

#[track_caller]
fn printed(outcome: Result<Outcome, fuelbox::Error>) -> String {
    let outcome = outcome.unwrap();
    assert!(outcome.is_ok(), "{:?}\n{}", outcome.error, String::from_utf8_lossy(&outcome.stderr));
    outcome.stdout_text().into()
}

/// Checks the status and the kind of problem, and returns its message.
#[track_caller]
fn failed(outcome: Result<Outcome, fuelbox::Error>, status: Status, kind: &str) -> String {
    let outcome = outcome.unwrap();
    let problem = outcome.error.unwrap_or_else(|| panic!("it succeeded"));
    assert_eq!((outcome.status, problem.kind.as_str()), (status, kind), "{}", problem.message);
    problem.message
}

fn module(text: &str) -> Module {
    Module::new("test.wasm", wat::parse_str(text).unwrap())
}
