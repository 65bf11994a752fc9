use std::sync::{Arc, Mutex};

use fuelbox::{Approver, AuditRecord};

use super::*;

/// A sandbox, and the event and the target or rule of each of its redirects and refusals.
fn audited(policy: Policy) -> (Sandbox, impl Fn() -> Vec<String>) {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&lines);
    let sink = move |record: &AuditRecord| {
        let fields: serde_json::Value = serde_json::from_str(record.json()).unwrap();
        let field = [("redirect", "target"), ("refusal", "rule")].into_iter().find(|pair| pair.0 == record.event());
        kept.lock().unwrap().extend(field.map(|(event, field)| format!("{event} {}", fields[field].as_str().unwrap())));
        Ok(())
    };
    (Sandbox::builder(policy).audit(sink).build().unwrap(), move || std::mem::take(&mut *lines.lock().unwrap()))
}

#[test]
fn each_redirect_is_checked_and_logged() {
    let (first, second) = (Server::usual(), Server::usual());
    let (sandbox, log) = audited(policy_for("", &[&first.url, &second.at("/open")]));
    let followed = answer(&get(&sandbox, &first.at(&format!("/301?/307?{}", second.at("/open/a?signature=1")))));
    assert_eq!((&followed["status"], &followed["url"]), (&json!(200), &json!(second.at("/open/a?signature=1"))));
    assert_eq!(log(), [first.at("/307"), second.at("/open/a")].map(|url| format!("redirect GET {url}")));

    let stranger = Server::usual();
    for (location, rule) in [
        (stranger.at("/"), "http:target"),
        (stranger.url.replace("http:", ""), "http:target"),
        (second.at("/open").replace("://", "://user:word@"), "http:target"),
        (second.at("/open").replace("http:", "ftp:"), "http:target"),
        (second.at("/closed"), "http:path"),
        (second.at("/open/..%2Fclosed"), "http:path"),
    ] {
        assert!(refusal(&get(&sandbox, &first.at(&format!("/302?{location}")))).starts_with("after a redirect, "));
        assert_eq!(log(), [format!("refusal {rule}")]);
    }
    assert_eq!((stranger.connections(), second.connections()), (0, 1));
}

#[test]
fn a_redirect_to_a_name_has_its_address_checked() {
    let (first, second) = (Server::usual(), Server::usual());
    let named = format!("http://localhost:{}", second.port);
    let outcome = get(&reaching(&[&first.url, &named]), &first.at(&format!("/302?{named}")));
    assert!(refusal(&outcome).contains("resolves to a loopback address") && second.connections() == 0);
}

#[test]
fn a_redirect_that_cannot_be_logged_is_not_followed() {
    let server = Server::usual();
    let sink =
        |record: &AuditRecord| if record.event() == "redirect" { Err(std::io::Error::other("full")) } else { Ok(()) };
    let sandbox = Sandbox::builder(policy_for("", &[&server.url])).audit(sink).build().unwrap();
    assert!(fault(&get(&sandbox, &server.at("/302?/next"))).contains("audit log"));
    assert_eq!(server.lines(), ["GET /302?/next"]);
}

#[test]
fn a_loop_ends() {
    let server = Server::answering(|_| reply(302, "location: /again\r\n", ""));
    assert_eq!(fault(&get(&reaching(&[&server.url]), &server.url)), "gave up after 10 redirects");
    assert_eq!(server.connections(), 11);
}

#[test]
fn the_headers_of_code_stay_with_their_server() {
    let (first, second) = (Server::usual(), Server::usual());
    let headers = json!({ "Authorization": "own", "X-Session": "own", "Accept": "text/csv" });
    let arguments =
        json!({ "method": "GET", "url": first.at(&format!("/302?/302?{}", second.url)), "headers": headers });
    answer(&reaching(&[&first.url, &second.url]).call(request(&arguments)).unwrap());
    let (same, other) = (first.take().remove(1), second.take().remove(0));
    let names = ["authorization", "x-session", "accept", "referer"];
    assert_eq!(names.map(|name| same.header(name)), [Some("own"), Some("own"), Some("text/csv"), None]);
    assert_eq!(names.map(|name| other.header(name)), [None, None, Some("text/csv"), None]);
}

#[test]
fn a_request_with_effects_is_repeated_only_where_its_own_server_asks() {
    let (server, other) = (Server::usual(), Server::usual());
    let sandbox = reaching(&[&server.url, &other.url]);
    for (method, status, then) in [
        ("POST", 307, Some("POST /next order")),
        ("PUT", 308, Some("PUT /next order")),
        ("POST", 302, Some("GET /next ")),
        ("DELETE", 303, Some("GET /next ")),
        ("POST", 301, None),
        ("DELETE", 302, None),
    ] {
        let outcome = send(&sandbox, method, &server.at(&format!("/{status}?/next")));
        assert_eq!(answer(&outcome)["status"], if then.is_some() { 200 } else { status });
        let next = server.take().get(1).map(|next| format!("{} {}", next.line, String::from_utf8_lossy(&next.body)));
        assert_eq!(next.as_deref(), then, "{method} {status}");
    }
    assert_eq!(answer(&send(&sandbox, "POST", &server.at(&format!("/307?{}", other.url))))["status"], 307);
    assert_eq!(other.connections(), 0);
}

#[test]
fn a_redirect_takes_no_method_where_it_is_not_allowed_and_hides_no_effect() {
    let server = Server::usual();
    let target = |path, method| format!("{{ url = '{}', methods = ['{method}'] }}", server.at(path));
    let targets = [target("/307", "POST"), target("/303", "POST"), target("/read", "GET")].join(", ");
    let (sandbox, log) = audited(policy_for(&format!("http.targets = [{targets}]"), &[]));
    refusal(&send(&sandbox, "POST", &server.at("/307?/read")));
    assert_eq!(log(), ["refusal http:method"]);

    let outcome = send(&sandbox, "POST", &server.at("/303?/receipt"));
    assert_eq!((&answer(&outcome)["status"], effects(&outcome)), (&json!(303), vec![EffectStatus::Completed]));
    assert_eq!(log(), ["refusal http:path"]);
    assert_eq!(server.lines(), ["POST /307?/read", "POST /303?/receipt"]);
}

#[test]
fn an_approved_request_is_the_only_one_sent() {
    let server = Server::usual();
    let policy = policy_for("approval = { http_get = 'ask', http_request = 'ask' }", &[&server.url]);
    let approver = Approver::new(|question| question.to_string().contains("/307"));
    let sandbox = Sandbox::builder(policy).approver(approver).build().unwrap();
    for outcome in [get(&sandbox, &server.at("/307?/next")), send(&sandbox, "POST", &server.at("/307?/next"))] {
        assert_eq!(answer(&outcome)["headers"]["location"], "/next");
    }
    refusal(&get(&sandbox, &server.at("/next")));
    assert_eq!(server.lines(), ["GET /307?/next", "POST /307?/next"]);
}
