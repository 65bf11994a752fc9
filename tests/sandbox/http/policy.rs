//! Nothing here makes a request.

use super::*;

#[test]
fn a_target_that_could_be_misread_is_an_error() {
    for (target, message) in [
        ("''", "is not valid"),
        ("'/v1'", "is not valid"),
        ("'a.example,b.example'", "is not valid"),
        ("'a.example:99999'", "invalid port number"),
        ("'a.example/search?q=1'", "is not valid"),
        ("'a.example/v1/../'", "is not valid"),
        ("'*.example'", "has a wildcard"),
        ("'.example'", "starts with a dot"),
        ("'ftp://a.example'", "must be http or https"),
        ("'ann:hunter2@a.example'", "'a.example' has a user or a password"),
        ("'010.0.0.1'", "would mean 8.0.0.1"),
        ("'8080'", "would mean 0.0.31.144"),
        ("5", "a URL, or a table with a `url`"),
        ("{ url = 'a.example', method = ['GET'] }", "did you mean `methods`?"),
        ("{ url = 'a.example', methods = [] }", "has no methods"),
        ("{ url = 'a.example', methods = ['GET, POST'] }", "cannot allow the method 'GET, POST'"),
        ("{ url = 'a.example', methods = ['TRACE'] }", "cannot allow the method 'TRACE'"),
        ("{ url = 'a.example', private_addresses = ['10.*'] }", "no address or range"),
        ("{ url = 'a.example', credential.variable = 'hunter2!' }", "the name of an environment variable"),
        ("{ url = 'a.example', credential = { variable = 'K', header = 'Host' } }", "cannot carry a credential"),
        ("{ url = 'a.example', credential = { variable = 'K', user = 'u', prefix = '' } }", "has both"),
        (
            "{ url = 'a.example', credential.variable = 'A' }, { url = 'a.example/', credential.variable = 'B' }",
            "two credentials",
        ),
    ] {
        let error = Policy::from_toml(&format!("http.targets = [{target}]")).unwrap_err().to_string();
        assert!(error.contains(message) && !error.contains("hunter2"), "{target}: {error}");
    }
}

#[test]
fn a_policy_survives_being_written_out() {
    let settings =
        "http.targets = [{ url = 'a.example', methods = ['GET'], credential = { variable = 'K', user = 'u' } }]";
    let policy = policy_for(settings, &["b.example", "b.example"]);
    assert_eq!(policy.http.targets.len(), 2);
    assert_eq!(Policy::from_toml(&toml::to_string(&policy).unwrap()).unwrap(), policy);
    assert_eq!(serde_json::from_value::<Policy>(json!(policy)).unwrap(), policy);
}

#[test]
fn doubtful_settings_are_warned_of() {
    let warnings = |policy: Policy| policy.exposure().unwrap().warnings.join("\n");
    for (settings, warning) in [
        ("", "but no host is"),
        ("http.targets = ['a.example', 'a.example/v1']", "narrows nothing"),
        ("http.targets = ['http://localhost:8000']", "allow 127.0.0.1 as well"),
        ("http.targets = [{ url = 'a.example', private_addresses = ['0.0.0.0/0'] }]", "metadata service"),
        ("http.targets = [{ url = 'http://a.example/v1', credential.variable = 'K' }]", "unencrypted"),
        ("http.targets = [{ url = 'a.example', credential.variable = 'K' }]", "anything that its credential can"),
        ("http.targets = ['a.example']\napproval.http_get = 'ask'", "guards nothing"),
    ] {
        assert!(warnings(policy_for(settings, &[])).contains(warning), "{settings}");
    }
    assert!(warnings(Policy::default().allow_host("a.example").unwrap()).contains("neither http_get nor"));
    let (_folder, mounted) = workspace();
    assert!(warnings(mounted.allow_command("http_get").allow_host("a.example").unwrap()).contains("whatever it reads"));
    assert_eq!(warnings(policy_for("", &["a.example/v1", "a.example/v2"])), "");
}

#[test]
fn stubs_say_where_each_command_can_go() {
    let settings = "http.targets = [{ url = 'a.example/orders', methods = ['POST'] }, 'b.example']";
    let stubs = Sandbox::new(policy_for(settings, &[])).unwrap().tool_stubs();
    let (get, request) = stubs.split_once("def http_request(method: str, url: str").unwrap();
    assert!(get.contains("def http_get(url: str") && get.contains("https://b.example/") && !get.contains("a.example"));
    assert!(request.contains("https://a.example/orders (POST)"));
    assert_eq!(sandbox().tool_stubs(), "");
}
