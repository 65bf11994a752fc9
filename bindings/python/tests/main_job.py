"""What any installation must be able to do. It needs nothing but fuelbox, and prints where that is."""

import subprocess
import sysconfig
import tempfile
from importlib import resources
from pathlib import Path

import fuelbox


def price(sku: str) -> float:
    return {"a": 4.5}[sku]


with tempfile.TemporaryDirectory() as data:
    Path(data, "count.txt").write_text("2")
    for isolate in False, True:
        box = fuelbox.Sandbox(read={"/data": data}, tools=[price], fuel=10**9, isolate=isolate)
        assert box.eval("round(sum(orders) / len(orders), 2)", inputs={"orders": [250.0, 180.0, 90.0]}).value == 173.33
        assert box.eval("__import__('os')", check=False).status == "blocked"
        with box.session() as session:
            session.run("total = price('a') * int(open('/data/count.txt').read())")
            assert session.run("total").value == 9.0

command = Path(sysconfig.get_path("scripts"), "fuelbox")
assert subprocess.check_output([command, "eval", "6 * 7"], text=True) == "42\n"
assert subprocess.run([command, "eval", "open('x')"], capture_output=True).returncode == 3
assert all((resources.files("fuelbox") / name).is_file() for name in ("py.typed", "_native.pyi"))
print("ok:", Path(fuelbox.__file__).parent)
