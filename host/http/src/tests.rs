//! The rules as pure functions. Only the last tests send anything, and that to a listener of their own.

use std::env::VarError;
use std::io::{BufRead, BufReader, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread;

use fuelbox_core::policy::{Permissions, ToolLimits};
use fuelbox_core::{Error, Value, Wording, waiting};
use fuelbox_tools::{CallError, Secrets};
use serde_json::json;
use url::Url;

use crate::address;
use crate::exchange::Exchange;
use crate::request::Request;
use crate::rules::{Hop, LookUp, Rules};

/// `policy` is the text of a policy file's `[http]`.
fn open(policy: &str, environment: impl Fn(&str) -> Result<String, VarError>, look_up: LookUp) -> Result<Rules, Error> {
    let (policy, permissions) = (toml::from_str(policy).unwrap(), Permissions::new(&[], &Default::default()));
    Rules::new(&policy, &permissions, &Wording::default(), &mut Secrets::default(), environment, look_up)
}

fn rules_with(policy: &str, look_up: LookUp) -> Rules {
    open(policy, |name| Ok(format!("secret-of-{name}\n")), look_up).unwrap()
}

fn rules(policy: &str) -> Rules {
    rules_with(policy, Box::new(|name| panic!("{name} was looked up")))
}

fn prepare(rules: &Rules, arguments: &serde_json::Value) -> Result<Hop, CallError> {
    rules.admit(Request::parse("http_request", &Value::from_json(&arguments.to_string()).unwrap())?)
}

/// The request as it would be sent, or else the rule that refuses it.
fn verdict(rules: &Rules, method: &str, url: &str) -> String {
    match prepare(rules, &json!({ "method": method, "url": url })) {
        Ok(hop) => hop.request.to_string(),
        Err(CallError::Denied(denial)) => denial.rule.to_string(),
        Err(_) => "invalid".into(),
    }
}

#[test]
fn a_url_is_checked_as_it_will_be_sent() {
    let rules = rules("targets = ['api.example/v1', 'bücher.example', 'http://192.0.2.1:81', '[2001:db8::1]']");
    for (url, expected) in [
        ("HTTPS://API.example:443/v1/a b?q=é#part", "GET https://api.example/v1/a%20b?q=%C3%A9"),
        ("https://api.example/v2/../v1/./a?next=../..", "GET https://api.example/v1/a?next=../.."),
        ("https://ａｐｉ。example/v1", "GET https://api.example/v1"),
        ("https://BÜCHER.example", "GET https://xn--bcher-kva.example/"),
        ("http://0xc0.0.513:81/", "GET http://192.0.2.1:81/"),
        ("https://[2001:DB8:0::1]/", "GET https://[2001:db8::1]/"),
        ("https://api.example/v1/../admin", "http:path"),
        ("https://api.example/v1/%2e%2E/admin", "http:path"),
        ("https://api.example/v1/..%2fadmin", "http:path"),
        ("https://api.example/v1x", "http:path"),
        ("https://api.example/?/v1", "http:path"),
        ("http://api.example/v1", "http:target"),
        ("http://api.example:443/v1", "http:target"),
        ("https://api.example:8443/v1", "http:target"),
        ("https://api.example./v1", "http:target"),
        ("https://аpi.example/v1", "http:target"),
        ("https://a.api.example/v1", "http:target"),
        ("https://api.example.other.example/v1", "http:target"),
        ("https://api.example@other.example/v1", "http:target"),
        ("https://other.example#@api.example/v1", "http:target"),
        ("https://user:word@api.example/v1", "http:target"),
        ("http://192.0.2.01:82/", "http:target"),
        ("http://[::ffff:192.0.2.1]:81/", "http:target"),
        ("file:///v1", "http:target"),
        ("blob:https://api.example/v1", "http:target"),
        ("wss://api.example/v1", "http:target"),
        ("https://api.example\\@other.example/v1", "invalid"),
        ("https://api.example/v1/.\t./admin", "invalid"),
        ("https://api.example/v1\r\nHost: other.example", "invalid"),
        ("api.example/v1", "invalid"),
    ] {
        assert_eq!(verdict(&rules, "GET", url), expected, "{url}");
    }
    assert_eq!(verdict(&rules, "GET", &format!("https://api.example/v1/{}", "é".repeat(10_000))), "invalid");
}

#[test]
fn no_mixture_of_dots_and_separators_leaves_a_prefix() {
    let (rules, mut random) = (rules("targets = ['api.example/a/b']"), fastrand::Rng::with_seed(3));
    let pieces = ["/", "/", ".", "..", "%2e", "%2E%2e", "%2f", "%5c", "%252e", "%252f", ";", "b", "x"];
    let mut allowed = 0;
    for _ in 0..3000 {
        let rest = String::from_iter((0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]));
        let verdict = verdict(&rules, "GET", &format!("https://api.example/a/b/{rest}"));
        let Some(sent) = verdict.strip_prefix("GET ") else { continue };
        // As the most careless of servers would read it.
        let decoded = sent.replace("%25", "%").replace("%2f", "/").replace("%5c", "/").replace(';', "/");
        let read = Url::parse(&decoded).unwrap();
        assert!(format!("{}/", read.path()).starts_with("/a/b/"), "{sent}");
        allowed += 1;
    }
    assert!(allowed > 1000, "{allowed}");
}

