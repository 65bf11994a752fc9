use std::fs;
use std::sync::mpsc;

use fuelbox::{Cancellation, Channel, Request, Sandbox, Status};

use crate::{failure, repr, sandbox, sandbox_with, workspace};

#[test]
fn a_program_has_arguments_an_environment_and_standard_input() {
    let sandbox = sandbox_with(|policy| policy.environment = [("REGION".into(), "eu".into())].into());
    let request = Request::new("import os, sys\n(sys.argv, dict(os.environ), input(), sys.stdin.read())");
    let outcome = sandbox.run(request.arguments(["main.py", "-v"]).stdin("one\ntwo\n"));
    assert_eq!(repr(outcome), r"(['main.py', '-v'], {'REGION': 'eu'}, 'one', 'two\n')");
    failure(&sandbox.run("input()").unwrap(), Status::Error, "EOFError");
}

#[test]
fn an_exception_comes_with_its_traceback() {
    let outcome = sandbox().run(Request::new("print('before')\nratio = 1 / 0\n").file_name("report.py")).unwrap();
    assert_eq!(failure(&outcome, Status::Error, "ZeroDivisionError"), "division by zero");
    assert_eq!((&outcome.stdout[..], &outcome.stderr[..]), (&b"before\n"[..], &b""[..]));
    let expected = "Traceback (most recent call last):\n  File \"report.py\", line 2, in <module>\n    \
                    ratio = 1 / 0\n            ~~^~~\nZeroDivisionError: division by zero\n";
    assert_eq!(outcome.error.unwrap().traceback.unwrap(), expected);
}

#[test]
fn code_cannot_forge_a_status() {
    assert!(sandbox().run("import sys\nsys.exit(0)").unwrap().is_ok());
    let exited = sandbox().run("import sys\nsys.exit(3)").unwrap();
    assert_eq!((exited.status, exited.error.unwrap().exit_code), (Status::Error, Some(3)));
    failure(&sandbox().run("raise PermissionError('BLOCKED: no')").unwrap(), Status::Error, "PermissionError");
    failure(&sandbox().run("raise MemoryError").unwrap(), Status::Error, "MemoryError");
}

#[test]
fn a_refusal_can_be_caught_and_blocks_if_it_is_not() {
    let (_folder, policy) = workspace();
    let sandbox = Sandbox::new(policy).unwrap();
    failure(&sandbox.run("open('secrets.txt')").unwrap(), Status::Blocked, "PermissionError");
    let fallback = "try:\n    f = open('secrets.txt')\nexcept PermissionError:\n    f = open('report.txt')\nf.read()";
    assert_eq!(repr(sandbox.run(fallback)), "'Q2 refunds summary'");
}

#[test]
fn writes_are_committed_only_on_success() {
    let (folder, mut policy) = workspace();
    policy.limits.fuel = 200_000_000;
    let sandbox = Sandbox::new(policy).unwrap();
    for (ending, expected) in [("1 / 0", "Q2 refunds summary"), ("while True: pass", "Q2 refunds summary"), ("", "new")]
    {
        sandbox.run(format!("f = open('report.txt', 'w')\nf.write('new')\n{ending}")).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("report.txt")).unwrap(), expected);
    }
}

#[test]
fn output_is_streamed_before_the_run_ends() {
    let (cancellation, (sender, receiver)) = (Cancellation::new(), mpsc::channel());
    let request = Request::new("import sys\nprint('a')\nprint('b', file=sys.stderr)\nwhile True: pass");
    let request = request.cancellation(&cancellation).on_output(move |channel, bytes| {
        sender.send((channel, bytes[0])).unwrap();
        if channel == Channel::Stderr {
            cancellation.cancel();
        }
    });
    assert_eq!(sandbox().run(request).unwrap().status, Status::Cancelled);
    let letters: Vec<_> = receiver.iter().filter(|(_, byte)| *byte != b'\n').collect();
    assert_eq!(letters, [(Channel::Stdout, b'a'), (Channel::Stderr, b'b')]);
}

#[test]
fn clock_and_entropy_are_real_unless_pinned() {
    let source = "import os, time\ntime.sleep(0.25)\n(time.time_ns(), os.urandom(16))";
    let pinned = sandbox_with(|policy| (policy.clock, policy.seed) = (Some(1_700_000_000), Some(7)));
    let first = repr(pinned.run(source));
    assert!(first.starts_with("(1700000000250000000, "), "{first}");
    assert_eq!(repr(pinned.run(source)), first);
    let entropy = || repr(sandbox().run("import os\nos.urandom(16)"));
    assert_ne!(entropy(), entropy());
    assert_eq!(repr(sandbox().run("import time\ntime.time() > 1_700_000_001")), "True");
}

#[test]
fn line_ends_in_source_are_normalised() {
    assert_eq!(repr(sandbox().run("\u{feff}x = '''a\r\nb'''\r\nx\r\n")), r"'a\nb'");
}

