//! Each of the four controls, from both sides: what it refuses, and the same thing once it is allowed.
//!
//!     cargo run --release --example four_controls

use std::error::Error;
use std::fs;

use fuelbox::{Call, Mount, MountMode, Outcome, Policy, Request, Sandbox, Value};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("report.txt"), "Q2 refunds summary")?;
    fs::write(folder.path().join("scratch.txt"), "")?;
    let policy = Policy::default().mount(Mount::new(folder.path(), MountMode::Write));
    let sandbox = Sandbox::new(policy.clone())?;
    let adjusted = |adjust: fn(&mut Policy)| {
        let mut policy = policy.clone();
        adjust(&mut policy);
        Sandbox::new(policy)
    };

    println!("1. Allowlists");
    let mean = Request::new("round(sum(orders) / len(orders), 2)").input("orders", vec![250.0, 180.0, 90.0]);
    show("the mean", sandbox.eval(mean)?);
    show("a shell command", sandbox.eval("__import__('os').system('rm report.txt')")?);
    show("sorted", sandbox.eval("sorted([3, 1])")?);
    show("sorted, allowed", adjusted(|policy| policy.functions.push("sorted".into()))?.eval("sorted([3, 1])")?);
    show("deleting", sandbox.call(Call::delete_file("scratch.txt"))?);
    let may_delete = Sandbox::new(policy.clone().allow_command("delete_file"))?;
    show("deleting, allowed", may_delete.call(Call::delete_file("scratch.txt"))?);

    println!("2. Budget");
    show("on little fuel", adjusted(|policy| policy.limits.fuel = 1_000_000)?.eval("sum([1] * 10**6)")?);
    show("on the default", sandbox.eval("sum([1] * 10**6)")?);

    println!("3. No network");
    let request = Value::from_json(r#"{"url": "http://127.0.0.1:9/x", "body": "secrets"}"#)?;
    show("a request", sandbox.call(Call::new("http_get", request))?);
    show("a socket", sandbox.run("import socket")?);

    println!("4. Files");
    show("without a mount", Sandbox::new(Policy::default())?.call(Call::read_file("report.txt"))?);
    show("with one", sandbox.call(Call::read_file("report.txt"))?);
    show("outside it", sandbox.call(Call::read_file("../report.txt"))?);
    show("a write", sandbox.call(Call::write_file("out.txt", "ok"))?);
    show("the same again", sandbox.call(Call::write_file("out.txt", "ok"))?);
    Ok(())
}

fn show(label: &str, outcome: Outcome) {
    let reply = outcome.value.as_ref().and_then(Value::as_str).map(str::to_owned);
    let text = outcome.error.map(|problem| problem.message).or(outcome.repr).or(reply).unwrap_or_default();
    println!("   {label:<18} {:<8} {:>10} fuel  {text}", format!("{:?}", outcome.status), outcome.usage.fuel);
}
