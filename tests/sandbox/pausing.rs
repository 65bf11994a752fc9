//! Runs that wait for an approver or a tool, and are resumed by another sandbox.

mod files;
mod once;
mod sessions;

use std::sync::{Arc, Mutex};

use fuelbox::{
    Answer, Approver, Call, Decision, EffectStatus, ErrorKind, Permission, Request, SandboxBuilder, Tool, ToolError,
    Value, WaitingKind,
};

use super::*;

const NUMBER: &str = r#"{"type": "object", "properties": {"n": {"type": "integer"}}}"#;

/// What outlasts a process: the files, the state folder, and the services behind the tools.
struct World {
    folder: TempDir,
    policy: Policy,
    calls: Arc<Mutex<Vec<String>>>,
}

impl World {
    fn new() -> Self {
        let (folder, policy) = workspace();
        let mut policy = policy.mark("refund", Permission::Ask).mark("refund_async", Permission::Ask);
        policy.state = Some(folder.path().join("state"));
        Self { folder, policy, calls: Arc::default() }
    }

    /// Its approver always answers "pending", and so do the `quote` tools. The others return `n`.
    fn builder(&self) -> SandboxBuilder {
        let mut builder = Sandbox::builder(self.policy.clone()).approver(Approver::deciding(|_| Decision::Pending));
        for name in ["refund", "notify", "quote", "look"] {
            let calls = Arc::clone(&self.calls);
            let function = move |call: &fuelbox::ToolCall| {
                calls.lock().unwrap().push(format!("{name} {}", call["n"].as_i64().unwrap()));
                if name == "quote" { Err(ToolError::PENDING) } else { Ok(call["n"].clone()) }
            };
            let blocking = Tool::new(name, NUMBER, function.clone()).unwrap();
            let awaited =
                Tool::new_async(format!("{name}_async"), NUMBER, move |call| std::future::ready(function(&call)));
            builder = builder.tool(if name == "look" { blocking.read_only() } else { blocking }).tool(awaited.unwrap());
        }
        builder
    }

    fn sandbox(&self) -> Sandbox {
        self.builder().build().unwrap()
    }

    #[track_caller]
    fn suspend(&self, program: impl Into<Request>) -> Vec<u8> {
        bytes(self.sandbox().run(program).unwrap())
    }

    fn resume(&self, suspended: &[u8], answer: impl Into<Answer>) -> Outcome {
        self.sandbox().resume(suspended, answer).unwrap()
    }

    /// Approves everything, and gives each quote ten times its `n`. Returns the last outcome, and how many pauses it took.
    fn finish(&self, mut outcome: Outcome) -> (Outcome, usize) {
        let mut pauses = 0;
        while let Some(waiting) = outcome.waiting {
            let quote = || Value::from(waiting.arguments.get("n").and_then(Value::as_i64).map(|n| n * 10));
            let answer = if waiting.kind == WaitingKind::Approval { true.into() } else { quote() };
            (outcome, pauses) = (self.resume(&outcome.suspended.unwrap(), answer), pauses + 1);
        }
        (outcome, pauses)
    }

    fn calls(&self) -> String {
        self.calls.lock().unwrap().join(", ")
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.path().join(name)).ok()
    }
}

#[track_caller]
fn bytes(outcome: Outcome) -> Vec<u8> {
    assert_eq!(outcome.status, Status::Suspended, "{:?}", outcome.error);
    outcome.suspended.unwrap()
}