#[test]
fn nothing_lasts_from_one_run_to_the_next() {
    let sandbox = sandbox();
    repr(sandbox.run("import math\nmath.pi = 3\nopen('/tmp/note', 'w').write('x')"));
    assert_eq!(repr(sandbox.run("import math, os\n(math.pi, os.listdir('/tmp'))")), "(3.141592653589793, [])");
}

#[test]
fn the_manual_lists_exactly_the_modules_that_exist() {
    let mut sections = include_str!("../../docs/python.md").split("\n## ");
    let section = sections.find(|section| section.lines().next() == Some("Modules")).unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|'));
    let mut listed: Vec<_> = rows.flat_map(|row| row.split('`').skip(1).step_by(2)).collect();
    listed.sort_unstable();
    let actual = repr(sandbox().run("import sys\n' '.join(sorted(sys.stdlib_module_names))"));
    assert_eq!(actual, format!("'{}'", listed.join(" ")));
}

#[test]
fn a_result_spells_out_an_integer_that_print_would_refuse() {
    assert_eq!(repr(sandbox().eval("10**5000")), format!("1{}", "0".repeat(5000)));
    failure(&sandbox().run("print(10**5000)").unwrap(), Status::Error, "ValueError");
}

#[test]
fn a_cached_function_recurses_thousands_deep() {
    let code = "import functools, sys\nsys.setrecursionlimit(10**5)\n@functools.cache\ndef f(n): return n and 1 + f(n - 1)\nf(3000)";
    assert_eq!(repr(sandbox().run(code)), "3000");
}

#[test]
fn the_policy_sets_the_local_zone_and_tzset_lasts_for_the_session() {
    let sandbox = sandbox_with(|policy| policy.environment = [("TZ".into(), "Asia/Tokyo".into())].into());
    let look = "import datetime, time\n(time.tzname[0], datetime.datetime.fromtimestamp(0).hour)";
    let mut session = sandbox.session();
    assert_eq!(repr(session.run(look)), "('JST', 9)");
    assert!(session.run("import os\nos.environ['TZ'] = 'EST5'\ntime.tzset()").unwrap().is_ok());
    assert_eq!(repr(session.run(look)), "('EST', 19)");
    assert_eq!(repr(sandbox.run(look)), "('JST', 9)");
}

#[test]
fn a_decimal_context_set_beside_an_await_lasts_for_the_session() {
    let mut session = sandbox().session();
    let set = "import asyncio, decimal\nawait asyncio.sleep(0)\ndecimal.getcontext().prec = 3";
    assert!(session.run(set).unwrap().is_ok());
    assert_eq!(repr(session.run("decimal.Decimal(1) / 3")), "Decimal('0.333')");
}

#[test]
fn replacing_a_key_that_is_yet_to_be_visited_raises() {
    let code = "d = dict.fromkeys('abc')\nfor k in d:\n    if k == 'a':\n        d['z'] = d.pop('c')";
    failure(&sandbox().run(code).unwrap(), Status::Error, "RuntimeError");
}

#[test]
fn return_ends_a_program_with_its_value() {
    let cases = [
        ("return 1\n2", "1"),
        ("if False: return 1\n2", "2"),
        ("if False: return 1\nx = 2", "None"),
        ("for a in range(9):\n    while True:\n        if a == 2: return a\n        break\nelse: return 0", "2"),
        ("log = []\ntry:\n    return log\nexcept: log.append('caught')\nfinally: log.append('finally')", "['finally']"),
        ("import asyncio\nasync def f(): return 1\nif await f():\n    return await f() + 1\n3", "2"),
        (
            "'Text.'\nfrom __future__ import annotations\nx: Missing = 1\nmatch x:\n    case 1: return __doc__",
            "'Text.'",
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(repr(sandbox().run(source)), expected, "{source}");
    }
    for source in ["class A: return 1", "exec('return 1')", "break\nreturn 1"] {
        failure(&sandbox().run(source).unwrap(), Status::Error, "SyntaxError");
    }
    let mut session = sandbox().session();
    repr(session.run("def f(): return 5\nreturn"));
    assert_eq!(session.dump().unwrap().unportable, [""; 0]);
    assert_eq!(repr(session.run("f(), [name for name in globals() if name[0] != '_']")), "(5, ['f'])");
}

#[test]
fn the_prompt_lists_exactly_the_modules_that_exist() {
    let sandbox = Sandbox::new(Default::default()).unwrap();
    let actual = sandbox.run("import sys\n' '.join(sorted(sys.stdlib_module_names - {'__future__'}))").unwrap().value;
    let modules = sandbox.prompt().modules();
    let (partial, all) = modules.split_once("The only modules are: ").unwrap();
    assert_eq!(actual, Some(all.into()));
    let table =
        include_str!("../../docs/python.md").split("| Has only |").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = Vec::from_iter(table.lines().filter_map(|row| row.split('`').nth(1)));
    assert!(names.len() > 5 && names.iter().all(|name| partial.contains(&format!(" {name}"))), "{names:?}");
}
