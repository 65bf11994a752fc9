//! HTTP where it depends on the environment: credentials and proxies. The servers are our own, on loopback.

use std::io::Read;
use std::sync::{Arc, Mutex};

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::*;

const TOKEN: &str = "tok/EN+4242.secret";

struct Server {
    url: String,
    /// The path and the `Authorization` of each request.
    seen: Arc<Mutex<Vec<String>>>,
    _runtime: tokio::runtime::Runtime,
}

/// Redirects to the query if there is one, with the token in place of `TOKEN`. Otherwise it repeats the token.
fn answer(request: &Request, sent: &str) -> Response {
    let encoded = String::from_iter(url::form_urlencoded::byte_serialize(sent.as_bytes()));
    match (request.uri().path(), request.uri().query()) {
        (_, Some(location)) => (StatusCode::FOUND, [("location", location.replace("TOKEN", &encoded))]).into_response(),
        ("/api/packed", _) => ([("content-encoding", "br")], "packed").into_response(),
        ("/api/gzip", _) => {
            let mut body = Vec::new();
            flate2::read::GzEncoder::new(sent.as_bytes(), Default::default()).read_to_end(&mut body).unwrap();
            ([("content-encoding", "gzip")], body).into_response()
        }
        ("/api/bytes", _) => [b"\xff", sent.as_bytes()].concat().into_response(),
        // Longer than the log's excerpt, which must be masked before it is cut.
        ("/api/long", _) => sent.repeat(500).into_response(),
        _ => {
            let body = format!("{sent} {encoded} {}", sent.replace('/', "\\/"));
            ([("x-echo", sent), ("set-cookie", "session=1")], body).into_response()
        }
    }
}

impl Server {
    fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (url, seen) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let kept = Arc::clone(&seen);
        let handle = move |request: Request| async move {
            let sent = request.headers().get("authorization").map_or("none", |value| value.to_str().unwrap());
            kept.lock().unwrap().push(format!("{} {sent}", request.uri().path()).replace(TOKEN, "TOKEN"));
            answer(&request, sent)
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
        Self { url, seen, _runtime: runtime }
    }

