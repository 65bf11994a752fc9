"""Bearer tokens. The server and the issuer both stay on loopback; the `.example` names are never looked up."""

import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from jwt.algorithms import get_default_algorithms
from mcp.client.streamable_http import streamable_http_client
from support import (
    NEWEST,
    OLD,
    WAIT_TIMEOUT,
    Conversation,
    Wire,
    initialize,
    message,
    structured,
    tool_call,
    wait_until,
)

ISSUER, AUDIENCE = "https://id.example", "https://box.example/tools/mcp"
METADATA = "/.well-known/oauth-protected-resource"
SETTINGS = ["--issuer", ISSUER, "--public-url", AUDIENCE]
YES = {"approve": {"action": "accept", "content": {"approve": True}}}


class Key:
    def __init__(self, id, algorithm="ES256", private=None):
        self.id, self.algorithm = id, algorithm
        self.private = private or ec.generate_private_key(ec.SECP256R1())
        public = self.private if algorithm == "HS256" else self.private.public_key()
        self.jwk = get_default_algorithms()[algorithm].to_jwk(public, as_dict=True) | {"kid": id}

    def token(self, headers=None, **changes):
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "one", "exp": int(time.time()) + 3600} | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        headers = {"kid": self.id} if headers is None else headers
        return jwt.api_jws.encode(json.dumps(claims).encode(), self.private, self.algorithm, headers)


KEY = Key("first")


@pytest.fixture
def jwks(tmp_path):
    """`jwks(*keys)` publishes them, and returns the file."""

    def jwks(*keys):
        (tmp_path / "next.json").write_text(json.dumps({"keys": [getattr(key, "jwk", key) for key in keys]}))
        return (tmp_path / "next.json").replace(tmp_path / "jwks.json")

    return jwks


@pytest.fixture
def guarded(listen, jwks):
    return lambda *flags, keys=(KEY,): listen(*SETTINGS, "--jwks", jwks(*keys), *flags)


