//! The programs that a policy lets code call.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fuelbox::{Approver, Call, Decision, Permission, Program, Tool, ToolError, ToolLimits, Value};

use super::*;

/// With the shell as `sh`, for each version of WASI.
fn policies(project: &Project) -> [Policy; 2] {
    TARGETS.map(|target| {
        let mut policy = project.policy(MountMode::Write);
        policy.programs.insert("sh".into(), Program::new(build::rust("shell", target)));
        policy
    })
}

fn open(policy: Policy) -> Sandbox {
    Sandbox::new(policy).unwrap()
}

#[test]
fn a_program_shares_the_runs_staged_files() {
    let project = Project::new();
    for policy in policies(&project) {
        let code = r"
open('draft', 'w').write('staged')
print(sh(['cat draft', 'append draft !', 'stdin', 'warn done'], ' input'))
print(open('draft').read(), sh(args=['stdin'], stdin=b'\xff')['stdout'], sh()['exit_code'])
";
        let sandbox = open(policy);
        failed(sandbox.run(format!("{code}1 / 0")), Status::Error, "ZeroDivisionError");
        assert_eq!(project.read("draft"), None);
        let expected = "{'exit_code': 0, 'stdout': 'staged input', 'stderr': 'done\\n'}\nstaged! b'\\xff' 0\n";
        assert_eq!((printed(sandbox.run(code)), project.read("draft")), (expected.into(), Some("staged!".into())));
        fs::remove_file(project.path("draft")).unwrap();
    }
}

#[test]
fn a_program_that_fails_leaves_the_files_as_it_found_them() {
    let project = Project::new();
    for policy in policies(&project) {
        let code = r"
import os
log = open('log', 'w')
log.write('1'); log.flush()
result = sh(['write log spoilt', 'mv log moved', 'write half x', 'append report.txt !', 'cat .env'])
print(result['exit_code'], 'is hidden' in result['stderr'], 'discarded' in result['stderr'])
try:
    sh(['write crashed x', 'panic'])
except ToolError as error:
    print('asked to panic' in str(error), 'shell::give_up' in str(error))
log.write('2'); log.close()
print(os.listdir())
";
        let outcome = open(policy).run(code).unwrap();
        assert_eq!(Vec::from_iter(outcome.changes.committed.iter().map(|it| it.path.as_str())), ["/workspace/log"]);
        assert_eq!(printed(Ok(outcome)), "1 True True\nTrue True\n['log', 'report.txt']\n");
        assert_eq!(
            (project.read("log").unwrap(), project.read("report.txt").unwrap()),
            ("12".into(), "Q2 refunds".into())
        );
        fs::remove_file(project.path("log")).unwrap();
    }
}

#[test]
fn a_program_shares_the_runs_budget() {
    let project = Project::new();
    for mut policy in policies(&project) {
        (policy.limits.fuel, policy.limits.memory) = (500_000_000, 48 << 20);
        let sandbox = open(policy);
        let caught = |call: &str| format!("try:\n    {call}\nexcept BaseException:\n    pass");
        let outcome = sandbox.run(caught("sh(['spin'])")).unwrap();
        assert_eq!(outcome.usage.fuel, 500_000_000);
        failed(Ok(outcome), Status::Limit, "fuel");
        printed(sandbox.run("for _ in range(3): assert sh(['alloc 30'])['exit_code'] == 0"));
        failed(sandbox.run(caught("held = bytes(30 << 20); sh(['alloc 30'])")), Status::Limit, "memory");
        failed(sandbox.run("for _ in range(1000): sh(['alloc 30'])"), Status::Limit, "fuel");
    }
}

