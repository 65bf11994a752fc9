//! Servers that fail to start, hang or die, and the end of their processes.

use super::*;

const PROCESS_ID: &str = "test_process()['id']";

fn impatient_with(tool: &str, mut policy: Policy) -> Sandbox {
    let mut limits = ToolLimits::default();
    limits.timeout = Duration::from_secs(2);
    policy.tools.insert(tool.into(), limits);
    Sandbox::new(policy).unwrap()
}

#[test]
fn a_server_that_dies_is_a_tool_error_and_is_started_again() {
    for version in [OLD, NEWEST] {
        let (sandbox, log) = with_log(policy("die process", &[("VERSION", version)]));
        let before = repr(sandbox.run(PROCESS_ID));
        let outcome = sandbox.run("test_die()").unwrap();
        assert!(failure(&outcome, Status::Error, "ToolError").contains("the server 'test' gave no answer"));
        assert_eq!(statuses(&outcome), [Unknown]);
        assert!(!format!("{outcome:?}").contains("private") && outcome.stderr.is_empty());
        assert!(log.lock().unwrap().contains("a private stack trace"));
        assert_ne!(repr(sandbox.run(PROCESS_ID)), before);
    }
}

#[test]
fn a_call_that_overruns_is_cancelled_and_its_server_kept() {
    for version in [OLD, NEWEST] {
        let sandbox = impatient_with("test_hang", policy("hang cancelled", &[("VERSION", version)]));
        let outcome = sandbox.run("test_hang()").unwrap();
        assert!(failure(&outcome, Status::Error, "ToolError").contains("took longer than 2s"));
        assert_eq!(statuses(&outcome), [Unknown]);
        let code = "import time\nwhile not (seen := test_cancelled()['cancelled']): time.sleep(0.1)\nseen";
        assert_eq!(repr(sandbox.run(code)), "1");
    }
}

#[test]
fn a_server_that_hangs_is_replaced_before_the_next_call() {
    let code = "before = test_process()['id']
try: test_freeze()
except TimeoutError: after = test_process()['id']
after != before";
    assert_eq!(repr(impatient_with("test_freeze", policy("freeze process", &[])).run(code)), "True");
}

#[test]
fn a_call_to_a_server_that_will_not_start_again_had_no_effect() {
    let folder = tempfile::tempdir().unwrap();
    let starts = folder.path().join("starts");
    let sandbox = gateway("die count", &[("QUIRK", "once"), ("STARTS", starts.to_str().unwrap())]);
    let outcome = sandbox.run("try: test_die()\nexcept ToolError: test_count()").unwrap();
    let message = failure(&outcome, Status::Error, "ToolError");
    assert_eq!(message, "test_count() failed: the server 'test' is not available");
    assert_eq!(statuses(&outcome), [Unknown, Failed]);
    fs::remove_file(starts).unwrap();
    assert_eq!(repr(sandbox.run("test_count()['count']")), "1");
}

#[test]
fn a_failed_start_shows_standard_error_escaped_and_masked() {
    let mut policy = policy("echo", &[("QUIRK", "crash")]);
    server_of(&mut policy).inherit = vec![SECRET.0.into()];
    let message = refusal(policy);
    assert!(message.ends_with(r": 7; its standard error ends: \u{1b}[2Jno database for [masked]"), "{message}");
}

#[test]
fn a_start_has_a_timeout() {
    let mut policy = policy("echo", &[("QUIRK", "mute")]);
    server_of(&mut policy).startup_timeout = Duration::from_millis(200);
    assert!(refusal(policy).contains("not ready within 200ms; raise its startup_timeout"));
}

#[test]
fn a_sandbox_is_made_and_dropped_inside_a_tokio_task() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let task = runtime.spawn(async { repr(gateway("echo", &[]).run_async("test_echo('a')").await) });
    assert_eq!(runtime.block_on(task).unwrap(), "{'text': 'a'}");
}

#[cfg(unix)]
mod unix {
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::time::Instant;
    use std::{io, thread};

    use super::*;

    fn eventually(condition: impl Fn() -> bool) {
        let due = Instant::now() + Duration::from_secs(120);
        while !condition() {
            assert!(Instant::now() < due, "it never happened");
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// How many of the processes noted in the file are running. In a container, nobody may reap an orphan.
    fn running(starts: &Path) -> usize {
        let is_running = |id: &&str| {
            let is_zombie = fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|status| status.contains(") Z "));
            !is_zombie
                && rustix::process::test_kill_process(rustix::process::Pid::from_raw(id.parse().unwrap()).unwrap())
                    .is_ok()
        };
        fs::read_to_string(starts).unwrap_or_default().lines().filter(is_running).count()
    }

    /// A server that starts another process. Neither ends when its input does.
    fn stubborn(starts: &str) -> Sandbox {
        gateway("echo", &[("QUIRK", "launcher"), ("STARTS", starts)])
    }

    fn host(role: &str) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(server::arguments("gateway::processes::unix::be_the_host")).env("ROLE", role);
        command
    }

    #[test]
    fn processes_end_with_the_sandbox() {
        let starts = tempfile::NamedTempFile::new().unwrap();
        let sandbox = stubborn(starts.path().to_str().unwrap());
        eventually(|| running(starts.path()) == 2);
        drop(sandbox);
        eventually(|| running(starts.path()) == 0);
    }

    #[test]
    fn processes_end_when_the_host_is_killed() {
        let starts = tempfile::NamedTempFile::new().unwrap();
        let mut host =
            host(starts.path().to_str().unwrap()).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| running(starts.path()) == 2);
        host.kill().unwrap();
        host.wait().unwrap();
        eventually(|| running(starts.path()) == 0);
    }

    #[test]
    fn a_forked_child_has_a_server_of_its_own() {
        let output = host("fork").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }

    #[test]
    #[ignore = "other tests run it in a process of its own"]
    fn be_the_host() {
        let Ok(role) = env::var("ROLE") else { return };
        if role != "fork" {
            let _sandbox = stubborn(&role);
            io::stdin().read_line(&mut String::new()).unwrap();
            return;
        }
        let sandbox = gateway("count", &[]);
        let count = |sandbox: &Sandbox| repr(sandbox.run("test_count()['count']"));
        assert_eq!([count(&sandbox), count(&sandbox)], ["1", "2"]);
        // SAFETY: no other test runs in this process, and the child leaves by `_exit`.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let counted = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| count(&sandbox)));
                drop(sandbox);
                libc::_exit(i32::from(counted.ok().as_deref() != Some("1")));
            }
            let mut status = -1;
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
        }
        assert_eq!(count(&sandbox), "3");
    }
}
