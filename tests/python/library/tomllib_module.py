import io
import tomllib
from decimal import Decimal


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


DOCUMENT = r'''
title = "caf\u00e9\t" # comment
path = 'C:\x'
long = """
a \
   b"""""
numbers = [1_000, -0, 0xff, 0o7, 0b1, 1e3, -2.5, inf, true, # more
]
when = [1979-05-27, 07:32:00.5, 1979-05-27 07:32:00, 1979-05-27T07:32:00Z, 1979-05-27T00:32:00-07:00]
a.b."c d" = {x = 1, y.z = []}
[server.http]
port = 80
[server]
name = ""
[[item]]
[item.size]
w = 1
[[item]]
[item.size]
w = 2
'''
print(tomllib.loads(DOCUMENT), tomllib.load(io.BytesIO(b"x = 0.10\r\n"), parse_float=Decimal))
for text in (
    "a",
    "a =",
    "a = 01",
    "a = 1\na = 2",
    "[t]\n[t]",
    "a.b = 1\n[a]",
    "[a.b]\n[a]\nb.c = 1",
    "a = {}\na.b = 1",
    "a = []\n[[a]]",
    "[[a]]\n[a]",
    "[a",
    "a = [1 2]",
    "a = {b = 1,}",
    "a = {b = 1, b = 2}",
    'a = "x\n',
    "a = 'x",
    'a = "\\q"',
    "a = 2023-02-30",
    "= 1",
    "\ufeffa = 1",
):
    attempt(lambda: tomllib.loads(text))
attempt(lambda: tomllib.load(io.StringIO("")))
