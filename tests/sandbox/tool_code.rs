//! What programs see of tools. Overlap is shown by calls that can end only together.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use fuelbox::{Permission, Policy, Sandbox, Status, Tool, ToolError, ToolLimits};

use crate::{failure, repr, switched, workspace};

const SCHEMA: &str = r#"{"type": "object", "properties": {"a": {}, "b": {}}}"#;

/// `meet` and `meet_async` each return `a` once two calls to them are under way. `stall` and `slow` never return.
fn sandbox() -> Sandbox {
    let (threads, tasks) = (Barrier::new(2), Arc::new(tokio::sync::Barrier::new(2)));
    let tools = [
        Tool::new("echo", SCHEMA, |call| Ok(call.arguments.clone())).map(|tool| tool.description("Says it back.")),
        Tool::new_async("echo_async", SCHEMA, |call| async move { Ok(call["a"].clone()) }),
        Tool::new("meet", SCHEMA, move |call| {
            threads.wait();
            Ok(call["a"].clone())
        }),
        Tool::new_async("meet_async", SCHEMA, move |call| {
            let tasks = Arc::clone(&tasks);
            async move {
                tasks.wait().await;
                Ok(call["a"].clone())
            }
        }),
        Tool::new("broken", SCHEMA, |_| Err(ToolError::new("out of tea"))),
        Tool::new_async("stall", SCHEMA, |_| std::future::pending()),
        Tool::new_async("slow", SCHEMA, |_| std::future::pending()),
        Tool::new_async("once", SCHEMA, |_| async { Ok(1.into()) }),
        Tool::new_async("denied", SCHEMA, |_| async { Ok(1.into()) }),
        Tool::new("sorted", SCHEMA, |_| Ok("the tool".into())),
    ];
    let mut policy = switched(Policy::default()).mark("denied", Permission::Deny);
    let (mut slow, mut once) = (ToolLimits::default(), ToolLimits::default());
    (slow.timeout, once.calls) = (Duration::from_millis(1), 1);
    policy.tools = [("slow".into(), slow), ("once".into(), once)].into();
    tools.into_iter().fold(Sandbox::builder(policy), |builder, tool| builder.tool(tool.unwrap())).build().unwrap()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let sandbox = sandbox();
    for (program, expected) in cases {
        assert_eq!(repr(sandbox.run(format!("import asyncio, functools, inspect\n{program}"))), *expected, "{program}");
    }
}

