import os
import sys

FILES = {
    "plain.py": '"""About."""\nprint("running", __name__)\nvalue = 1\n_hidden = 2\n',
    "shop/__init__.py": "from .cart import total\n__all__ = ['total', 'tax']\n",
    "shop/cart.py": "from . import prices\ndef total(): return prices.APPLE * 2\n",
    "shop/prices.py": "APPLE = 3\n",
    "shop/tax.py": "RATE = 20\n",
    "shop/deep/__init__.py": "",
    "shop/deep/leaf.py": "from ..prices import APPLE\n",
    "shop/deep/escape.py": "from ... import plain\n",
    "loose/part.py": "name = __name__\n",
    "ping.py": "import pong\nname = 'ping'\n",
    "pong.py": "import ping\ndef partner(): return ping.name\n",
    "broken.py": "print('starting')\n1 / 0\n",
    "misspelt.py": "x = = 1\n",
    "lazy.py": "def __getattr__(name):\n    if name == 'answer': return 42\n    raise AttributeError(name)\n",
}
for path, source in FILES.items():
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "w") as file:
        file.write(source)
sys.dont_write_bytecode = True
sys.path.insert(0, os.getcwd())


def run(source):
    names = {"__name__": "__main__"}
    try:
        exec(source, names)
    except Exception as error:
        print(type(error).__name__, str(error).split(" (")[0])
    else:
        print(sorted(name for name in names if not name.startswith("__")))


run("import plain, plain as again; print(plain is again, plain.__doc__, repr(plain.__package__))")
run("from plain import *")
run("from plain import missing")
run("import plain.part")
run("from shop import *; print(total(), tax.RATE)")
run("import shop.deep.leaf; print(shop.deep.leaf.APPLE, shop.deep.leaf.__package__)")
run("import shop.deep.leaf as leaf")
run("import shop.deep.escape")
run("import shop.missing")
run("from loose import part; print(part.name)")
run("import ping, pong; print(pong.partner())")
run("import broken")
run("import broken")
print("broken" in sys.modules)
run("import misspelt")
run("from lazy import answer; print(answer)")
run("from . import plain")
del sys.modules["plain"]
run("import plain")
made = sys.modules["made"] = type(sys)("made")
print(made, vars(made))
made.value = 5
run("from made import value")
print(__spec__, __builtins__.len is len)
