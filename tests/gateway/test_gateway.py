"""The command line as a client of servers made with the official SDK. FUELBOX names the executable."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

OLD, NEWEST = "2025-11-25", "2026-07-28"
SHOP = Path(__file__).with_name("shop.py")
FUELBOX = os.path.abspath(os.environ.get("FUELBOX", Path(__file__).parents[2] / "target" / "release" / "fuelbox"))
TOKEN = "tok-5f1c9e0b7a"
TOOLS = "protocol power find-products total logo repeat token consent grow hang counts die".split()


class Shop:
    """A policy file that names the shop, and the shop itself if it is reached over HTTP."""

    def __init__(self, folder, transport, version, script=SHOP, tools=TOOLS):
        self.folder, self.version, self.script, self.process = folder, version, script, None
        self.arguments = [transport, version]
        self.keys = {"tools": tools, "startup_timeout": 120, "limits.timeout": 120}
        if transport == "stdio":
            shutil.copy(script, folder / "shop.py")
            self.keys |= {"command": sys.executable, "args": ["./shop.py", *self.arguments], "inherit": ["SHOP_TOKEN"]}
        else:
            self.port = self.start()
            self.keys |= {"url": f"http://127.0.0.1:{self.port}/mcp", "token_variable": "SHOP_TOKEN"}

    def start(self, *port):
        line = [sys.executable, self.script, *self.arguments, *port]
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, text=True, env=os.environ | {"SHOP_TOKEN": TOKEN})
        return self.process.stdout.readline().strip()

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.communicate()

    def command(self, name, *arguments, **keys):
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in (self.keys | keys).items())
        policy = self.folder / "policy.toml"
        hang = "tools.shop_hang.timeout = 3\n" if self.script == SHOP else ""
        policy.write_text(
            f"audit = 'audit.jsonl'\nstate = 'state'\nlimits.timeout = 300\n{hang}"
            f"isolation.enabled = {json.dumps('FUELBOX_TEST_ISOLATED' in os.environ)}\n"
            f"[servers.shop]\n{keys}"
        )
        return [FUELBOX, name, "--policy", policy, *arguments]

    def fuelbox(self, *arguments, token=TOKEN, **keys):
        environment = os.environ | {"SHOP_TOKEN": token}
        return subprocess.run(self.command(*arguments, **keys), capture_output=True, text=True, env=environment)

    def run(self, code):
        result = self.fuelbox("run", "--json", "-c", PRELUDE + code)
        assert "noise" not in result.stdout + result.stderr
        outcome = json.loads(result.stdout)
        assert outcome["status"] == "ok", outcome
        return outcome


PRELUDE = """
import time

def error(function, *arguments):
    try:
        function(*arguments)
    except (ToolError, TypeError) as error:
        return f"{type(error).__name__}: {error}"
"""


def shops(*kinds):
    return pytest.mark.parametrize("shop", kinds, indirect=True)


@pytest.fixture(
    params=[f"{transport} {version}" for transport in ("stdio", "sse", "json") for version in (OLD, NEWEST)]
)
def shop(request, tmp_path):
    shop = Shop(tmp_path, *request.param.split())
    yield shop
    shop.stop()


@pytest.fixture(params=["stdio", "sse", "json"])
def verbatim(request, tmp_path):
    shop = Shop(tmp_path, request.param, OLD, SHOP.with_name("verbatim.py"), ["say", "heard"])
    yield shop
    shop.stop()


def test_tools_are_python_functions(shop):
    outcome = shop.run("""