#[test]
fn a_tool_is_an_ordinary_function() {
    check(&[
        ("echo(1, b=[2])", "{'a': 1, 'b': [2]}"),
        ("(lambda: eval('echo(b=None)', {}))()", "{'b': None}"),
        ("echo.__name__, echo.__doc__, repr(echo)[:17]", "('echo', 'Says it back.', '<function echo at')"),
        ("[inspect.iscoroutinefunction(tool) for tool in (echo, echo_async)]", "[False, True]"),
        ("echo = 5\ndel echo\necho()", "{}"),
        ("import json\nsorted(), json.dumps({'b': 1, 'a': 2}, sort_keys=True)", r#"('the tool', '{"a": 2, "b": 1}')"#),
    ]);
}

#[test]
fn arguments_that_do_not_fit_are_type_errors() {
    let sandbox = sandbox();
    for (program, expected) in [
        ("echo(1, 2, 3)", "echo() takes 2 positional arguments but 3 were given"),
        ("await echo_async(1, a=2)", "echo_async() got multiple values for argument 'a'"),
        ("a = []\na.append(a)\necho(a)", "echo(): an argument is cyclic: it contains itself"),
        ("a = []\nfor _ in range(300): a = [a]\necho(a)", "echo(): an argument is nested more than 200 deep"),
        ("echo('\\ud800')", "echo(): an argument holds a string with a lone surrogate"),
        ("http_get()", "http_get() missing 1 required positional argument: 'url'"),
    ] {
        assert_eq!(failure(&sandbox.run(program).unwrap(), Status::Error, "TypeError"), expected);
    }
    failure(&sandbox.run("echo(c=1)").unwrap(), Status::Error, "TypeError");
}

#[test]
fn a_failure_is_a_tool_error_with_only_the_programs_frames() {
    let outcome = sandbox().run("x = broken()").unwrap();
    assert_eq!(failure(&outcome, Status::Error, "ToolError"), "out of tea");
    let traceback = outcome.error.unwrap().traceback.unwrap();
    assert_eq!(traceback.matches("File ").count(), 1, "{traceback}");
    assert!(traceback.ends_with("\nToolError: out of tea\n"), "{traceback}");

    let kinds =
        "except ToolError as error:\n  kinds = isinstance(error, RuntimeError), isinstance(error, TimeoutError)";
    check(&[
        (&format!("try: broken()\n{kinds}\nkinds"), "(True, False)"),
        (&format!("try: await slow()\n{kinds}\nkinds"), "(True, True)"),
    ]);
}

#[test]
fn an_uncaught_refusal_blocks_the_run() {
    let sandbox = sandbox();
    let group = "import asyncio\nasync with asyncio.TaskGroup() as g: g.create_task(once()), g.create_task(denied())";
    for (program, kind) in [("await denied()", "PermissionError"), (group, "ExceptionGroup")] {
        assert!(failure(&sandbox.run(program).unwrap(), Status::Blocked, kind).contains("approval.denied"));
    }
    check(&[("try: await denied()\nexcept PermissionError as error: code = error.errno\ncode", "13")]);
}

#[test]
fn gathering_exceptions_does_not_hide_a_limit() {
    let program = "import asyncio\nawait asyncio.gather(once(), once(), return_exceptions=True)";
    failure(&sandbox().run(program).unwrap(), Status::Limit, "tools.once.calls");
}

#[test]
fn awaited_calls_overlap() {
    check(&[
        ("asyncio.run(echo_async(1))", "1"),
        ("await asyncio.gather(meet_async(1), meet_async(2))", "[1, 2]"),
        ("task = asyncio.create_task(meet_async(1))\nawait asyncio.wait_for(meet_async(2), 60), await task", "(2, 1)"),
        ("{await one for one in asyncio.as_completed([meet_async(1), meet_async(2)])}", "{1, 2}"),
        (
            "async with asyncio.TaskGroup() as group: tasks = [group.create_task(meet_async(n)) for n in (1, 2)]\n\
             [task.result() for task in tasks]",
            "[1, 2]",
        ),
        ("await asyncio.gather(*map(echo_async, range(90))) == list(range(90))", "True"),
    ]);
}

#[test]
fn plain_calls_overlap_when_given_to_a_thread() {
    check(&[
        ("await asyncio.gather(asyncio.to_thread(meet, 1), asyncio.to_thread(meet, a=2))", "[1, 2]"),
        // The blocking call also has to keep the other's answer for it.
        (
            "first = asyncio.get_running_loop().run_in_executor(None, functools.partial(meet, a=1))\nmeet(2), await first",
            "(2, 1)",
        ),
        ("await asyncio.to_thread(functools.wraps(echo)(lambda: 'the wrapper'))", "'the wrapper'"),
        ("await asyncio.gather(asyncio.to_thread(broken), return_exceptions=True)", "[ToolError('out of tea')]"),
        (
            "type((await asyncio.gather(asyncio.to_thread(echo, c=1), return_exceptions=True))[0])",
            "<class 'TypeError'>",
        ),
    ]);
}

#[test]
fn timers_and_busy_tasks_go_on_while_a_call_is_under_way() {
    check(&[
        (
            "try: await asyncio.wait_for(stall(), 0.01)\nexcept TimeoutError as error: seen = error\nseen",
            "TimeoutError()",
        ),
        (
            "task = asyncio.create_task(echo_async(1))\nwhile not task.done(): await asyncio.sleep(0)\ntask.result()",
            "1",
        ),
    ]);
}

#[test]
fn a_cancelled_calls_answer_is_dropped() {
    let cancel = "import asyncio\ntask = asyncio.create_task(meet_async(1))\nawait asyncio.sleep(0)\ntask.cancel()\n";
    check(&[(&format!("{cancel}await meet_async(2), await echo_async(3), task.cancelled()"), "(2, 3, True)")]);
    let outcome = sandbox().run(format!("{cancel}await asyncio.Event().wait()")).unwrap();
    assert!(failure(&outcome, Status::Error, "RuntimeError").starts_with("deadlock"));
}

#[test]
fn a_call_does_not_outlive_its_run() {
    let mut session = sandbox().session();
    repr(session.run(
        "import asyncio\nloop = asyncio.new_event_loop()\ntask = loop.create_task(stall())\n\
         loop.run_until_complete(asyncio.sleep(0))",
    ));
    let outcome = session.run("loop.run_until_complete(task)").unwrap();
    assert_eq!(failure(&outcome, Status::Error, "ToolError"), "the call to stall() ended with the run that started it");
    assert_eq!(repr(session.run("await echo_async(1)")), "1");
}

#[test]
fn a_missing_client_points_to_the_builtins() {
    let sandbox = sandbox();
    for (module, is_hinted) in [("urllib3", true), ("httpx", true), ("socket", true), ("numpy", false)] {
        let traceback = sandbox.run(format!("import {module}")).unwrap().error.unwrap().traceback.unwrap();
        assert_eq!(traceback.contains("http_get(url"), is_hinted, "{traceback}");
    }
}

#[test]
fn the_library_hides_no_refusal() {
    let (folder, mut policy) = workspace();
    std::fs::create_dir(folder.path().join("docs")).unwrap();
    std::fs::write(folder.path().join("docs/a.txt"), "a").unwrap();
    policy.files.mounts[0].mode = fuelbox::MountMode::Read;
    let sandbox = Sandbox::new(policy).unwrap();
    let touch = "import pathlib\npathlib.Path('report.txt').touch()";
    failure(&sandbox.run(touch).unwrap(), Status::Blocked, "PermissionError");
    let copy = "import os, shutil\nos.mkdir('/tmp/in')\nopen('/tmp/in/b.txt', 'w').close()\n\
                shutil.copytree('/tmp/in', 'docs', dirs_exist_ok=True)";
    failure(&sandbox.run(copy).unwrap(), Status::Blocked, "Error");
}

#[test]
fn os_exit_ends_the_run_with_its_status() {
    let outcome = crate::sandbox().run("import os\nos._exit(7)\nprint('after')").unwrap();
    assert_eq!((outcome.error.unwrap().exit_code, &outcome.stdout[..]), (Some(7), &b""[..]));
}
