//! The positions of a tool's parameters, and the threads that its abandoned calls hold.

use std::sync::{Arc, RwLock, mpsc};
use std::time::Duration;

use fuelbox::{Call, Cancellation, EffectStatus, Tool, Value};

use super::*;

fn offering(tool: Tool) -> Sandbox {
    Sandbox::builder(switched(Policy::default())).tool(tool).build().unwrap()
}

fn echo(schema: &str) -> Tool {
    Tool::new("echo", schema, |call| Ok(call.arguments.clone())).unwrap()
}

#[test]
fn positions_follow_the_properties_whichever_are_required() {
    let schema = r#"{"properties": {"source": {"default": "."}, "target": {}, "others": {}, "mode": {}},
        "required": ["others", "target"], "additionalProperties": true}"#;
    let sandbox = offering(echo(schema));
    assert_eq!(repr(sandbox.run("echo(1, 2, 3, 4)")), "{'source': 1, 'target': 2, 'others': 3, 'mode': 4}");
    assert_eq!(repr(sandbox.run("echo(target=2, others=3)")), "{'target': 2, 'others': 3}");
    assert_eq!(
        failure(&sandbox.run("echo(1, others=3)").unwrap(), Status::Error, "TypeError"),
        "echo() missing required argument 'target'"
    );

    let stubs = sandbox.tool_stubs();
    let expected = r#"from typing import Any

def echo(source: Any, target: Any, others: Any, mode: Any = ..., **others_: Any) -> Any:
    """source: May be left out if the arguments after it are named, and is then ".".""""#;
    assert_eq!(stubs.trim_end(), expected);
    assert_eq!(repr(sandbox.run(format!("{stubs}echo.__name__"))), "'echo'");
}

#[test]
fn large_integers_that_round_alike_are_different_calls() {
    let (state, mut policy) = (tempfile::tempdir().unwrap(), Policy::default());
    policy.state = Some(state.path().into());
    let sandbox = Sandbox::builder(policy).tool(echo(r#"{"properties": {"n": {"type": "integer"}}}"#)).build().unwrap();
    let call = |n: i128| sandbox.call(Call::new("echo", Value::Dict(vec![("n".into(), n.into())])).key("k")).unwrap();
    assert_eq!([call(1 << 100).status, call((1 << 100) + 1).status], [Status::Ok, Status::Conflict]);
}

#[test]
fn abandoned_calls_hold_up_only_their_own_tool_in_their_own_sandbox() {
    let (gate, (started, starts)) = (Arc::new(RwLock::new(())), mpsc::channel());
    let closed = gate.write().unwrap();
    let waits = Arc::clone(&gate);
    let stuck = Tool::new("stuck", "{}", move |call| {
        call.context::<Cancellation>().inspect(|run| run.cancel());
        _ = started.send(());
        Ok(waits.read().is_ok().into())
    });
    let stuck = stuck.unwrap();
    let abandon = |sandbox: &Sandbox| {
        let run = Cancellation::new();
        sandbox.call(Call::new("stuck", Value::Dict(Vec::new())).cancellation(&run).context(run)).unwrap()
    };
    let build = || Sandbox::builder(Policy::default()).tool(stuck.clone()).tool(echo("{}")).build().unwrap();
    let sandboxes = [(); 5].map(|()| build());
    for sandbox in &sandboxes {
        let refused = (0..1000).map(|_| abandon(sandbox)).find(|outcome| outcome.status != Status::Cancelled).unwrap();
        assert!(failure(&refused, Status::Error, "ToolError").contains("128 earlier calls to it were abandoned"));
        assert_eq!(refused.effects[0].status, EffectStatus::Failed);
        assert_eq!(repr(sandbox.run("echo()")), "{}");
    }
    assert!(starts.try_iter().count() > 600);

    drop(closed);
    let has_recovered = |_| {
        std::thread::sleep(Duration::from_millis(10));
        sandboxes[0].run("stuck()").unwrap().is_ok()
    };
    assert!((0..6000).any(has_recovered));
}