print(shop_protocol(), shop_power(3), shop_power(2, 70), shop_power(10**30 + 1, exponent=1))
print(shop_find_products("tea")[0])
print(shop_total({"sku": "box", "price": 1, "parts": shop_find_products("tea")}))
print(shop_logo()["data"], repr(shop_repeat("12", 2)))
print(shop_token())
print(shop_grow(), "shop_later" in dir(__import__("builtins")), "shop_grow" in dir(__import__("builtins")))
[error(shop_find_products, "gold"), error(shop_find_products, "tin"), error(shop_consent)]
""")
    assert outcome["stdout"].splitlines() == [
        f"{shop.version} 9 {2**70} {10**30 + 1}",
        "{'sku': 'green', 'price': 4.5, 'parts': []}",
        "8.5",
        r"b'\x89PNG' '1212'",
        "it is [masked]",
        "None False True",
    ]
    sold_out, invalid, asked = outcome["value"]
    assert sold_out.startswith("ToolError") and sold_out.endswith("sold out")
    assert invalid.startswith("TypeError: shop_find_products() argument 'kind'")
    assert asked.startswith("ToolError")
    huge = shop.fuelbox("run", "-c", "shop_repeat('x', 9_000_000)")
    assert huge.returncode == 4 and "raise tools.shop_repeat.result_size" in huge.stderr
    log = (shop.folder / "audit.jsonl").read_text()
    assert "it is [masked]" in log and TOKEN not in log


def test_a_call_that_overruns_is_cancelled(shop):
    outcome = shop.run("""
late = error(shop_hang)
while not shop_counts()["cancelled"]:
    time.sleep(0.1)
