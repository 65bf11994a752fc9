# Fails if an earlier run shows through, then leaves this run's mark wherever it can.
import builtins, json, os, sys

places = [globals(), vars(builtins), vars(json), sys.modules, os.environ, os.listdir("/tmp"), os.listdir()]
assert not any("MARK" in place for place in places) and os.getcwd() == "/workspace"
assert bytearray(20_000).count(0) == 20_000

MARK = builtins.MARK = json.MARK = sys.modules["MARK"] = b"\xff" * 20_000
os.environ["MARK"] = "left"
with open("/tmp/MARK", "w") as file:
    file.write("left")