#[test]
fn a_method_must_be_allowed_for_the_path() {
    let rules = rules("targets = [{ url = 'a.example', methods = ['get'] }, 'a.example/drafts']");
    assert_eq!(verdict(&rules, "post", "https://a.example/drafts/1"), "POST https://a.example/drafts/1");
    for (method, path) in [("POST", ""), ("HEAD", ""), ("TRACE", "drafts"), ("connect", "drafts")] {
        assert_eq!(verdict(&rules, method, &format!("https://a.example/{path}")), "http:method");
    }
    assert_eq!(verdict(&rules, "GET / HTTP/1.1\r\n", "https://a.example/drafts"), "invalid");
}

#[test]
fn a_request_gets_the_credential_of_the_closest_target_that_allows_it() {
    let rules = rules(
        r#"targets = [
        "a.example",
        { url = "a.example/v1/billing", credential = { variable = "BILLING", header = "X-Key" } },
        { url = "a.example/v1", methods = ["GET"], credential.variable = "READ" },
        { url = "a.example/v1", methods = ["PUT"], credential = { variable = "WRITE", prefix = "token " } },
        { url = "b.example", credential = { variable = "B", user = "ann" } },
    ]"#,
    );
    let sent = |method, url| {
        let prepared = prepare(&rules, &json!({ "method": method, "url": url })).unwrap();
        rules.credential(&prepared.grant).map(|(name, value)| format!("{name}: {}", value.to_str().unwrap()))
    };
    assert_eq!(sent("GET", "https://a.example/v1/x").unwrap(), "authorization: Bearer secret-of-READ");
    assert_eq!(sent("PUT", "https://a.example/v1/x").unwrap(), "authorization: token secret-of-WRITE");
    assert_eq!(sent("GET", "https://a.example/v1/billing").unwrap(), "x-key: secret-of-BILLING");
    assert_eq!(sent("GET", "https://b.example").unwrap(), "authorization: Basic YW5uOnNlY3JldC1vZi1C");
    assert_eq!(sent("POST", "https://a.example/v1/x"), None);
    assert_eq!(sent("GET", "https://a.example/v2"), None);
    assert_eq!(sent("GET", "https://a.example/v1/..%2Fv2"), None);
}

#[test]
fn code_cannot_set_the_headers_that_would_undo_a_check() {
    let rules =
        rules("targets = ['a.example', { url = 'b.example', credential = { variable = 'B', header = 'X-Key' } }]");
    let is_refused = |url, name: &str| {
        let prepared = prepare(&rules, &json!({ "method": "GET", "url": url, "headers": { name: "1" } }));
        prepared.is_err_and(
            |failure| matches!(failure, CallError::Denied(denial) if denial.rule.to_string() == "http:header"),
        )
    };
    let reserved = "Host Content-Length transfer-encoding Upgrade TE Accept-Encoding Proxy-Authorization \
        X-HTTP-Method-Override X_HTTP_Method_Override X-Original-URL X-Forwarded-Host Forwarded";
    for name in reserved.split_whitespace() {
        assert!(is_refused("https://a.example", name), "{name}");
    }
    for name in ["x-key", "X_Key", "Range"] {
        assert!(is_refused("https://b.example", name) && !is_refused("https://a.example", name), "{name}");
    }
}