@pytest.fixture
def issuer(tmp_path):
    """Serves the published keys, and keeps the headers of each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.headers)
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write((tmp_path / "jwks.json").read_bytes())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}/jwks"
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def status(server, token):
    return Wire(server.url, token).call("evaluate", {"expression": "1"}).status_code


@pytest.mark.anyio
@pytest.mark.parametrize("version", [OLD, NEWEST])
async def test_the_official_client_gets_in_and_its_token_goes_nowhere(guarded, client_of, tmp_path, version):
    server, token, expired = guarded("--audit", tmp_path / "audit.jsonl"), KEY.token(), KEY.token(exp=1)
    async with httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"}, timeout=WAIT_TIMEOUT, trust_env=False
    ) as http:
        async with client_of(streamable_http_client(server.url, http_client=http), version) as client:
            model = Conversation(client)
            await model.run("import os")
            assert await model.value("dict(os.environ)") == {}
    refusal = Wire(server.url, expired).post(initialize())
    server.terminate()
    traces = server.stderr.read() + (tmp_path / "audit.jsonl").read_text() + refusal.text + str(refusal.headers)
    assert not any(part in traces for part in [*token.split("."), *expired.split(".")])


def test_a_client_without_a_token_learns_where_to_get_one(guarded):
    wire = Wire(guarded().url)
    base = wire.url.removesuffix("/mcp")
    for refusal in [
        wire.post(initialize()),
        wire.request("GET"),
        wire.request("DELETE"),
        wire.request("POST", url=f"{wire.url}?access_token={KEY.token()}", json=initialize()),
        wire.post(initialize(), {"Authorization": f"Basic {KEY.token()}"}),
    ]:
        assert refusal.status_code == 401
        assert (
            refusal.headers["WWW-Authenticate"] == f'Bearer resource_metadata="https://box.example{METADATA}/tools/mcp"'
        )
    for path in [METADATA, f"{METADATA}/tools/mcp"]:
        metadata = wire.request("GET", url=base + path).json()
        assert (metadata["resource"], metadata["authorization_servers"]) == (AUDIENCE, [ISSUER])

    public = Wire(f"{base}/tools/mcp", KEY.token())
    assert public.post(initialize(), {"Host": "box.example", "Origin": "https://box.example"}).status_code == 200
    assert public.post(initialize(), {"Host": "box.example", "Origin": "http://box.example"}).status_code == 403
    assert public.post(initialize(), {"Host": "other.example"}).status_code == 403


@pytest.mark.filterwarnings("ignore:The RSA key is")
def test_only_a_sound_token_for_this_server_passes(guarded):
    secret, weak = Key("secret", "HS256", b"s" * 32), Key("weak", "RS256", rsa.generate_private_key(65537, 1024))
    stranger, encrypting, pinned = (
        Key("first"),
        Key("encrypting"),
        Key("pinned", "PS256", rsa.generate_private_key(65537, 2048)),
    )
    server = guarded(keys=[KEY, secret, weak, encrypting.jwk | {"use": "enc"}, pinned.jwk | {"alg": "RS256"}])
    head, _, signature = KEY.token().split(".")
    for token, reason in [
        (KEY.token(aud="https://other.example/tools/mcp"), "audience"),
        (KEY.token(aud=AUDIENCE + "/more"), "audience"),
        (KEY.token(aud=[]), "audience"),
        (KEY.token(iss="https://other.example"), "another issuer"),
        (KEY.token(exp=int(time.time()) - 10), "expired"),
        (KEY.token(nbf=int(time.time()) + 3000), "not valid yet"),
        *((KEY.token(**{claim: None}), "needs iss, aud, exp and sub") for claim in ["iss", "aud", "exp", "sub"]),
        (KEY.token(sub=""), "needs iss"),
        (KEY.token(exp="never"), ""),
        (f"{head}.{KEY.token(sub='other').split('.')[1]}.{signature}", "not signed by"),
        (stranger.token(), "not signed by"),
        (stranger.token({"jwk": stranger.jwk}), "not signed by"),
        *((key.token(), "not signed by") for key in [weak, encrypting, pinned]),
        (secret.token(), "asymmetric"),
        (jwt.encode({"iss": ISSUER, "aud": AUDIENCE, "sub": "one", "exp": 2**40}, None, "none"), "not a signed JWT"),
        ("opaque", "not a signed JWT"),
    ]:
        refusal = Wire(server.url, token).post(initialize())
        challenge = refusal.headers.get("WWW-Authenticate", "")
        assert refusal.status_code == 401, reason
        assert challenge.startswith('Bearer error="invalid_token"') and reason in challenge and METADATA in challenge
    assert status(server, KEY.token(aud=["https://other.example", AUDIENCE])) == status(server, KEY.token({})) == 200


def test_each_kind_of_key_works(guarded):
    modulus = rsa.generate_private_key(65537, 2048)
    keys = [
        Key("a", "RS256", modulus),
        Key("b", "PS512", modulus),
        Key("c", "ES384", ec.generate_private_key(ec.SECP384R1())),
        Key("d", "EdDSA", ed25519.Ed25519PrivateKey.generate()),
    ]
    server = guarded(keys=[{"kty": "future"}, *keys])
    assert [status(server, key.token()) for key in keys] == [200] * 4


@pytest.mark.parametrize("source", ["file", "url"])
def test_keys_rotate_without_a_restart(listen, jwks, issuer, source):
    file, second = jwks(KEY), Key("second")
    server = listen(*SETTINGS, "--jwks", file if source == "file" else issuer.url)
    assert (status(server, KEY.token()), status(server, second.token())) == (200, 401)
    jwks(second)
    wait_until(lambda: status(server, second.token()) == 200)
    assert status(server, KEY.token()) == 401
    assert not any("Authorization" in headers for headers in issuer.requests)


def test_unknown_keys_do_not_flood_the_issuer_and_its_outage_locks_nobody_out(listen, jwks, issuer):
    jwks(KEY)
    started, server = time.monotonic(), listen(*SETTINGS, "--jwks", issuer.url)
    issuer.status = 500
    wait_until(lambda: status(server, KEY.token({"kid": "unknown"})) == 401 and len(issuer.requests) > 1)
    assert len(issuer.requests) <= 1 + (time.monotonic() - started) / 5
    assert "answered 500" in server.stderr.readline()
    assert status(server, KEY.token()) == 200


def test_unusable_keys_stop_the_start(command, jwks, issuer, folder, tmp_path):
    def refusal(*flags):
        ended = subprocess.run(
            command("--http", "0", *SETTINGS, *flags), capture_output=True, text=True, timeout=WAIT_TIMEOUT
        )
        assert ended.returncode == 2
        return ended.stderr

    assert "cannot read" in refusal("--jwks", tmp_path / "missing.json")
    assert "no signing key" in refusal("--jwks", jwks(Key("secret", "HS256", b"s" * 32)))
    (folder / "jwks.json").write_bytes(jwks(KEY).read_bytes())
    assert "code could add a key" in refusal("--jwks", folder / "jwks.json", "--write", folder)
    issuer.status = 302
    assert "answered 302" in refusal("--jwks", issuer.url) and len(issuer.requests) == 1


def test_sessions_and_change_sets_belong_to_their_subject(guarded, folder):
    url = guarded("--review", folder).url
    one, other = Wire(url, KEY.token()), Wire(url, KEY.token(sub="other"))
    handle = one.run("n = 1\nopen('a', 'w').close()")["session"]
    assert "no such session" in other.run("n", session=handle)["error"]["message"]
    assert "no such session" in structured(other.call("pending_diff", {"session": handle}))["error"]["message"]
    assert Wire(url, KEY.token(jti="renewed")).run("n", session=handle)["value"] == 1

    session, read = one.open_session(), tool_call("run_python", {"code": "n"})
    one.post(tool_call("run_python", {"code": "n = 2"}), session)
    assert other.post(read, session).status_code == other.request("DELETE", session).status_code == 404
    assert other.request("GET", session | {"Last-Event-ID": "0/0"}).status_code == 404
    # Nor does claiming the protocol that has no sessions get round the check.
    assert not other.request("DELETE", session | {"MCP-Protocol-Version": NEWEST}).is_success
    stray = other.call("run_python", {"code": "n"}, {"Mcp-Session-Id": session["Mcp-Session-Id"]})
    assert structured(stray)["error"]["kind"] == "NameError"
    assert structured(one.post(read, session))["value"] == 2


def test_every_audit_record_names_the_subject(guarded, folder, tmp_path):
    log = tmp_path / "audit.jsonl"
    url = guarded("--write", folder, "--audit", log).url
    one, other = Wire(url, KEY.token()), Wire(url, KEY.token(sub="other\n"))
    one.run("open('a', 'w').close()")
    one.post(tool_call("read_file", {"path": ".env"}), one.open_session())
    other.call("evaluate", {"expression": "1"})
    logged = [(record["subject"], record["event"]) for record in map(json.loads, log.read_text().splitlines())]
    events = ["start", "access", "change", "run", "start", "refusal", "run"]
    assert logged == [*(("one", event) for event in events), ("other\n", "start"), ("other\n", "run")]


def test_a_pending_approval_belongs_to_its_subject(guarded, folder):
    url = guarded("--write", folder, "--ask", "write_file").url
    one, other, call = (
        Wire(url, KEY.token()),
        Wire(url, KEY.token(sub="other")),
        ["write_file", {"path": "a", "text": ""}],
    )
    answer = {"requestState": message(one.call(*call))["result"]["requestState"], "inputResponses": YES}
    assert "requestState is unknown" in message(other.call(*call, **answer))["error"]["message"]
    assert list(folder.iterdir()) == []
    assert structured(one.call(*call, **answer))["status"] == "ok" and (folder / "a").exists()


def test_no_subject_displaces_or_crowds_out_another(guarded):
    url = guarded("--max-sessions", "4").url
    first, greedy, third, fourth, fifth = (Wire(url, KEY.token(sub=name)) for name in "abcde")
    handle = first.run("n = 1")["session"]
    assert all(wire.run("1")["status"] == "ok" for wire in [greedy] * 6 + [third, fourth])
    assert fifth.run("1")["error"]["kind"] == "busy"
    assert first.run("n", session=handle)["value"] == 1


def test_the_keys_are_fetched_through_the_policys_proxy(listen, jwks, issuer, tmp_path):
    jwks(KEY)
    (tmp_path / "policy.toml").write_text(f"http.proxy = 'http://127.0.0.1:{issuer.server_port}'")
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as unused:
        place = f"127.0.0.1:{unused.server_port}"
        server = listen(*SETTINGS, "--jwks", f"http://{place}/jwks", "--policy", tmp_path / "policy.toml")
    assert status(server, KEY.token()) == 200 and issuer.requests[0]["Host"] == place
