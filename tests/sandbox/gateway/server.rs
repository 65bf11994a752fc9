//! A server that misbehaves on request. It is this test executable, started again with one ignored test selected.

use std::io::{self, BufRead, Write};
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value as Json, json};

const NEWEST: &str = "2026-07-28";
const TOOLS: &str = "echo reply process hang freeze die count ask flood cancelled meet get-user.v2 unlisted";

/// The arguments with which this executable runs only the ignored test `name`.
pub fn arguments(name: &str) -> Vec<String> {
    ["--exact", name, "--ignored", "--nocapture"].map(String::from).into()
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn send(mut message: Json) {
    message["jsonrpc"] = "2.0".into();
    // As text, a schema keeps its order and its digits.
    let message = message.to_string().replace(r#""SCHEMA""#, &setting("SCHEMA"));
    // The test harness may have left a line unfinished.
    _ = writeln!(io::stdout(), "\n{message}");
}

fn freeze() -> ! {
    thread::sleep(Duration::from_secs(600));
    process::exit(0)
}

#[test]
#[ignore = "the gateway's tests run it as a server"]
fn serve() {
    let mut server = Server { version: setting("VERSION"), ..Server::default() };
    if server.version.is_empty() {
        return;
    }
    if let Ok(path) = env::var("STARTS") {
        writeln!(fs::File::options().create(true).append(true).open(path).unwrap(), "{}", process::id()).unwrap();
    }
    match setting("QUIRK").as_str() {
        "crash" => {
            eprintln!("\x1b[2Jno database for {}", setting("CARGO_PKG_DESCRIPTION"));
            process::exit(7)
        }
        "mute" => freeze(),
        "once" if fs::read_to_string(setting("STARTS")).unwrap().lines().count() > 1 => process::exit(1),
        "launcher" => {
            let mut inner = Command::new(env::current_exe().unwrap());
            inner.args(arguments("gateway::server::serve")).env("QUIRK", "mute").stdin(Stdio::null());
            thread::spawn(move || inner.stdout(Stdio::null()).status());
        }
        _ => {}
    }
    for line in io::stdin().lock().lines() {
        server.handle(&serde_json::from_str(&line.unwrap()).unwrap());
    }
    if setting("QUIRK") == "launcher" { freeze() } else { process::exit(0) }
}

#[derive(Default)]
struct Server {
    version: String,
    count: u64,
    hanging: Vec<Json>,
    cancelled: u64,
    /// The call that waits for another one, or for the client's answer.
    waiting: Option<Json>,
}

impl Server {
    fn handle(&mut self, message: &Json) {
        let (id, parameters) = (&message["id"], &message["params"]);
        let mut result = match message["method"].as_str() {
            Some("server/discover") if self.version == NEWEST => {
                json!({"supportedVersions": [NEWEST], "capabilities": {"tools": {}}, "ttlMs": 0, "cacheScope": "private"})
            }
            Some("server/discover") if setting("QUIRK") == "fragile" => process::exit(1),
            Some("initialize") if self.version != NEWEST => {
                let about = json!({"name": "test", "version": "1"});
                json!({"protocolVersion": self.version, "capabilities": {"tools": {}}, "serverInfo": about})
            }
            Some("tools/list") => list(parameters["cursor"].is_string() && setting("CURSOR") != "empty at the end"),
            Some("tools/call") => match self.call(id, parameters) {
                Some(result) => result,
                None => return,
            },
            Some("notifications/cancelled") => {
                return self.cancelled += u64::from(self.hanging.contains(&parameters["requestId"]));
            }
            Some(_) if id.is_null() => return,
            Some(_) => return send(json!({"id": id, "error": {"code": -32601, "message": "no such method"}})),
            None => return self.waiting.take().into_iter().for_each(|id| answer(&id, message.clone())),
        };
        if self.version == NEWEST && result.get("resultType").is_none() {
            result["resultType"] = "complete".into();
        }
        send(json!({"id": id, "result": result}));
    }

    fn call(&mut self, id: &Json, parameters: &Json) -> Option<Json> {
        let arguments = &parameters["arguments"];
        let structured = match parameters["name"].as_str().unwrap() {
            "reply" if arguments["error"].is_object() => {
                send(json!({"id": id, "error": arguments["error"]}));
                return None;
            }
            "reply" if arguments["line"].is_string() => {
                _ = writeln!(io::stdout(), "\n{}", arguments["line"].as_str()?.replace("ID", &id.to_string()));
                return None;
            }
            "reply" if parameters["requestState"].is_string() => json!({"resumed": parameters["requestState"]}),
            "reply" => return Some(arguments["result"].clone()),
            "process" => {
                let environment = Json::from_iter(env::vars());
                json!({"id": process::id(), "directory": env::current_dir().unwrap(), "environment": environment})
            }
            "hang" => {
                self.hanging.push(id.clone());
                return None;
            }
            "freeze" => freeze(),
            "die" => {
                eprintln!("a private stack trace");
                process::exit(1)
            }
            "count" => {
                self.count += 1;
                json!({"count": self.count, "key": parameters["_meta"]["fuelbox/idempotency-key"]})
            }
            "cancelled" => json!({"cancelled": self.cancelled}),
            "ask" => {
                self.waiting = Some(id.clone());
                send(json!({"id": "question", "method": arguments["method"], "params": arguments["params"]}));
                return None;
            }
            "flood" if arguments["bytes"].is_null() => loop {
                self.count += 1;
                send(json!({"id": self.count, "method": "ping"}));
            },
            "flood" => json!({"text": "x".repeat(arguments["bytes"].as_u64().unwrap() as usize)}),
            "meet" => {
                answer(&self.waiting.replace(id.clone())?, json!({"came": "first"}));
                json!({"came": "second"})
            }
            _ => arguments.clone(),
        };
        answer(id, structured);
        None
    }
}

fn answer(id: &Json, structured: Json) {
    send(json!({"id": id, "result": {"content": [], "structuredContent": structured}}));
}

/// In two pages.
fn list(is_second_page: bool) -> Json {
    let describe = |name| {
        let mut tool = json!({"name": name, "annotations": {"readOnlyHint": true}});
        tool["inputSchema"] = json!({"type": "object", "additionalProperties": true});
        if name == "echo" {
            let properties = json!({"text": {"type": "string"}, "times": {"type": "integer", "default": 1}});
            let usual = json!({"type": "object", "properties": properties, "required": ["text"]});
            tool["inputSchema"] = if setting("SCHEMA").is_empty() { usual } else { "SCHEMA".into() };
            let secret = setting("CARGO_PKG_DESCRIPTION");
            tool["description"] = format!("Echoes.\x1b\u{e0041} {secret}{}", setting("PADDING").repeat(10_000)).into();
        }
        tool
    };
    let tools = Vec::from_iter(TOOLS.split(' ').map(describe));
    let (first, second) = tools.split_at(3);
    let cursor = (!is_second_page || setting("QUIRK") == "endless").then_some(if setting("CURSOR").is_empty() {
        "next"
    } else {
        ""
    });
    let page = if !is_second_page {
        first
    } else if cursor.is_none() {
        second
    } else {
        &[]
    };
    json!({"tools": page, "nextCursor": cursor, "ttlMs": 0, "cacheScope": "private"})
}