#[test]
fn an_address_counts_as_allowed_only_for_requests_that_could_name_it() {
    let rules = rules("targets = ['a.example', 'a.example:8443', { url = '10.0.0.1/open', methods = ['GET'] }]");
    let reaches = |method, url| {
        let grant = prepare(&rules, &json!({ "method": method, "url": url })).unwrap().grant;
        address::filter(&[Ipv4Addr::new(10, 0, 0, 1).into()], &grant.private_addresses).is_ok()
    };
    assert!(reaches("GET", "https://a.example/open/x"));
    assert!(!reaches("PUT", "https://a.example/open/x") && !reaches("GET", "https://a.example/admin"));
    assert!(!reaches("GET", "https://a.example:8443/open/x"));
}

#[test]
fn a_credential_that_cannot_be_used_is_named_and_not_shown() {
    let policy = "targets = [{ url = 'a.example', credential.variable = 'KEY' }]";
    for (found, cause) in [
        (Err(VarError::NotPresent), "is not set"),
        (Ok(" \n".to_owned()), "is empty"),
        (Ok("hunter2\r\nHost: b".to_owned()), "holds something other than printable ASCII"),
    ] {
        let opened = open(policy, |_| found.clone(), Box::new(|_| Ok(Vec::new())));
        assert_eq!(
            opened.err().unwrap().to_string(),
            format!("the environment variable KEY, an HTTP credential, {cause}")
        );
    }
}

/// Asks for a name that resolves to a listener, which redirects to itself once. Also gives the number of look-ups.
fn fetch_by_name(private_addresses: &str, found: fn(u32) -> Vec<IpAddr>) -> (Result<Value, CallError>, u32) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://service.example:{}/", listener.local_addr().unwrap().port());
    thread::spawn(move || {
        for (stream, status) in listener.incoming().zip(["302 Found", "200 OK"]) {
            let mut stream = stream.unwrap();
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(stream, "HTTP/1.1 {status}\r\nlocation: /next\r\ncontent-length: 2\r\n\r\nok").unwrap();
        }
    });
    let look_ups = Arc::new(AtomicU32::new(0));
    let count = Arc::clone(&look_ups);
    let policy = format!("targets = [{{ url = '{url}', private_addresses = [{private_addresses}] }}]");
    let rules = rules_with(&policy, Box::new(move |_| Ok(found(count.fetch_add(1, SeqCst)))));
    let prepared = prepare(&rules, &json!({ "method": "GET", "url": url })).unwrap();
    let exchange =
        Exchange { rules: Arc::new(rules), command: "http_request", limits: ToolLimits::default(), log: None };
    let task = waiting::spawn(exchange.run(prepared, true)).unwrap();
    (pollster::block_on(task).unwrap(), look_ups.load(SeqCst))
}

#[test]
fn a_name_is_looked_up_once_for_each_request_and_that_address_is_used() {
    let (result, look_ups) = fetch_by_name("'127.0.0.1'", |_| vec![Ipv4Addr::LOCALHOST.into()]);
    assert_eq!((result.unwrap().get("body"), look_ups), (Some(&"ok".into()), 2));
}

#[test]
fn a_name_that_resolves_to_loopback_is_refused_without_showing_the_address() {
    let (result, _) = fetch_by_name("", |_| vec![Ipv4Addr::LOCALHOST.to_ipv6_mapped().into()]);
    let Err(CallError::Denied(denial)) = result else { panic!("{result:?}") };
    let (rule, reason) = (denial.rule.to_string(), denial.message(&Wording::default()));
    assert!(rule == "http:address" && reason.contains("a loopback address") && !reason.contains("127"), "{reason}");
}

#[test]
fn a_name_that_stops_resolving_is_not_reached_from_memory() {
    let (result, _) =
        fetch_by_name("'127.0.0.1'", |earlier| Vec::from_iter((earlier == 0).then_some(Ipv4Addr::LOCALHOST.into())));
    assert_eq!(result.unwrap_err().to_string(), "after a redirect, cannot find the host 'service.example'");
}
