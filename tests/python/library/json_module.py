import io
import json
from collections import OrderedDict, namedtuple
from enum import IntEnum

Point = namedtuple("Point", "x y")
Level = IntEnum("Level", "LOW")
DATA = {"b": [1, -2.5, {"c": None}, [], {}], "a": (True, "é\n\x7f\U0001f600\ud800\"\\/")}
LOOP = []
LOOP.append(LOOP)


class Sets(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


class Tagged(json.JSONDecoder):
    def __init__(self, tag):
        super().__init__(object_hook=lambda members: (tag, members))


def failure(text):
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        return error.msg, error.pos, error.lineno, error.colno


def dumped(value, **options):
    file = io.StringIO()
    try:
        json.dump(value, file, **options)
    except TypeError:
        file.write("!")
    return file.getvalue()


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
json.dumps(DATA), json.dumps(DATA, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
[json.dumps(DATA["b"], indent=indent) for indent in (0, 2, "\t")]
json.dumps([0, 10**30, -(2**63), 1e16, 1e-7, -0.0, float("nan"), -float("inf"), Level.LOW, Point(1, 2)])
json.dumps({1: 1, 1.5: 2, False: 3, None: 4, 10**20: 5}), json.dumps({10: 1, 9: 2}, sort_keys=True)
(moved := OrderedDict(a=1, b=2)).move_to_end("a"), json.dumps(moved)
json.dumps({(): 1, "a": 2}, skipkeys=True, indent=1), json.dumps({(): 1}, skipkeys=True, indent=1)
json.dumps({(): 1})
json.dumps({1: 1, "a": 2}, sort_keys=True)
json.dumps(float("inf"), allow_nan=False)
json.dumps([b""])
json.dumps(LOOP)
json.dumps(LOOP, check_circular=False)
json.dumps(1j, default=lambda o: o)
json.dumps(1, colour=1)
json.dumps([1j, {2}], default=str), json.dumps({"a": {2, 1}}, cls=Sets, indent=1), Sets().encode("é")
json.dumps(1j, cls=Sets)
list(Sets().iterencode(DATA)), list(Sets(indent=1).iterencode([1, {"a": {2}}]))
dumped(DATA), dumped([{1}], cls=Sets), dumped({"a": [1, 1j]}), json.load(io.StringIO("[1]"), parse_int=str)
json.loads(json.dumps(DATA)), json.loads(' {"a" : 1 , "a" : [ ] , "\\u00e9\\/" : { } } ')
json.loads("[0, -0, -0.0, 1E2, 1e-2, 1.5e+3, 1e999, 999999999999999999, -12345678901234567890, NaN, -Infinity]")
json.loads("[1, 1.10, NaN]", parse_int=float, parse_float=str, parse_constant=len), json.loads('"\t"', strict=False)
json.loads('{"a": {"b": 1}}', object_hook=list), json.loads('{"a": 1, "a": {}}', object_pairs_hook=tuple)
json.loads("[{}]", cls=Tagged, tag=1), json.JSONDecoder().raw_decode('é["é"] x', 1)
[json.loads(text.encode(code)) for text in ("1", '["é"]') for code in "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()]
[failure(text) for text in ["", " ", "[", "[1", "[1,", "[1, ]", "[1 2]", "-", "1.", "1e", "01", "nul", "1 2", "\ufeff1"]]
[failure(text) for text in ["{", '{"a"', '{"a":', '{"a":1', '{"a":1,', '{"a":1, }', "{1:2}", '{"é":\n\n x}', "{'a':1}"]]
[failure(text) for text in ['"', '"a\\', '"\\x"', '"\\u12"', '"\\u1234', '"\\ud800\\u12x4"', '"a\n"', '"\\ud800\\u0041"']]
json.loads("[")
json.loads(None)
json.loads("[" * 100000)
json.JSONDecoder().decode("1 x")
json.JSONDecodeError, json.decoder.JSONDecodeError.__bases__, json.encoder.JSONEncoder
(rows := json.loads('[{"key": 1}, {"key": 2}]')) and next(iter(rows[0])) is next(iter(rows[1]))
""")
