//! Host tools: their limits, their errors, their effects and their log.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use fuelbox::EffectStatus::{Completed, Failed, Reused, Unknown};
use fuelbox::{
    AuditRecord, Call, Cancellation, EffectStatus, ErrorKind, Permission, Request, Tool, ToolCall, ToolError, Value,
};
use serde_json::json;

use super::*;

const PAY: &str = r#"{"properties": {"to": {"type": "string"}, "amount": {"type": "integer", "minimum": 1}},
    "required": ["to", "amount"]}"#;

pub type Seen = Arc<Mutex<Vec<ToolCall>>>;

/// `pay(to, amount)`, which returns how many payments there have been.
pub fn pay() -> (Tool, Seen) {
    let seen = Seen::default();
    let calls = Arc::clone(&seen);
    let tool = Tool::new("pay", PAY, move |call| {
        let mut calls = calls.lock().unwrap();
        calls.push(call.clone());
        Ok((calls.len() as i64).into())
    });
    (tool.unwrap(), seen)
}

/// Waits until it is given up.
fn hang() -> Tool {
    let hang = |call: &ToolCall| {
        while !call.cancellation.is_cancelled() {
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(Value::None)
    };
    Tool::new("hang", "{}", hang).unwrap()
}

fn with_tools(policy: &str, tools: impl IntoIterator<Item = Tool>) -> Sandbox {
    tools
        .into_iter()
        .fold(Sandbox::builder(switched(Policy::from_toml(policy).unwrap())), |builder, tool| builder.tool(tool))
        .build()
        .unwrap()
}

fn state() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let policy = format!("state = '{}'\n", folder.path().display());
    (folder, policy)
}

pub fn statuses(outcome: &Outcome) -> Vec<EffectStatus> {
    outcome.effects.iter().map(|effect| effect.status).collect()
}