#[test]
fn the_controls_of_tools_apply() {
    let project = Project::new();
    for policy in policies(&project) {
        let limited = |adjust: fn(&mut ToolLimits)| {
            let mut policy = policy.clone();
            adjust(policy.tools.entry("sh".into()).or_default());
            open(policy)
        };
        failed(limited(|it| it.calls = 2).run("for _ in range(3): sh()"), Status::Limit, "tools.sh.calls");
        failed(limited(|it| it.result_size = 9000).run("sh(['flood'])"), Status::Limit, "tools.sh.result_size");
        for command in ["spin", "sleep 20000"] {
            let code = format!(
                "import os\ntry:\n    sh(['write a 1', '{command}'])\nexcept TimeoutError:\n    print(os.listdir())"
            );
            assert_eq!(printed(limited(|it| it.timeout = Duration::from_millis(200)).run(code)), "['report.txt']\n");
        }
        for mark in [Permission::Deny, Permission::Ask] {
            failed(open(policy.clone().mark("sh", mark)).run("sh(['write a 1'])"), Status::Blocked, "PermissionError");
        }
        for call in ["sh('echo')", "sh([[]])", "sh(['a\\0b'])", "sh(environment={})"] {
            failed(open(policy.clone()).run(call), Status::Error, "TypeError");
        }
        let mut for_expressions = policy.clone();
        for_expressions.functions.push("sh".into());
        assert!(Sandbox::new(for_expressions).is_err());
    }
}

#[test]
fn a_retry_and_a_resumption_both_run_the_program_again() {
    let project = Project::new();
    let [policy, _] = policies(&project);
    let (sandbox, request) = (open(policy.clone()), || Request::new("sh(['append log x'])\nopen('go')").key("first"));
    failed(sandbox.run(request()), Status::Error, "FileNotFoundError");
    project.write("go", "");
    printed(sandbox.run(request()));
    assert_eq!(project.read("log").unwrap(), "x");

    let mut policy = policy.mark("sh", Permission::Ask);
    policy.tools.entry("sh".into()).or_default().calls = 2;
    let open = || {
        let quote = Tool::new("quote", "{}", |_| Err(ToolError::PENDING)).unwrap();
        Sandbox::builder(policy.clone())
            .tool(quote)
            .approver(Approver::deciding(|_| Decision::Pending))
            .build()
            .unwrap()
    };
    let code = "first = sh(['append log y', 'now'])['stdout']\nprint(first, end='')\nsh(['append log ' + quote()])\nprint(first, end='')";
    let mut outcome = open().run(code).unwrap();
    let mut shown = String::new();
    for answer in [Value::Bool(true), "z".into(), Value::Bool(true)] {
        outcome = open().resume(outcome.suspended.unwrap(), answer).unwrap();
        shown += &outcome.stdout_text();
    }
    let (before, after) = shown.split_at(shown.len() / 2);
    assert_eq!((outcome.status, before, project.read("log").unwrap()), (Status::Ok, after, "xyz".into()));
}

#[test]
fn undoing_a_limit_does_not_run_a_program_again() {
    let project = Project::new();
    let [policy, _] = policies(&project);
    let mut session = open(policy).session();
    printed(session.run("said = sh(['append log x', 'echo hello'])['stdout']"));
    failed(session.run(Request::new("while True: pass").limits(|it| it.fuel = 1_000_000)), Status::Limit, "fuel");
    assert_eq!((printed(session.run("print(said)")), project.read("log").unwrap()), ("hello\n\n".into(), "x".into()));
}

#[test]
fn a_program_is_a_command_and_has_a_stub() {
    let project = Project::new();
    let [mut policy, _] = policies(&project);
    let program = policy.programs.get_mut("sh").unwrap();
    (program.description, program.arguments) = ("A small shell.".into(), vec!["echo first".into()]);
    let sandbox = open(policy);
    assert!(sandbox.tool_stubs().contains("def sh(args: list[str] = ..., stdin: str = ...)"));
    assert!(sandbox.tool_stubs().contains("A small shell."));

    let call = |command: &str| {
        sandbox.call(Call::new("sh", Value::Dict(vec![("args".into(), vec![command].into())]))).unwrap()
    };
    assert_eq!(call("write a 1").value.unwrap().get("stdout"), Some(&"first\n".into()));
    assert_eq!((call("exit 7").error.unwrap().exit_code, project.read("a").unwrap()), (Some(7), "1".into()));
}

