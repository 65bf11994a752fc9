//! HTTP, against servers of our own on loopback. Credentials need an environment, so the command line's tests have them.

mod code;
mod failures;
mod policy;
mod proxy;
mod redirects;
mod requests;
mod server;
mod tls;

use fuelbox::{Call, EffectStatus, ErrorKind, Value};
use serde_json::json;

use self::server::{Server, reply};
use super::*;

/// `settings`, with both commands and these targets allowed.
fn policy_for(settings: &str, targets: &[&str]) -> Policy {
    let policy = Policy::from_toml(settings).unwrap().allow_command("http_get").allow_command("http_request");
    targets.iter().fold(policy, |policy, target| policy.allow_host(target).unwrap())
}

fn reaching(targets: &[&str]) -> Sandbox {
    Sandbox::new(policy_for("", targets)).unwrap()
}

fn request(arguments: &serde_json::Value) -> Call {
    Call::new("http_request", Value::from_json(&arguments.to_string()).unwrap())
}

fn get(sandbox: &Sandbox, url: &str) -> Outcome {
    sandbox.call(Call::new("http_get", Value::Dict(vec![("url".into(), url.into())]))).unwrap()
}

fn send(sandbox: &Sandbox, method: &str, url: &str) -> Outcome {
    sandbox.call(request(&json!({ "method": method, "url": url, "body": "order" }))).unwrap()
}

/// The result of a request that must have been answered.
#[track_caller]
fn answer(outcome: &Outcome) -> serde_json::Value {
    assert_eq!(outcome.status, Status::Ok, "{:?}", outcome.error);
    json!(outcome.value)
}

#[track_caller]
fn refusal(outcome: &Outcome) -> String {
    failure(outcome, Status::Blocked, "PermissionError")
}

#[track_caller]
fn fault(outcome: &Outcome) -> String {
    failure(outcome, Status::Error, "ToolError")
}

fn effects(outcome: &Outcome) -> Vec<EffectStatus> {
    outcome.effects.iter().map(|effect| effect.status).collect()
}

#[test]
fn any_status_is_an_answer() {
    let server = Server::answering(|_| reply(404, "X-Tag: a\r\nx-tag: b\r\n", "nö"));
    let outcome = get(&reaching(&[&server.url]), &server.at("/a b?q=1#part"));
    let headers = json!({ "x-tag": "a, b", "content-length": "3" });
    assert_eq!(
        answer(&outcome),
        json!({ "status": 404, "url": server.at("/a%20b?q=1"), "headers": headers, "body": "nö" })
    );
    let sent = server.take().remove(0);
    assert_eq!((sent.line.as_str(), sent.header("idempotency-key")), ("GET /a%20b?q=1", None));
    assert!(outcome.effects.is_empty() && sent.header("user-agent").unwrap().starts_with("fuelbox/"));
}

#[test]
fn it_takes_both_the_command_and_the_target() {
    let (server, other) = (Server::usual(), Server::usual());
    let only_the_host = Sandbox::new(Policy::default().allow_host(&server.url).unwrap()).unwrap();
    failure(&get(&only_the_host, &server.url), Status::Blocked, "command");
    let only_get = Sandbox::new(only_the_host.policy().clone().allow_command("http_get")).unwrap();
    failure(&send(&only_get, "POST", &server.url), Status::Blocked, "command");
    let expected = format!("host '{0}' not on the allowlist; add \"{0}\" to http.targets in the policy", server.url);
    for targets in [&[][..], &[other.url.as_str()], &[&format!("127.0.0.1:{}", server.port)]] {
        assert_eq!(refusal(&get(&reaching(targets), &server.at("/x?private=1"))), expected);
    }
    assert_eq!(server.connections(), 0);
}

#[test]
fn a_target_can_be_narrowed_to_methods_and_a_path() {
    let server = Server::usual();
    let settings = format!("http.targets = [{{ url = '{}', methods = ['GET'] }}]", server.at("/v1"));
    let sandbox = Sandbox::new(policy_for(&settings, &[])).unwrap();
    let expected = format!("PUT {0}/v1/a is not allowed; the policy allows {0}/v1 (GET)", server.url);
    assert_eq!(refusal(&send(&sandbox, "PUT", &server.at("/v1/a"))), expected);
    for path in ["/", "/v10", "/v1/../admin", "/v1/..%2Fadmin"] {
        refusal(&get(&sandbox, &server.at(path)));
    }
    assert_eq!(server.connections(), 0);
    assert_eq!(answer(&get(&sandbox, &server.at("/v1/x/../group%2Fname")))["body"], "GET /v1/group%2Fname");
}

#[test]
fn a_name_reaches_loopback_only_if_the_address_is_allowed_too() {
    let server = Server::usual();
    let named = format!("http://localhost:{}", server.port);
    assert!(refusal(&get(&reaching(&[&named]), &named)).starts_with("'localhost' resolves to a loopback address"));
    assert_eq!(server.connections(), 0);
    answer(&get(&reaching(&[&named, &server.url]), &named));
    assert_eq!(server.take()[0].header("host"), named.strip_prefix("http://"));
}

#[test]
fn a_request_with_effects_carries_its_idempotency_key() {
    let server = Server::usual();
    let sandbox = reaching(&[&server.url]);
    let outcome = sandbox.call(request(&json!({ "method": "post", "url": server.url }))).unwrap();
    let sent = server.take().remove(0);
    assert_eq!(effects(&outcome), [EffectStatus::Completed]);
    assert_eq!(sent.header("idempotency-key"), Some(outcome.effects[0].idempotency_key.as_str()));
    assert_eq!((sent.line.as_str(), sent.header("content-length")), ("POST /", Some("0")));

    let own = json!({ "method": "PUT", "url": server.url, "headers": { "Idempotency-Key": "order-7" } });
    answer(&sandbox.call(request(&own)).unwrap());
    assert_eq!(server.take()[0].header("idempotency-key"), Some("order-7"));
}

