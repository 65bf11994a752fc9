//! Kernels that lack a measure, made by having its system calls fail.

use std::os::unix::process::CommandExt;
use std::process::Output;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::Folder;

fn without(call: i64, arguments: &[&str]) -> (Option<i32>, String) {
    let (lacking, machine) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new([(call, Vec::new())].into(), SeccompAction::Allow, lacking, machine);
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    let folder = Folder::new();
    let mut command = folder.command(arguments);
    // SAFETY: applying a filter only makes system calls.
    unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error()))
    };
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[test]
fn nothing_runs_if_a_worker_cannot_be_confined() {
    for (call, measure) in [(libc::SYS_seccomp, "seccomp"), (libc::SYS_capset, "dropping privileges")] {
        for arguments in [&["run", "-c", "print(6 * 7 * 1001)", "--isolate"][..], &["policy", "--isolate"]] {
            let (status, printed) = without(call, arguments);
            assert!(status == Some(2) && printed.contains(&format!("cannot confine it: {measure}")), "{printed}");
            assert!(!printed.contains("42042"));
        }
    }
}

#[test]
fn without_landlock_code_runs_and_the_policy_command_warns() {
    let call = libc::SYS_landlock_create_ruleset;
    assert_eq!(without(call, &["eval", "6 * 7", "--isolate"]), (Some(0), "42\n".into()));
    let (_, printed) = without(call, &["policy", "--isolate"]);
    assert!(printed.contains("this kernel has no Landlock") && !printed.contains("Landlock: "), "{printed}");
}