#[test]
fn a_run_waits_for_approval_and_goes_on_from_that_call() {
    let world = World::new();
    let source = "print('before', flush=True)\nwith open('out.txt', 'w') as file: file.write(str(notify(1)))\n\
        print(refund(n=look(2)), input(), given)";
    let first = world.sandbox().run(Request::new(source).stdin("line").input("given", 3)).unwrap();
    assert_eq!(failure(&first, Status::Suspended, "suspended"), "it waits for approval of refund");
    assert_eq!(first.waiting.as_ref().unwrap().to_string(), r#"approval of refund {"n":2}"#);
    assert_eq!((first.stdout_text().as_ref(), world.read("out.txt")), ("before\n", None));
    assert!(first.changes.discarded.is_empty() && first.changes.committed.is_empty());
    assert_eq!(world.sandbox().waiting(first.suspended.as_ref().unwrap()).unwrap(), *first.waiting.clone().unwrap());

    let streamed = Arc::new(Mutex::new(Vec::<u8>::new()));
    let sink = Arc::clone(&streamed);
    let request = Request::resume(bytes(first), true).on_output(move |_, bytes| sink.lock().unwrap().extend(bytes));
    let second = world.sandbox().run(request).unwrap();
    assert_eq!((second.status, second.stdout_text().as_ref()), (Status::Ok, "2 line 3\n"));
    assert_eq!(*streamed.lock().unwrap(), second.stdout);
    assert_eq!((world.calls().as_str(), world.read("out.txt").unwrap().as_str()), ("notify 1, look 2, refund 2", "1"));
    let statuses = Vec::from_iter(second.effects.iter().map(|effect| effect.status));
    assert_eq!(statuses, [EffectStatus::Reused, EffectStatus::Completed]);
}

#[test]
fn a_refusal_or_a_tools_error_reaches_the_code_at_that_call() {
    let world = World::new();
    let refused = world.resume(&world.suspend("refund(1)"), false);
    assert_eq!(failure(&refused, Status::Blocked, "PermissionError"), "the call to 'refund' was not approved");
    let failed = world.resume(&world.suspend("quote(1)"), Answer::Error("sold out".into()));
    assert_eq!(failure(&failed, Status::Error, "ToolError"), "sold out");
    assert_eq!((failed.effects[0].status, world.calls().as_str()), (EffectStatus::Failed, "quote 1"));
    let error = world.sandbox().resume(world.suspend("refund(1)"), "yes").unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("true or false"), "{error}");
}

#[test]
fn a_run_can_pause_anywhere() {
    let cases = [
        ("sorted([2, 3, 1], key=lambda n: -refund(n))", "[3, 2, 1]", 3),
        ("def each():\n    for n in (1, 2): yield quote(n)\nsum(each())", "30", 2),
        ("class A:\n    def __repr__(self): return str(quote(1))\nrepr(A())", "'10'", 1),
        (
            "import asyncio\nawait asyncio.gather(quote_async(1), notify_async(2), refund_async(3), quote_async(4))",
            "[10, 2, 3, 40]",
            3,
        ),
        ("import asyncio\nawait asyncio.wait_for(quote_async(1), 5)", "10", 1),
        (
            "import asyncio
await asyncio.gather(*[asyncio.to_thread(quote, n) for n in (1, 2)])",
            "[10, 20]",
            2,
        ),
        ("[refund(1), refund(1), quote(1), quote(1)]", "[1, 1, 10, 10]", 4),
    ];
    for (source, expected, pauses) in cases {
        let world = World::new();
        let (outcome, count) = world.finish(world.sandbox().run(source).unwrap());
        assert_eq!((outcome.repr.as_deref(), count), (Some(expected), pauses), "{source}: {:?}", outcome.error);
        assert_eq!(world.calls.lock().unwrap().len(), outcome.effects.len(), "{source}");
    }
}

#[test]
fn code_cannot_catch_a_pause() {
    for call in ["refund(1)", "quote(1)"] {
        let world = World::new();
        let source = format!("try: {call}\nexcept BaseException: notify(2)\nfinally: notify(3)");
        let suspended = world.suspend(source);
        assert!(!world.calls().contains("notify"));
        assert!(world.resume(&suspended, true).is_ok());
        assert!(world.calls().ends_with(" 1, notify 3"), "{}", world.calls());
    }
}

#[test]
fn a_run_does_not_commit_while_an_effect_that_it_left_behind_is_pending() {
    let world = World::new();
    let source = "import asyncio\ntask = asyncio.ensure_future(quote_async(1))\nawait asyncio.sleep(0)\ntask.cancel()\n\
        with open('out.txt', 'w') as file: file.write('x')";
    let first = world.sandbox().run(source).unwrap();
    assert_eq!((first.effects[0].status, world.read("out.txt")), (EffectStatus::Pending, None));
    assert_eq!(first.waiting.as_ref().unwrap().idempotency_key.as_ref(), Some(&first.effects[0].idempotency_key));
    assert!(world.resume(&bytes(first), 5).is_ok() && world.read("out.txt").is_some());
}