late
""")
    assert "took longer than 3s" in outcome["value"]
    assert outcome["effects"][0]["status"] == "unknown"


def test_a_server_that_dies_is_a_tool_error(shop):
    outcome = shop.run("error(shop_die), error(shop_power, 2)")
    statuses = [effect["status"] for effect in outcome["effects"]]
    assert "gave no answer" in outcome["repr"]
    # Only a program can be started again.
    assert statuses == ["unknown", "failed" if shop.process else "completed"]


@shops(f"sse {OLD}", f"sse {NEWEST}")
def test_a_server_that_comes_back_is_used_again(shop):
    line, environment = shop.command("call"), os.environ | {"SHOP_TOKEN": TOKEN}
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as stream:
        for base in (2, 3):
            print(json.dumps({"command": "shop_power", "args": {"base": base}}), file=stream.stdin, flush=True)
            assert str(base**2) in stream.stdout.readline()
            if base == 2:
                shop.stop()
                shop.start(shop.port)
    assert stream.returncode == 0


@shops(f"sse {OLD}")
def test_a_session_is_closed_at_the_end(shop):
    assert [shop.run("shop_counts()['closed']")["value"] for _ in range(2)] == [0, 1]


@shops(f"json {NEWEST}")
def test_a_bad_token_or_address_is_explained_and_no_redirect_is_followed(shop):
    def refusal(**changes):
        result = shop.fuelbox("run", "-c", "1", **changes)
        assert result.returncode == 2 and TOKEN not in result.stderr
        return result.stderr

    assert "it wants a valid bearer token" in refusal(token="wrong")
    assert "SHOP_TOKEN is not set" in refusal(token="")
    assert "without 'Bearer'" in refusal(token=f"Bearer {TOKEN}")
    assert "a redirect, which is never followed" in refusal(url=shop.keys["url"].replace("/mcp", "/old"))
    assert "404" in refusal(url=shop.keys["url"].replace("/mcp", "/nothing"))
    assert shop.run("shop_counts()['moved']")["value"] == 0


@shops(f"stdio {NEWEST}")
def test_stubs_have_the_servers_types(shop):
    stubs = shop.fuelbox("policy", "--stubs").stdout
    assert 'def shop_power(base: int, exponent: int = 2) -> int:\n    """Raises a number to a power."""' in stubs
    assert 'def shop_find_products(kind: Literal["tea", "gold"]) -> list[Product' in stubs
    compile(stubs, "stubs", "exec")


@shops(f"stdio {NEWEST}")
def test_a_script_is_found_beside_the_policy_and_kept_from_code(shop):
    lost = shop.fuelbox("run", "-c", "1", args=["shop.py"])
    assert lost.returncode == 2 and "write it as ./shop.py" in lost.stderr and "can't open file" in lost.stderr
    exposed = shop.fuelbox("run", "--write", shop.folder, "-c", "1")
    assert exposed.returncode == 2 and "where code could plant files" in exposed.stderr
    assert shop.fuelbox("run", "--review", shop.folder, "-c", "open('shop.py', 'w')").returncode == 3


def answer(result):
    return '{"jsonrpc": "2.0", "result": ' + result + ', "id": ID}'


def test_a_damaged_answer_fails_its_call_and_no_other(verbatim):
    damaged = {
        answer(r'{"content": [{"type": "text", "text": "cut \ud83d"}]}'): "lone surrogate",
        answer(r'{"content": [{"type": "text", "text": "\udc00"}]}'): "lone surrogate",
        answer('{"content": [],}'): "trailing comma",
        answer('{"content": [{"type": "text", "text": "caf\xe9"}]}'): "malformed",
        answer('{"content": [{"type": "text", "text": "5" tall"}]}'): "malformed",
        answer('{"structuredContent": ' + "[" * 5000 + "]" * 5000 + "}"): "nests more than",
        answer('{"structuredContent": ' + "7" * 5000 + "}"): "4,300 digits",
        answer('{"content": []}')[:30]: "malformed",
        answer('{"content": []}').replace('"', "'"): "malformed",
        "Working..." + answer('{"content": []}'): "malformed",
        "[" + answer('{"content": []}') + "]": "malformed",
        '{"id": ID, "result": {"content": []}}': "not a JSON-RPC message",
        '{"jsonrpc": "2.0", "id": ID}': "not a JSON-RPC message",
        '{"jsonrpc": "2.0", "id": ID, "error": "oops"}': "not a JSON-RPC message",
        '{"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "cannot parse"}}': "cannot parse",
    }
    outcome = verbatim.run(f"[error(lambda: shop_say(lines=[line])) for line in {list(damaged)!r}], shop_heard()")
    messages, _ = outcome["value"]["value"]
    for (line, cause), message in zip(damaged.items(), messages, strict=True):
        assert message.startswith("ToolError") and cause in message, line[:100]
    assert [effect["status"] for effect in outcome["effects"]] == ["unknown"] * len(damaged) + ["completed"]


def test_noise_does_not_cost_a_call_its_answer(verbatim):
    good = answer('{"structuredContent": [NaN, -Infinity]}')
    noise = ["starting", '{"level": "info", "error": null}', r'{"jsonrpc": "2.0", "method": "log", "params": "\ud83d"}']
    if not verbatim.process:
        noise.append(f"sending {good}")
    assert verbatim.run(f"shop_say(lines={[*noise, good]!r})")["repr"] == "[nan, -inf]"


def test_data_crosses_as_plain_json_with_every_digit(verbatim):
    data = {"z": -(10**400) - 1, "a": {"$python": "bytes", "value": "00"}, "id": 2**64 + 1}
    line = answer(json.dumps({"structuredContent": data})).replace("ID", '"ID"')
    assert verbatim.run(f"shop_say(lines=[{line!r}])")["repr"] == repr(data)

    heard = json.loads(verbatim.run("shop_heard(z=10**40 + 1, a={2: (1, {3}), None: {'$python': 1}})")["value"])
    assert repr(heard["params"]["arguments"]) == repr({"z": 10**40 + 1, "a": {"2": [1, [3]], "null": {"$python": 1}}})
    assert "fuelbox/exact" not in heard["params"]["_meta"]


@shops(f"stdio {NEWEST}")
def test_a_variable_that_describes_the_system_is_not_masked(shop, monkeypatch):
    monkeypatch.setenv("HOMEDRIVE", "C:")
    shop.keys["inherit"].append("HOMEDRIVE")
    assert shop.run("shop_repeat('C:/notes', 1), shop_token()")["repr"] == "('C:/notes', 'it is [masked]')"


@shops(f"json {NEWEST}")
def test_a_server_is_reached_through_the_policys_proxy(shop):
    seen = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.path)
            server = HTTPConnection("127.0.0.1", int(shop.port))
            server.request("POST", "/mcp", self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers))
            answer = server.getresponse()
            self.send_response(answer.status)
            self.send_header("Content-Type", answer.getheader("Content-Type", "text/plain"))
            self.end_headers()
            self.wfile.write(answer.read())

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        command, policy = shop.command("run", "-c", "print(shop_power(3))"), shop.folder / "policy.toml"
        policy.write_text(f"http.proxy = '127.0.0.1:{proxy.server_port}'\n{policy.read_text()}")
        printed = subprocess.check_output(command, text=True, env=os.environ | {"SHOP_TOKEN": TOKEN})
        proxy.shutdown()
    assert printed == "9\n" and set(seen) == {shop.keys["url"]}