#[test]
fn a_policy_is_refused_if_a_program_is_missing_or_misnamed() {
    let shell = build::rust("shell", Target::Preview1);
    for (name, path, cause) in
        [("sh", Path::new("missing.wasm"), "cannot read"), ("a-b", &shell, "name"), ("read_file", &shell, "command")]
    {
        let mut policy = Policy::default();
        policy.programs.insert(name.into(), Program::new(path));
        for error in [policy.exposure().unwrap_err(), Sandbox::new(policy).unwrap_err()] {
            assert!(error.kind() == fuelbox::ErrorKind::Policy && error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn a_call_that_timed_out_before_a_pause_does_so_again() {
    let project = Project::new();
    for mut policy in policies(&project) {
        policy.tools.entry("sh".into()).or_default().timeout = Duration::from_millis(300);
        let quote = Tool::new("quote", "{}", |_| Err(ToolError::PENDING)).unwrap();
        let sandbox = Sandbox::builder(policy).tool(quote).build().unwrap();
        let code = "
for slow in ['sleep 200', 'sleep 200', 'write late x'], ['spin']:
    try:
        sh(slow)
    except TimeoutError:
        continue
    raise SystemExit('it ended')
print(quote())
";
        let suspended = sandbox.run(code).unwrap().suspended.unwrap();
        assert_eq!((printed(sandbox.resume(suspended, 7)), project.read("late")), ("7\n".into(), None));
    }
}

#[test]
fn a_program_that_gives_another_result_after_a_pause_is_a_conflict() {
    let project = Project::new();
    let [mut policy, _] = policies(&project);
    let open = |policy: &Policy| {
        Sandbox::builder(policy.clone())
            .tool(Tool::new("quote", "{}", |_| Err(ToolError::PENDING)).unwrap())
            .build()
            .unwrap()
    };
    let suspended = open(&policy).run("sh(['write a 1', 'env'])\nquote()").unwrap().suspended.unwrap();
    policy.environment.insert("REGION".into(), "eu".into());
    failed(open(&policy).resume(suspended, 7), Status::Conflict, "conflict");
    assert_eq!(project.read("a"), None);
}

#[test]
fn a_write_that_was_undone_is_no_conflict() {
    let project = Project::new();
    let [policy, _] = policies(&project);
    let mut session = open(policy).session();
    printed(session.run("open('report.txt').read()"));
    project.write("report.txt", "the user's edit");
    printed(session.run("sh(['write report.txt x', 'exit 1'])\nopen('b', 'w').write('b')"));
    failed(session.run("sh(['write report.txt x'])"), Status::Conflict, "conflict");
    assert_eq!(
        (project.read("report.txt").unwrap(), project.read("b").unwrap()),
        ("the user's edit".into(), "b".into())
    );
}

#[test]
fn code_can_neither_replace_a_program_nor_have_it_compiled_twice() {
    let (project, compiled) = (Project::new(), Arc::new(AtomicUsize::new(0)));
    project.write("bad.wasm", "not a module");
    let (mut policy, counter) = (project.policy(MountMode::Write), Arc::clone(&compiled));
    policy.programs.insert("bad".into(), Program::new(project.path("bad.wasm")));
    let sandbox =
        Sandbox::builder(policy).on_compile(move || _ = counter.fetch_add(1, Ordering::Relaxed)).build().unwrap();
    failed(sandbox.run("open('bad.wasm', 'w')"), Status::Blocked, "PermissionError");
    compiled.store(0, Ordering::Relaxed);
    for _ in 0..3 {
        assert!(failed(sandbox.run("bad()"), Status::Error, "ToolError").contains("not WebAssembly"));
    }
    assert_eq!(compiled.load(Ordering::Relaxed), 1);
}