    fn seen(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

/// Both servers are allowed, and a GET under `/api` of the first gets the token.
struct World {
    folder: Folder,
    api: Server,
    other: Server,
}

impl World {
    fn new() -> Self {
        let (folder, api, other) = (Folder::new(), Server::start(), Server::start());
        let with_token = format!("{{ url = '{}/api', methods = ['GET'], credential.variable = 'API_TOKEN' }}", api.url);
        let targets = format!("http.targets = [{with_token}, '{}', '{}']", api.url, other.url);
        folder
            .write("policy.toml", format!("commands = ['http_get', 'http_request']\naudit = 'audit.jsonl'\n{targets}"));
        Self { folder, api, other }
    }

    /// Whatever happens, the token is in neither the output nor the log.
    fn fuelbox(&self, arguments: &[&str]) -> Finished {
        let mut command = self.folder.command(arguments);
        command.args(["--policy", "policy.toml"]).env("API_TOKEN", TOKEN);
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let all =
            format!("{stdout}{stderr}{}", fs::read_to_string(self.folder.path("audit.jsonl")).unwrap_or_default());
        assert!(!["4242.", "tok/", "tok%", &hex::encode(TOKEN)].iter().any(|part| all.contains(part)), "{all}");
        Finished { status: output.status.code().unwrap(), stdout, stderr }
    }

    fn get(&self, url: &str) -> Finished {
        self.fuelbox(&["call", "http_get", &json!({ "url": url }).to_string()])
    }

    fn api(&self, path: &str) -> Finished {
        self.get(&format!("{}{path}", self.api.url))
    }
}

#[test]
fn a_credential_goes_only_to_its_target_and_its_methods() {
    let world = World::new();
    world.api("/api/a");
    world.api("/elsewhere");
    world.fuelbox(&[
        "call",
        "http_request",
        &json!({ "method": "PUT", "url": world.api.url.clone() + "/api/a" }).to_string(),
    ]);
    world.get(&format!("{}/api/a", world.other.url));
    assert_eq!(world.api.seen(), ["/api/a Bearer TOKEN", "/elsewhere none", "/api/a none"]);
    assert_eq!(world.other.seen(), ["/api/a none"]);
}

#[test]
fn a_repeated_credential_is_masked_in_the_result_and_the_log() {
    let world = World::new();
    let answer = world.api("/api/echo").json();
    assert_eq!(answer["body"], "Bearer [masked] Bearer+[masked] Bearer [masked]");
    assert_eq!((&answer["headers"]["x-echo"], answer["headers"].get("set-cookie")), (&json!("Bearer [masked]"), None));
    assert_eq!(world.get(&world.other.url).json()["headers"]["set-cookie"], "session=1");
    assert_eq!(world.api("/api/bytes").json()["body"]["value"], hex::encode(b"\xffBearer [masked]"));
    assert_eq!(world.api("/api/long").json()["body"], "Bearer [masked]".repeat(500));
    assert_eq!(world.api("/api/a?/api/TOKEN").json()["url"], format!("{}/api/Bearer+[masked]", world.api.url));
    assert!(world.folder.read("audit.jsonl").contains("Bearer [masked]"));
    assert_eq!(world.api("/api/gzip").json()["body"], "Bearer [masked]");
    let packed = world.api("/api/packed");
    assert!(packed.status == 1 && packed.stderr.contains("credentials cannot be masked"), "{packed:?}");
}

#[test]
fn a_redirect_neither_carries_a_credential_off_nor_gains_one() {
    let world = World::new();
    let (api, other) = (&world.api, &world.other);
    world.api(&format!("/api/a?/api/b?{}/api/c?{}/api/d", other.url, api.url));
    assert_eq!(api.seen(), ["/api/a Bearer TOKEN", "/api/b Bearer TOKEN", "/api/d none"]);
    assert_eq!(other.seen(), ["/api/c none"]);
    world.api("/api/a?/elsewhere?/api/b");
    assert_eq!(api.seen(), ["/api/a Bearer TOKEN", "/elsewhere none", "/api/b none"]);
    world.api(&format!("/api/a?{}/collect?TOKEN", other.url)).complains(3, "would take a credential to");
    assert!(other.seen().is_empty());
}

#[test]
fn code_uses_a_credential_that_it_cannot_see() {
    let world = World::new();
    let code = format!("import os\nprint(dict(os.environ), http_get('{}/api/a').headers['X-Echo'])", world.api.url);
    world.fuelbox(&["run", "-c", &code]).prints("{} Bearer [masked]\n");
    assert_eq!(world.api.seen(), ["/api/a Bearer TOKEN"]);
}

#[test]
fn a_credential_is_shown_by_name_and_must_be_set() {
    let world = World::new();
    let shown = world.fuelbox(&["policy"]).stdout;
    assert!(shown.contains(&format!("{}/api (GET), with $API_TOKEN in authorization", world.api.url)), "{shown}");
    assert!(world.fuelbox(&["policy", "--stubs"]).stdout.contains("the host adds the credential"));
    assert!(world.folder.fuelbox(&["policy", "--policy", "policy.toml"]).stdout.contains("is not set"));
    let unset = world.folder.fuelbox(&["eval", "1", "--policy", "policy.toml"]);
    unset.complains(2, "the environment variable API_TOKEN, an HTTP credential, is not set");
}

#[test]
fn flags_allow_a_host_and_no_proxy_is_taken_from_the_environment() {
    let (folder, server, proxy) = (Folder::new(), Server::start(), Server::start());
    let arguments = json!({ "url": server.url }).to_string();
    let call = ["call", "http_get", &arguments, "--allow-command", "http_get"];
    folder.fuelbox(&call).complains(3, &format!("allow it with --allow-host {}", server.url));
    folder.fuelbox(&[&call[..], &["--allow-host", "*"]].concat()).complains(2, "--allow-host: the HTTP target '*' has");

    let mut command = folder.command(&call);
    command.args(["--allow-host", &server.url]).env_remove("no_proxy").env_remove("NO_PROXY");
    command.envs(["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"].map(|name| (name, &proxy.url)));
    assert!(command.output().unwrap().status.success());
    assert_eq!((server.seen(), proxy.seen()), (vec!["/ none".to_owned()], vec![]));
}
