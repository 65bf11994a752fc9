from urllib.parse import *


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for url in (
    "HTTPS://u:p@Example.COM:8080/a/b;x?q=1#top",
    "//host",
    "example.com/a",
    "mailto:a@b.c",
    "http://[::1]:80/",
    b"http://h/p?q",
    "file:///tmp/x",
    "http://[::1",
    "http://[x]/",
    "http://h:port",
    " http://h:99999",
    "",
):
    attempt(
        lambda: (parts := urlparse(url), parts.geturl(), parts.hostname, parts.username, parts.password, parts.port),
        lambda: urlsplit(url),
    )
print(
    [
        urljoin("http://a/b/c/d;p?q", each)
        for each in ("g", "./g/", "/g", "//g", "?y", "#s", "", "..", "../../../g", "g;x?y", "a//b", "ftp://z")
    ]
)
print(
    urlparse("http://h/p?x=1")._replace(query="", scheme="https").geturl(),
    urldefrag("http://h/p#f"),
    urlunsplit(("http", "h", "p", "", "")),
)
print(
    quote("a b/ü~?"),
    quote_plus("a b/+"),
    quote(b"\xff", safe=""),
    unquote("%C3%BC%zz é%FF%"),
    unquote_plus("a+b%2B"),
    unquote_to_bytes("%00x"),
)
print(
    urlencode({"q": "a b", "n": [1, 2]}),
    urlencode([("n", (1, "é")), ("x", None)], doseq=True),
    urlencode({"q": "a b"}, quote_via=quote),
)
print(parse_qs("a=1&a=2&b=&c&d=%C3%A9+x"), parse_qsl("b=&c&&e=1=2", keep_blank_values=True), parse_qsl(b"a=%FF"))
attempt(
    lambda: parse_qs("a", strict_parsing=True), lambda: urlencode("a=1"), lambda: quote(5), lambda: urljoin("a", b"b")
)
