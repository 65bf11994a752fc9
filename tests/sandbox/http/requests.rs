//! `import requests`. On the CPython runtime, these same tests run on the real package.

use std::thread;
use std::time::Duration;

use fuelbox::Request;

use super::*;

#[track_caller]
fn run(server: &Server, code: &str) -> String {
    let request = Request::new(format!("import requests\n{code}")).input("url", server.url.as_str());
    repr(Sandbox::new(switched(policy_for("", &[&server.url]))).unwrap().run(request))
}

#[test]
fn queries_bodies_and_headers_are_sent() {
    let server = Server::usual();
    let code = "requests.get(url + '/a?x=1', params={'q': 'é b', 'n': [1, 2], 'no': None}, timeout=60)\n\
        requests.post(url, data={'a': 1, 'b': 'c&d'}, auth=('ada', 'pw'), cookies={'k': 'v'})\n\
        requests.put(url, json={'a': [1, None]}, headers={'X-Tag': 't'}, timeout=(30, 30))\n\
        requests.patch(url, data=b'raw').request.method";
    assert_eq!(run(&server, code), "'PATCH'");
    let [get, post, put, patch] = server.take().try_into().unwrap();
    assert_eq!(get.line, "GET /a?x=1&q=%C3%A9+b&n=1&n=2");
    assert_eq!(
        (&post.body[..], post.header("content-type")),
        (&b"a=1&b=c%26d"[..], Some("application/x-www-form-urlencoded"))
    );
    assert_eq!([post.header("authorization"), post.header("cookie")], [Some("Basic YWRhOnB3"), Some("k=v")]);
    assert_eq!((&put.body[..], put.header("x-tag")), (&br#"{"a": [1, null]}"#[..], Some("t")));
    assert_eq!((&patch.body[..], patch.header("content-type")), (&b"raw"[..], None));
}

#[test]
fn files_are_sent_as_a_form() {
    let server = Server::usual();
    run(&server, "requests.post(url, data={'a': 1}, files={'f': ('n.csv', b'x,y', 'text/csv')})");
    let sent = server.take().remove(0);
    let boundary = sent.header("content-type").unwrap().strip_prefix("multipart/form-data; boundary=").unwrap();
    let expected = "--B\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--B\r\nContent-Disposition: form-data; \
        name=\"f\"; filename=\"n.csv\"\r\nContent-Type: text/csv\r\n\r\nx,y\r\n--B--\r\n";
    assert_eq!(String::from_utf8_lossy(&sent.body).replace(boundary, "B"), expected);
}

#[test]
fn a_response_has_its_usual_parts_and_errors() {
    let headers = "Content-Type: application/json\r\nLink: </2>; rel=\"next\", </9>; rel=last\r\n";
    let server = Server::answering(move |request| match request.line.as_str() {
        "GET /" => reply(200, headers, "{\"a\":\n\"é\"}"),
        _ => reply(404, "", "gone"),
    });
    let code = "r = requests.get(url)\n\
        r, r.ok, r.json(), r.headers['CONTENT-TYPE'], r.links['next']['url'], len(list(r.iter_lines())), \
        b''.join(r.iter_content(3)) == r.content, r.status_code == requests.codes.ok";
    assert_eq!(run(&server, code), "(<Response [200]>, True, {'a': 'é'}, 'application/json', '/2', 2, True, True)");
    let code = "import json\nr, seen = requests.get(url + '/x'), []\n\
        try: r.raise_for_status()\n\
        except requests.HTTPError as error: seen += [str(error).replace(url, ''), error.response.text, bool(r)]\n\
        try: r.json()\n\
        except json.JSONDecodeError as error: seen += [isinstance(error, requests.RequestException), error.pos]\n\
        try: requests.get('example')\n\
        except requests.exceptions.MissingSchema: seen += ['no scheme']\nseen";
    assert_eq!(run(&server, code), "['404 Client Error: Not Found for url: /x', 'gone', False, True, 0, 'no scheme']");
}

#[test]
fn a_session_keeps_its_settings_and_cookies() {
    let server = Server::answering(|_| reply(200, "Set-Cookie: id=7; Path=/app\r\n", ""));
    let code = "with requests.Session() as session:\n    session.headers.update({'X-Tag': 't'})\n    \
        session.params = {'v': 2}\n    for path in ['/app', '/app/a', '/apple']: session.get(url + path)\n\
        session.cookies.get_dict()";
    assert_eq!(run(&server, code), "{'id': '7'}");
    let sent = server.take();
    assert_eq!(Vec::from_iter(sent.iter().map(|it| it.header("cookie"))), [None, Some("id=7"), None]);
    assert!(sent.iter().all(|it| it.header("x-tag") == Some("t") && it.line.ends_with("?v=2")));
}

#[test]
fn a_redirect_is_followed_unless_code_says_otherwise() {
    let server = Server::usual();
    let code = "[requests.get(url + '/302?/a', allow_redirects=it).status_code for it in (True, False)], \
        http_get(url + '/302?/a', follow_redirects=False).status";
    assert_eq!(run(&server, code), "([200, 302], 302)");
}

#[test]
fn a_failure_is_one_of_its_exceptions_and_a_refusal_is_not() {
    let (server, other) = (Server::answering(|_| b"nonsense".into()), Server::usual());
    assert_eq!(run(&server, "try: requests.get(url)\nexcept requests.ConnectionError: return 1"), "1");
    let code = format!("import requests\ntry: requests.get('{}')\nexcept requests.RequestException: pass", other.url);
    refusal(&reaching(&[&server.url]).run(code).unwrap());
    let slow = Server::answering(|_| {
        thread::sleep(Duration::from_secs(15));
        Vec::new()
    });
    assert_eq!(run(&slow, "try: requests.get(url, timeout=0.05)\nexcept requests.Timeout: return 2"), "2");
}
