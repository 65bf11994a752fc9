"""The command line as a client of servers made with the official SDK. FUELBOX names the executable."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

OLD, NEWEST = "2025-11-25", "2026-07-28"
SHOP = Path(__file__).with_name("shop.py")
FUELBOX = os.path.abspath(os.environ.get("FUELBOX", Path(__file__).parents[2] / "target" / "release" / "fuelbox"))
TOKEN = "tok-5f1c9e0b7a"
TOOLS = "protocol power find-products total logo repeat token consent grow hang counts die".split()


class Shop:
    """A policy file that names the shop, and the shop itself if it is reached over HTTP."""

    def __init__(self, folder, transport, version):
        self.folder, self.version, self.process = folder, version, None
        self.arguments = [transport, version]
        self.keys = {"tools": TOOLS, "startup_timeout": 120, "limits.timeout": 120}
        if transport == "stdio":
            shutil.copy(SHOP, folder)
            self.keys |= {"command": sys.executable, "args": ["./shop.py", *self.arguments], "inherit": ["SHOP_TOKEN"]}
        else:
            self.port = self.start()
            self.keys |= {"url": f"http://127.0.0.1:{self.port}/mcp", "token_variable": "SHOP_TOKEN"}

    def start(self, *port):
        line = [sys.executable, SHOP, *self.arguments, *port]
        self.process = subprocess.Popen(line, stdout=subprocess.PIPE, text=True, env=os.environ | {"SHOP_TOKEN": TOKEN})
        return self.process.stdout.readline().strip()

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.communicate()

    def command(self, name, *arguments, **keys):
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in (self.keys | keys).items())
        policy = self.folder / "policy.toml"
        policy.write_text(
            f"audit = 'audit.jsonl'\nstate = 'state'\nlimits.timeout = 300\ntools.shop_hang.timeout = 3\n"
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


def test_tools_are_python_functions(shop):
    outcome = shop.run("""
print(shop_protocol(), shop_power(3), shop_power(2, exponent=70))
print(shop_find_products("tea")[0])
print(shop_total({"sku": "box", "price": 1, "parts": shop_find_products("tea")}))
print(shop_logo()["data"], repr(shop_repeat("12", 2)))
print(shop_token())
print(shop_grow(), "shop_later" in dir(__import__("builtins")), "shop_grow" in dir(__import__("builtins")))
[error(shop_find_products, "gold"), error(shop_find_products, "tin"), error(shop_consent),
 error(shop_repeat, "x", 9_000_000)]
""")
    assert outcome["stdout"].splitlines() == [
        f"{shop.version} 9 {2**70}",
        "{'sku': 'green', 'price': 4.5, 'parts': []}",
        "8.5",
        r"b'\x89PNG' '1212'",
        "it is [masked]",
        "None False True",
    ]
    sold_out, invalid, asked, huge = outcome["value"]
    assert sold_out.startswith("ToolError") and sold_out.endswith("sold out")
    assert invalid.startswith("TypeError: shop_find_products() argument 'kind'")
    assert asked.startswith("ToolError")
    assert huge.startswith("ToolError: shop_repeat() failed: the server 'shop'")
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
    assert 'def shop_power(base: int, *, exponent: int = 2) -> int:\n    """Raises a number to a power."""' in stubs
    assert 'def shop_find_products(kind: Literal["tea", "gold"]) -> list[TypedDict[' in stubs
    compile(stubs, "stubs", "exec")


@shops(f"stdio {NEWEST}")
def test_a_script_is_found_beside_the_policy_and_kept_from_code(shop):
    lost = shop.fuelbox("run", "-c", "1", args=["shop.py"])
    assert lost.returncode == 2 and "write it as ./shop.py" in lost.stderr and "can't open file" in lost.stderr
    exposed = shop.fuelbox("run", "--write", shop.folder, "-c", "1")
    assert exposed.returncode == 2 and "where code could plant files" in exposed.stderr
    assert shop.fuelbox("run", "--review", shop.folder, "-c", "open('shop.py', 'w')").returncode == 3
