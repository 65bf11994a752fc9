//! `--isolate`, and the library with the real executable as its worker.

mod equality;
#[cfg(target_os = "linux")]
mod kernels;
#[cfg(target_os = "linux")]
mod processes;

use fuelbox::{ErrorKind, Policy, Sandbox};

use crate::Folder;

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_fuelbox");

/// Adds `--isolate` to a command that runs code, if `FUELBOX_TEST_ISOLATED` is set.
pub fn switched<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    let mut arguments = arguments.to_vec();
    let runs_code = arguments.first().is_some_and(|name| ["eval", "run", "exec", "repl", "cost", "mcp"].contains(name));
    if runs_code && !arguments.contains(&"--isolate") && std::env::var_os("FUELBOX_TEST_ISOLATED").is_some() {
        arguments.insert(1, "--isolate");
    }
    arguments
}

fn isolated(mut policy: Policy) -> Policy {
    // Built on Linux and run under Wine, the path has no drive.
    (policy.isolation.enabled, policy.isolation.worker) = (true, std::path::absolute(EXECUTABLE).ok());
    policy
}

/// Wine gives its programs this variable.
fn is_wine() -> bool {
    std::env::var_os("WINECONFIGDIR").is_some()
}

#[test]
fn every_ending_has_its_usual_status() {
    let folder = Folder::new();
    let run = |source| folder.fuelbox(&["run", "-c", source, "--write", ".", "--fuel", "1e8", "--isolate"]);
    folder.fuelbox(&["eval", "6 * 7", "--isolate"]).prints("42\n");
    run("print(open('copy.txt', 'w').write(open('report.txt').read()))").prints("18\n");
    assert_eq!(folder.read("copy.txt"), "Q2 refunds summary");
    assert_eq!(run("1 / 0").status, 1);
    run("open('secrets.txt')").complains(3, "BLOCKED: ");
    run("open('lost.txt', 'w').close()\nwhile True: pass").complains(4, "LIMIT: fuel");
    assert!(!folder.path("lost.txt").exists());
}

#[test]
fn the_policy_command_says_what_confines_a_worker() {
    let folder = Folder::new();
    folder.write("policy.toml", "[isolation]\nenabled = true\nreuse = true");
    let measure = match std::env::consts::OS {
        "windows" if is_wine() => "this is Wine, where nothing keeps a worker from your files",
        "windows" => "an AppContainer of its own",
        "macos" => "a sandbox profile",
        _ => "seccomp: ",
    };
    let [flag, file] = [&["policy", "--isolate"][..], &["policy", "--policy", "policy.toml"]]
        .map(|arguments| folder.fuelbox(arguments));
    assert!(flag.stdout.contains(measure) && flag.stdout.contains("a new worker process each time"), "{flag:?}");
    assert!(file.stdout.contains(measure) && file.stdout.contains("which later runs reuse"), "{file:?}");
    assert!(!is_wine() || flag.stdout.contains(": it succeeded") && !flag.stdout.contains("cannot"), "{flag:?}");
    assert!(folder.fuelbox(&["policy"]).stdout.contains("the kernel does not confine it"));
}

#[cfg(windows)]
#[test]
fn a_worker_starts_inside_another_job_and_leaves_no_test_file() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("temporary")).unwrap();
    let mut command = folder.command(&["eval", "6 * 7", "--isolate"]);
    command.env("TMP", folder.path("temporary"));
    let (_job, pipes) = pollster::block_on(fuelbox_process::Process::spawn_tree(command)).unwrap();
    assert_eq!(std::io::read_to_string(pipes.stdout).unwrap(), "42\n");
    assert_eq!(std::fs::read_dir(folder.path("temporary")).unwrap().count(), 0);
}

#[test]
fn the_worker_is_never_searched_for() {
    let folder = Folder::new();
    let workers = [
        (None, "needs isolation.worker"),
        (Some("fuelbox".into()), "must be absolute"),
        (Some(folder.path("")), "not a file"),
        (Some(folder.path("missing")), "PATH is never searched"),
    ];
    for (worker, expected) in workers {
        let mut policy = isolated(Policy::default());
        policy.isolation.worker = worker;
        let error = Sandbox::new(policy).unwrap_err();
        assert!(error.kind() == ErrorKind::Policy && error.to_string().contains(expected), "{error}");
    }
    folder.write("policy.toml", "isolation.worker = 'report.txt'");
    folder.fuelbox(&["eval", "1", "--isolate", "--policy", "policy.toml"]).complains(2, "cannot be started");
}

#[test]
fn no_mount_reaches_the_worker() {
    let folder = Folder::new();
    folder.write("policy.toml", "isolation.worker = 'report.txt'");
    let write = ["call", "write_file", r#"{"path":"report.txt","text":""}"#, "--write", ".", "--policy", "policy.toml"];
    folder.fuelbox(&write).complains(3, "BLOCKED: ");
    assert_eq!(folder.read("report.txt"), "Q2 refunds summary");
}
