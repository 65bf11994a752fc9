//! Tools and limits that are given to one run.

use fuelbox::{Approver, Call, Decision, Permission, Request, Tool, ToolLimits};

use super::*;

fn constant(name: &str, value: i64) -> Tool {
    Tool::new(name, r#"{"properties": {"path": {}}}"#, move |_| Ok(value.into())).unwrap()
}

#[test]
fn a_sessions_tools_change_from_run_to_run() {
    let mut session = Sandbox::builder(switched(Policy::default())).tool(constant("own", 1)).build().unwrap().session();
    let first = Request::new("def later(): return extra()\nalias = extra\nown(), extra(), sum()");
    assert_eq!(repr(session.run(first.tool(constant("extra", 2)).tool(constant("sum", 3)))), "(1, 2, 3)");
    assert_eq!(repr(session.run("own(), sum([4])")), "(1, 4)");
    failure(&session.run("later()").unwrap(), Status::Error, "NameError");
    failure(&session.run("alias('a')").unwrap(), Status::Blocked, "PermissionError");
    // The undo of a limit repeats the runs so far, each with its own tools.
    failure(
        &session.run(Request::new("while True: pass").limits(|it| it.fuel = 1 << 24)).unwrap(),
        Status::Limit,
        "fuel",
    );
    let last = Request::new("own(), later(), alias()").tool(constant("own", 5)).tool(constant("extra", 6));
    assert_eq!(repr(session.run(last)), "(5, 6, 6)");
}

#[test]
fn a_tool_that_replaces_another_keeps_its_policy() {
    let mut policy = switched(Policy::default()).mark("asked", Permission::Ask).mark("denied", Permission::Deny);
    let mut limits = ToolLimits::default();
    limits.rate = Some("1/h".parse().unwrap());
    policy.tools.insert("rare".into(), limits);
    let tools = [constant("asked", 1), constant("denied", 1), constant("rare", 1), constant("guarded", 1).ask()];
    let sandbox = tools.into_iter().fold(Sandbox::builder(policy), |builder, tool| builder.tool(tool)).build().unwrap();
    let replacing = |name: &str| sandbox.run(Request::new(format!("{name}()")).tool(constant(name, 2))).unwrap();
    for name in ["asked", "denied", "guarded"] {
        failure(&replacing(name), Status::Blocked, "PermissionError");
    }
    assert_eq!(replacing("rare").value, Some(2.into()));
    failure(&replacing("rare"), Status::Limit, "tools.rare.rate");
    assert!(sandbox.run(Request::new("").tool(constant("a", 1)).tool(constant("a", 2))).is_err());
}

#[test]
fn limits_can_only_be_tightened() {
    let sandbox = sandbox_with(|policy| policy.limits.fuel = 200_000_000);
    let spin = |fuel| sandbox.run(Request::new("while True: pass").limits(|it| it.fuel = fuel)).unwrap().usage.fuel;
    assert_eq!([spin(100_000_000), spin(u64::MAX)], [100_000_000, 200_000_000]);
    let large = || Request::new("len('x' * 9_000_000)").limits(|it| it.memory = 8 << 20);
    failure(&sandbox.eval(large()).unwrap(), Status::Limit, "memory");
    assert_eq!(sandbox.eval_rows(large(), ["n"], [[1.into()]]).unwrap().status, Status::Limit);
}

#[test]
fn a_tight_run_does_not_cost_a_session_its_variables() {
    let mut session = sandbox().session();
    repr(session.run("rows = [1]"));
    repr(session.run("text = 'x' * 30_000_000"));
    for _ in 0..2 {
        let outcome = session.run(Request::new("rows.append(text * 2)").limits(|it| it.memory = 16 << 20)).unwrap();
        failure(&outcome, Status::Limit, "memory");
    }
    assert_eq!(repr(session.run("len(text * 2), rows")), "(60000000, [1])");
}

#[test]
fn a_resumed_run_keeps_its_limits_and_needs_its_tools() {
    let state = tempfile::tempdir().unwrap();
    let sandbox = sandbox_with(|policy| policy.state = Some(state.path().into()));
    let (tool, later) = (constant("refund", 1).ask(), Approver::deciding(|_| Decision::Pending));
    let request =
        Request::new("refund()\nprint('x' * 99)").tool(tool.clone()).approver(later).limits(|it| it.output = 50);
    let suspended = sandbox.run(request).unwrap().suspended.unwrap();
    failure(&sandbox.resume(suspended.clone(), true).unwrap(), Status::Conflict, "conflict");
    failure(&sandbox.run(Request::resume(suspended, true).tool(tool)).unwrap(), Status::Limit, "output");
}

#[test]
fn a_tool_may_have_the_name_of_a_file_command_and_opens_no_file_by_that() {
    let (_folder, policy) = workspace();
    let builder = |policy| Sandbox::builder(policy).tool(constant("read_file", 1)).tool(constant("delete_file", 2));
    let sandbox = builder(policy.clone()).build().unwrap();
    assert_eq!(repr(sandbox.run("read_file('a'), delete_file('b'), open('report.txt').read(2)")), "(1, 2, 'Q2')");
    assert_eq!(sandbox.call(Call::read_file("report.txt")).unwrap().value, Some(1.into()));
    failure(&sandbox.run("import os\nos.remove('report.txt')").unwrap(), Status::Blocked, "PermissionError");
    let marked = builder(policy.mark("read_file", Permission::Deny)).build().unwrap();
    failure(&marked.run("read_file('a')").unwrap(), Status::Blocked, "PermissionError");
}