#[test]
fn a_retry_under_a_key_sends_nothing_and_checks_the_policy_again() {
    let (server, state) = (Server::usual(), tempfile::tempdir().unwrap());
    let attempt = |targets: &[&str]| {
        let sandbox = Sandbox::new(policy_for(&format!("state = '{}'", state.path().display()), targets)).unwrap();
        sandbox.call(request(&json!({ "method": "POST", "url": server.at("/orders") })).key("k")).unwrap()
    };
    assert_eq!(answer(&attempt(&[&server.url])), answer(&attempt(&[&server.url])));
    assert_eq!(attempt(&[&server.at("/other")]).status, Status::Blocked);
    assert_eq!(server.lines(), ["POST /orders"]);
}

#[test]
fn arguments_that_do_not_fit_are_named() {
    let server = Server::usual();
    let sandbox = reaching(&[&server.url]);
    let many = serde_json::Map::from_iter((0..101).map(|index| (format!("h{index}"), json!(""))));
    for (change, message) in [
        (json!({ "url": null }), "missing required argument 'url'"),
        (json!({ "url": "/orders" }), "must start with https:// or http://"),
        (json!({ "method": 5 }), "argument 'method' must be a str"),
        (json!({ "method": "" }), "argument 'method' must be one such as"),
        (json!({ "data": "x" }), "unexpected keyword argument 'data'; it takes method, url, headers, body, json"),
        (json!({ "body": {} }), "pass other data as 'json'"),
        (json!({ "body": "", "json": 1 }), "not both"),
        (json!({ "json": [{ "$python": "bytes", "value": "00" }] }), "may hold only dicts"),
        (json!({ "method": "GET", "body": "x" }), "cannot send a body with GET"),
        (json!({ "headers": { "a": 1 } }), "must be a dict of str to str"),
        (json!({ "headers": { "a": "1\r\nHost: b" } }), "invalid value for the header \"a\""),
        (json!({ "headers": { "a: 1\nb": "2" } }), "invalid name"),
        (json!({ "headers": many }), "at most 100 headers"),
    ] {
        let mut arguments = json!({ "method": "POST", "url": server.url });
        arguments.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let error = sandbox.call(request(&arguments)).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(message), "{error}");
    }
    assert_eq!(server.connections(), 0);
}

/// Runs again in a process of its own, since the threads of other tests could hold locks during the fork.
#[cfg(unix)]
#[test]
fn requests_work_on_both_sides_of_a_fork() {
    if std::env::var_os("FUELBOX_TEST_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.args(["--exact", "http::requests_work_on_both_sides_of_a_fork"]).env("FUELBOX_TEST_ALONE", "1");
        let printed = String::from_utf8(alone.output().unwrap().stdout).unwrap();
        return assert!(printed.contains("ok. 1 passed"), "{printed}");
    }
    let server = Server::usual();
    let sandbox = reaching(&[&server.url]);
    answer(&get(&sandbox, &server.at("/before")));
    let mut status = -1;
    // SAFETY: the child only makes a request and exits, and `status` outlives the wait.
    unsafe {
        match libc::fork() {
            0 => libc::_exit(i32::from(!get(&sandbox, &server.at("/child")).is_ok())),
            child => libc::waitpid(child, &raw mut status, 0),
        }
    };
    answer(&get(&sandbox, &server.at("/after")));
    assert_eq!((status, server.lines().join(", ")), (0, "GET /before, GET /child, GET /after".into()));
}

#[test]
fn a_folded_header_is_read() {
    let server = Server::answering(|_| reply(200, "x-long: one,\r\n two\r\n", ""));
    assert_eq!(answer(&get(&reaching(&[&server.url]), &server.url))["headers"]["x-long"], "one, two");
}

#[test]
fn a_body_that_was_compressed_unasked_is_unpacked_within_the_limit() {
    use std::io::Read;

    use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

    let server = Server::answering(|request| {
        let (level, zeros, mut body) = (flate2::Compression::fast(), vec![0; 5 << 20], Vec::new());
        let (coding, mut reader): (_, Box<dyn Read>) = match request.line.as_str() {
            "GET /gzip" => ("gzip", Box::new(GzEncoder::new(&b"text"[..], level))),
            "GET /zlib" => ("deflate", Box::new(ZlibEncoder::new(&b"text"[..], level))),
            "GET /raw" => ("deflate", Box::new(DeflateEncoder::new(&b"text"[..], level))),
            "GET /huge" => ("gzip", Box::new(GzEncoder::new(&zeros[..], level))),
            _ => ("gzip", Box::new(GzEncoder::new(&b"text"[..], level).take(14))),
        };
        reader.read_to_end(&mut body).unwrap();
        reply(200, &format!("content-encoding: {coding}\r\n"), body)
    });
    let sandbox = reaching(&[&server.url]);
    for path in ["/gzip", "/zlib", "/raw"] {
        let answer = answer(&get(&sandbox, &server.at(path)));
        assert_eq!((&answer["body"], &answer["headers"]), (&json!("text"), &json!({"content-length": "4"})));
    }
    failure(&get(&sandbox, &server.at("/huge")), Status::Limit, "tools.http_get.result_size");
    assert!(fault(&get(&sandbox, &server.at("/cut"))).ends_with("its compressed body is damaged"));
}