#[test]
fn what_came_before_the_pause_is_the_same_after_it_and_takes_no_time() {
    let mut world = World::new();
    let source = "import os, random, time, uuid\nstart = time.monotonic()\ntime.sleep(0.2)\n\
        seen = (time.time(), time.monotonic(), random.random(), os.urandom(4), uuid.uuid4(), os.stat('/tmp'))\n\
        print(seen, flush=True)\nrefund(1)\nprint(seen)\ntime.time() > seen[0], time.monotonic() - start >= 0.2";
    let first = world.sandbox().run(source).unwrap();
    world.policy.seed = Some(1);
    let second = world.sandbox().resume(first.suspended.unwrap(), true).unwrap();
    assert_eq!((second.stdout, second.repr.unwrap().as_str()), (first.stdout, "(True, True)"));

    // A pinned clock shows each sleep once.
    world.policy.clock = Some(1000);
    let source = "import time\ntime.sleep(0.25)\nrefund(1)\ntime.sleep(0.25)\nrefund(2)\ntime.time()";
    assert_eq!(world.finish(world.sandbox().run(source).unwrap()).0.repr.unwrap(), "1000.5");
}

#[test]
fn a_resumed_run_is_charged_as_if_it_had_never_paused() {
    let mut world = World::new();
    (world.policy.seed, world.policy.clock) = (Some(1), Some(1));
    let source = "print(notify(1), open('report.txt').read())\n[refund(n) for n in range(3)]";
    let at_once = world.sandbox().run(Request::new(source).approver(Approver::new(|_| true))).unwrap().usage;
    let paused = world.finish(world.sandbox().run(source).unwrap()).0.usage;
    assert_eq!((paused.fuel, paused.operations, paused.output), (at_once.fuel, at_once.operations, at_once.output));
}

#[test]
fn the_policy_of_the_resuming_sandbox_applies() {
    let resumed_under = |adjust: fn(Policy) -> Policy, answer: bool| {
        let mut world = World::new();
        let suspended = world.suspend("notify(1)\nopen('report.txt').close()\nrefund(2)");
        world.policy = adjust(world.policy);
        let outcome = world.resume(&suspended, answer);
        assert_eq!(world.calls(), "notify 1");
        outcome.status
    };
    assert_eq!(resumed_under(|policy| policy.mark("refund", Permission::Deny), true), Status::Blocked);
    assert_eq!(resumed_under(|policy| policy.mark("read_file", Permission::Deny), true), Status::Blocked);
    assert_eq!(resumed_under(|policy| policy.mark("notify", Permission::Deny), true), Status::Conflict);
    assert_eq!(resumed_under(|policy| policy.mark("refund", Permission::Allow), false), Status::Blocked);
}

#[test]
fn an_answer_is_never_given_to_another_question() {
    let mut world = World::new();
    world.policy.environment.insert("AMOUNT".into(), "5".into());
    let suspended = world.suspend("import os\nrefund(int(os.environ['AMOUNT']))");
    world.policy.environment.insert("AMOUNT".into(), "5000".into());
    assert!(failure(&world.resume(&suspended, true), Status::Conflict, "conflict").contains("did not come back"));
    assert_eq!(world.calls(), "");
}

#[test]
fn commands_pause_too() {
    let mut world = World::new();
    world.policy = world.policy.mark("write_file", Permission::Ask).mark("quote", Permission::Ask);
    let quote = Call::new("quote", Value::Dict(vec![("n".into(), 4.into())]));
    for (call, value, pauses) in [(quote, 40.into(), 2), (Call::write_file("a.txt", "x"), "wrote a.txt".into(), 1)] {
        let (outcome, count) = world.finish(world.sandbox().call(call).unwrap());
        assert_eq!((outcome.value, count), (Some(value), pauses));
    }
    assert_eq!((world.calls().as_str(), world.read("a.txt").unwrap().as_str()), ("quote 4", "x"));
}

#[test]
fn a_run_that_has_been_told_too_much_to_keep_says_so() {
    let mut world = World::new();
    world.policy.limits.memory = 16 << 20;
    let outcome = world.sandbox().run("import time\nfor _ in range(140_000): time.time()\nrefund(1)").unwrap();
    assert!(failure(&outcome, Status::Conflict, "conflict").contains("cannot be suspended"));
}