#[test]
fn arguments_that_do_not_fit_never_reach_the_tool() {
    let (tool, seen) = pay();
    let sandbox = with_tools("limits.output = '1KiB'", [tool]);
    for (code, message) in [
        ("pay('ann')", "pay() missing required argument 'amount'"),
        ("pay('ann', 1, amont=2)", "pay() got an unexpected keyword argument 'amont'. Did you mean 'amount'?"),
        ("pay('ann', 'five')", "pay() argument 'amount' must be int, not the str \"five\""),
        ("pay('ann', 0)", "pay() argument 'amount': must be >=1, but got 0"),
        ("pay(['ann'], 5)", "pay() argument 'to' must be str, not list"),
        ("pay(object(), 5)", "pay() cannot take a 'object' object; pass plain data"),
        ("a = []\nfor _ in range(40): a = [a]\npay(a, 5)", "pay() takes no value nested more than 32 deep"),
    ] {
        assert_eq!(failure(&sandbox.run(code).unwrap(), Status::Error, "TypeError"), message);
    }
    failure(&sandbox.run("try: pay('a' * 2000, 5)\nexcept Exception: pass").unwrap(), Status::Limit, "output");
    let error = sandbox.call(Call::new("pay", Value::from_json(r#"{"to": 1, "amount": 1}"#).unwrap())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(seen.lock().unwrap().is_empty());
}

#[test]
fn mistakes_in_setting_up_are_named() {
    let made = |name, schema| Tool::new(name, schema, |_| Ok(Value::None)).unwrap_err().to_string();
    assert!(made("get-price", "{}").contains("must suit a Python function"));
    assert!(made("class", "{}").contains("must suit a Python function"));
    assert!(made("http_get", "{}").contains("uses that name"));
    assert!(made("a", "{").contains("is not JSON"));
    assert!(made("a", r#"{"type": "array"}"#).contains("must describe an object"));
    assert!(made("a", r#"{"properties": {"n": {"type": "int"}}}"#).contains("is not valid"));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("schema.json"), "{}").unwrap();
    let reference =
        json!({"$ref": url::Url::from_file_path(folder.path().join("schema.json")).unwrap().as_str()}).to_string();
    assert!(made("a", &reference).contains("is not valid"));

    let built = |policy| {
        Sandbox::builder(switched(Policy::from_toml(policy).unwrap())).tool(pay().0).build().unwrap_err().to_string()
    };
    assert!(built("approval.pai = 'ask'").ends_with("did you mean 'pay'?"));
    assert!(built("tools.pai.calls = 1").ends_with("did you mean 'pay'?"));
    let twice = Sandbox::builder(switched(Policy::default())).tool(pay().0).tool(pay().0).build().unwrap_err();
    assert_eq!(twice.to_string(), "two tools are named 'pay'");
}

#[test]
fn errors_and_panics_tell_code_nothing_of_the_host() {
    let sandbox = with_tools(
        "",
        [
            Tool::new("leak", "{}", |_| Err(std::io::Error::other("/etc/app.conf"))?).unwrap(),
            Tool::new("crash", "{}", |_| panic!("/etc/app.conf")).unwrap(),
            Tool::new_async("crash_later", "{}", |_| async { panic!("/etc/app.conf") }).unwrap(),
            Tool::new("explain", "{}", |_| Err(ToolError::new("out of stock"))).unwrap(),
        ],
    );
    let code = "import asyncio\nseen = []\nfor f in leak, crash, lambda: asyncio.run(crash_later()), explain:\n  \
        try: f()\n  except ToolError as error: seen.append(str(error))\nseen";
    let outcome = sandbox.run(code).unwrap();
    assert_eq!(statuses(&outcome), [Failed, Unknown, Unknown, Failed]);
    assert_eq!(repr(Ok(outcome)), "['leak() failed', 'crash() failed', 'crash_later() failed', 'out of stock']");
}

#[test]
fn each_limit_of_a_tool_holds() {
    let big = Tool::new("big", "{}", |_| Ok("x".repeat(2000).into())).unwrap();
    let (tool, seen) = pay();
    let policy = "tools.pay = { calls = 2, rate = '3/h' }\ntools.big.result_size = '1KiB'\ntools.hang.timeout = '20ms'";
    let sandbox = with_tools(policy, [tool, big, hang()]);

    let swallowing =
        |call| sandbox.run(format!("for _ in range(3):\n  try: {call}\n  except BaseException: pass")).unwrap();
    let message = failure(&swallowing("pay('ann', 1)"), Status::Limit, "tools.pay.calls");
    assert_eq!(message, "limit of 2 calls to 'pay' reached; raise tools.pay.calls in the policy");
    assert!(failure(&swallowing("pay('ann', 1)"), Status::Limit, "tools.pay.rate").contains("raise tools.pay.rate"));
    assert_eq!(seen.lock().unwrap().len(), 3);

    let outcome = swallowing("big()");
    assert!(failure(&outcome, Status::Limit, "tools.big.result_size").contains("larger than 1 KiB"));
    assert_eq!(statuses(&outcome), [Completed]);

    let outcome = sandbox.run("try: hang()\nexcept TimeoutError as error: print(error)").unwrap();
    assert!(outcome.stdout_text().starts_with("hang() took longer than 20"));
    assert!(String::from_utf8_lossy(&outcome.stderr).contains("raise tools.hang.timeout"));
    assert_eq!(statuses(&outcome), [Unknown]);
}

#[test]
fn a_call_waits_for_its_rate_within_the_deadline() {
    let (tool, seen) = pay();
    let (sandbox, started) = (with_tools("tools.pay.rate = '1/40ms'", [tool]), Instant::now());
    assert_eq!(repr(sandbox.run("[pay('ann', 1) for _ in range(4)]")), "[1, 2, 3, 4]");
    assert!(started.elapsed() >= Duration::from_millis(120) && seen.lock().unwrap().len() == 4);
}

#[test]
fn a_stream_shares_a_tools_calls_and_a_session_does_not() {
    let sandbox = with_tools("tools.pay.calls = 1", [pay().0]);
    let call = || Call::new("pay", Value::from_json(r#"{"to": "ann", "amount": 1}"#).unwrap());
    let (mut stream, mut session) = (sandbox.calls(), sandbox.session());
    assert_eq!([(); 2].map(|()| stream.call(call()).unwrap().status), [Status::Ok, Status::Limit]);
    assert_eq!([(); 2].map(|()| session.call(call()).unwrap().status), [Status::Ok, Status::Ok]);
}

#[test]
fn the_deadline_and_cancellation_stop_a_wait_for_a_tool() {
    let outcome = with_tools("limits.timeout = '500ms'\ntools.hang.timeout = '1h'", [hang()]).run("hang()").unwrap();
    failure(&outcome, Status::Limit, "timeout");

    let (cancellation, (sender, given)) = (Cancellation::new(), mpsc::channel());
    let stop = cancellation.clone();
    let tool = Tool::new_async("stop", "{}", move |call| {
        sender.send(call.cancellation).unwrap();
        stop.cancel();
        std::future::pending()
    });
    let outcome =
        with_tools("", [tool.unwrap()]).run(Request::new("await stop()").cancellation(&cancellation)).unwrap();
    assert_eq!((outcome.status, statuses(&outcome)), (Status::Cancelled, vec![Unknown]));
    assert!(given.recv().unwrap().is_cancelled());
}

#[test]
fn more_calls_than_can_be_under_way_all_get_their_own_answers() {
    let (now, most) = (Arc::new(AtomicU32::new(0)), Arc::new(AtomicU32::new(0)));
    // No call ends until 64 are under way, so with fewer at a time they all time out.
    let (peak, together) = (Arc::clone(&most), Arc::new(tokio::sync::Barrier::new(64)));
    let echo = Tool::new_async("echo", r#"{"required": ["n"]}"#, move |call| {
        let (now, together) = (Arc::clone(&now), Arc::clone(&together));
        peak.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        async move {
            together.wait().await;
            // Time for a 65th to start, if nothing held it back. Passing does not depend on how long this is.
            tokio::time::sleep(Duration::from_millis(50)).await;
            now.fetch_sub(1, SeqCst);
            Ok(call["n"].clone())
        }
    });
    let code = "import asyncio\nawait asyncio.gather(*map(echo, range(320))) == list(range(320))";
    assert_eq!(repr(with_tools("", [echo.unwrap().read_only()]).run(code)), "True");
    assert_eq!(most.load(SeqCst), 64);
}

#[test]
fn an_expression_has_no_tools_and_a_denied_tool_is_refused() {
    let (tool, seen) = pay();
    assert!(!with_tools("", [tool.clone()]).eval("pay('ann', 1)").unwrap().is_ok());
    let sandbox =
        Sandbox::builder(switched(Policy::default()).mark("pay", Permission::Deny)).tool(tool).build().unwrap();
    let message = failure(&sandbox.run("pay('ann', 1)").unwrap(), Status::Blocked, "PermissionError");
    assert_eq!(message, "'pay' is denied by approval.pay in the policy");
    assert_eq!(sandbox.tool_stubs(), "");
    assert!(seen.lock().unwrap().is_empty());
}

#[test]
fn a_retry_repeats_only_what_did_not_complete() {
    let (_folder, policy) = state();
    let (is_down, keys) = (AtomicBool::new(true), Arc::new(Mutex::new(Vec::new())));
    let given = Arc::clone(&keys);
    let mail = Tool::new("mail", "{}", move |call| {
        given.lock().unwrap().push(call.idempotency_key.clone());
        if is_down.swap(false, SeqCst) { Err(ToolError::new("down")) } else { Ok("sent".into()) }
    });
    let (tool, seen) = pay();
    let sandbox = with_tools(&policy, [tool.clone(), mail.unwrap()]);
    let request = |key: &str| Request::new("[pay('ann', 5), pay(amount=5, to='ann'), mail()]").key(key);

    let first = sandbox.run(request("a")).unwrap();
    assert_eq!((first.status, statuses(&first)), (Status::Error, vec![Completed, Completed, Failed]));
    assert_ne!(first.effects[0].idempotency_key, first.effects[1].idempotency_key);
    let second = sandbox.run(request("a")).unwrap();
    assert_eq!((second.repr.as_deref(), statuses(&second)), (Some("[1, 2, 'sent']"), vec![Reused, Reused, Completed]));
    let third = sandbox.run(request("a")).unwrap();
    assert_eq!((third.replayed, &third.effects), (true, &second.effects));
    assert_eq!(seen.lock().unwrap().len(), 2);

    assert_eq!(repr(sandbox.run(request("b"))), "[3, 4, 'sent']");
    let keys = keys.lock().unwrap();
    assert!(keys[0] == keys[1] && keys[1] != keys[2]);

    let mail = Tool::new("mail", "{}", |_| Ok(Value::None)).unwrap();
    let stricter = with_tools(&format!("{policy}approval.pay = 'deny'"), [tool, mail]);
    failure(&stricter.run(request("a")).unwrap(), Status::Blocked, "PermissionError");
}

#[test]
fn corrected_code_reuses_the_calls_of_its_failed_attempt() {
    let (_folder, policy) = state();
    let (tool, seen) = pay();
    let sandbox = with_tools(&policy, [tool]);
    assert!(!sandbox.run(Request::new("pay('ann', 5) / 0").key("k")).unwrap().is_ok());
    assert_eq!(repr(sandbox.run(Request::new("pay('ann', 5), pay('bob', 5)").key("k"))), "(1, 2)");
    assert_eq!(seen.lock().unwrap().len(), 2);
}

#[test]
fn a_call_whose_result_is_unknown_is_reported_and_not_repeated() {
    let (_folder, policy) = state();
    let sandbox = with_tools(&format!("{policy}tools.hang.timeout = '20ms'"), [hang()]);
    let request = || Request::new("try: hang()\nexcept ToolError: pass\n1 / 0").key("k");
    assert_eq!(statuses(&sandbox.run(request()).unwrap()), [Unknown]);
    let retry = sandbox.run(request()).unwrap();
    assert!(failure(&retry, Status::Conflict, "conflict").contains(&retry.effects[0].idempotency_key));
}

#[test]
fn calls_that_a_failure_leaves_behind_are_seen_to_their_end() {
    let slow = Tool::new_async("slow", "{}", |_| async {
        tokio::time::sleep(Duration::from_millis(100)).await;
        Ok(Value::None)
    });
    let broken = Tool::new_async("broken", "{}", |_| async { Err(ToolError::new("no")) });
    let sandbox = with_tools("", [slow.unwrap(), broken.unwrap()]);
    let outcome = sandbox.run("import asyncio\nawait asyncio.gather(slow(), broken())").unwrap();
    assert_eq!((outcome.status, statuses(&outcome)), (Status::Error, vec![Completed, Failed]));
}

#[test]
fn the_log_has_each_call_before_it_happens_and_no_secret() {
    let (sender, records) = mpsc::channel();
    let sink = move |record: &AuditRecord| sender.send(record.json().to_owned()).map_err(std::io::Error::other);
    let fetch = Tool::new("fetch", r#"{"additionalProperties": true}"#, |_| Ok("x".repeat(10_000).into())).unwrap();
    let sandbox = Sandbox::builder(switched(Policy::default())).tool(fetch).audit(sink).build().unwrap();
    repr(sandbox.run("fetch(url='/a?page=2&access_token=hunter2&b=1', auth={'API-Key': 'hunter2'}, max_tokens=5)"));
    let records: Vec<serde_json::Value> = records.try_iter().map(|line| serde_json::from_str(&line).unwrap()).collect();
    assert_eq!(Vec::from_iter(records.iter().map(|record| &record["event"])), ["start", "call", "result", "run"]);
    let masked =
        json!({"url": "/a?page=2&access_token=[masked]&b=1", "auth": {"API-Key": "[masked]"}, "max_tokens": 5});
    assert_eq!(records[1]["arguments"], masked);
    assert!(records[2]["result"].as_str().unwrap().ends_with("x... (cut from 10000 bytes)"));

    let (tool, seen) = pay();
    let full =
        |record: &AuditRecord| if record.event() == "call" { Err(std::io::Error::other("full")) } else { Ok(()) };
    let sandbox = Sandbox::builder(switched(Policy::default())).tool(tool).audit(full).build().unwrap();
    assert_eq!(sandbox.run("pay('ann', 1)").unwrap_err().kind(), ErrorKind::Internal);
    assert!(seen.lock().unwrap().is_empty());
}

#[test]
fn stubs_are_python_whatever_the_schema_says() {
    let schema = r##"{"properties": {
        "limit": {"type": ["integer", "null"], "default": 10, "description": "At most this many."},
        "query": {"type": "string"},
        "order": {"enum": ["new", "top"]},
        "filter": {"$ref": "#/$defs/filter"},
        "from": {"type": "array", "items": {"type": "number"}},
        "exact": {"type": "boolean"}
    }, "required": ["query"],
    "$defs": {"filter": {"type": "object", "properties": {"tag": {"type": "string"}}, "required": ["tag"]}}}"##;
    let search = Tool::new_async("search", schema, |_| async { Ok(Value::None) }).unwrap();
    let stubs = with_tools("", [search.description("Finds \\ things.\"\"\"\nimport os")]).tool_stubs();
    let expected = r#"from typing import Any, Literal, TypedDict

# These classes only describe values; code cannot use their names.
# A TypedDict is a plain dict.

class SearchFilter(TypedDict):
    tag: str

async def search(limit: int | None, query: str, order: Literal["new", "top"] = ..., filter: SearchFilter = ..., from_: list[float] = ..., exact: bool = ...) -> Any:
    """Finds \\ things.\"\"\"
    import os

    limit: At most this many. May be left out if the arguments after it are named, and is then 10.
    """
"#;
    assert_eq!(stubs, expected);
    assert_eq!(repr(sandbox().run(format!("{stubs}search.__name__"))), "'search'");
}
