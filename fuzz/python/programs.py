"""Random programs that nest control flow, scopes and side effects, as mutating bytes seldom does."""

import random
import re
import textwrap

# `E` is an expression, `V` a variable, `T` a target, `P` a pattern and `B` a block. `t` logs its argument.
LEAVES = {
    "E": ["V", "V", "V", "0", "1", "2", "None", "'ab'", "[1, 2]", "t(V)", "t(1)", "(V, V)", "1.5"],
    "T": ["V"],
    "P": ["1", "V", "_", "None", "int()"],
    "S": ["t(V)", "V = E", "V = E", "t(E)", "del V", "break", "continue", "return E", "raise KeyError(E)", "V += E"],
}
BRANCHES = {
    "E": """(V := E) ¦ (V := E) ¦ t(E) ¦ t(E, E) ¦ t(E, k=E) ¦ t(*E, **{'k': E}) ¦ (E + E) ¦ (E * 2) ¦ (E and E)
        (E or E) ¦ (not E) ¦ (E if E else E) ¦ (E == E != E) ¦ (E < E) ¦ (E in E) ¦ (E is None) ¦ (E, E) ¦ [E, *E]
        {E: E} ¦ [E, E][E] ¦ [E, E][E:E] ¦ o.a ¦ o[E] ¦ o.m(E, E) ¦ f'{E!r}{E}' ¦ (lambda: E)() ¦ (lambda V=E: E)()
        [E for T in (E, E)] ¦ [E for V in (E, E) if E for T in [E]] ¦ {1: E for V in [E]} ¦ [*(E for V in (E, E))]
        [f() for f in [lambda: E for V in (1, 2)]] ¦ (yield E) ¦ (yield from [E])""",
    "T": "V ¦ V ¦ (T, T) ¦ [T, *V] ¦ (V, V, V) ¦ o.a ¦ o[E]",
    "P": "[P, P] ¦ [P, *V] ¦ {1: P, **V} ¦ (1 | 2) ¦ (P as V) ¦ tuple(P) ¦ O(a=P)",
    "S": """T = E ¦ T = T = E ¦ T, T = E, E ¦ o[E] += E ¦ o.a += E ¦ V: E = E ¦ assert E, E ¦ raise ¦ t(E) ¦ yield E
        if E:B ¦ if E:Belse:B ¦ for T in (E, E):B ¦ for V in range(2):Belse:B ¦ for T in enumerate(E):B
        while t(E):Belse:B ¦ try:Bfinally:B ¦ try:Bexcept Exception:B ¦ try:Bexcept Exception as V:B
        try:Bexcept KeyError:Belse:Bfinally:B ¦ try:Bexcept* KeyError:B ¦ with O(E) as T:B ¦ with O(1), O(E):B
        match E:\\n case P if E:B case P:B ¦ def g(V=E):Brun(g) ¦ def g():\\n    nonlocal VBrun(g) ¦ class C:B""",
}
PRELUDE = """\
log = []
def t(x=0, *rest, k=0):
    log.append(repr((x, rest, k)))
    if len(log) > 60: raise SystemExit
    return x
class O:
    a = 1
    m = __getitem__ = __setitem__ = __enter__ = lambda s, *x: t(x)
    def __init__(s, x): s.x = x
    def __exit__(s, kind, *_): return t(kind) is not SystemExit and s.x
def run(f):
    r = f()
    if hasattr(r, 'send'): r = [*r]
    t(r)
o = O(0)
"""


def expand(symbol: str, depth: int) -> str:
    if symbol == "V":
        return random.choice("abc")
    if symbol == "B":
        lines = "\n".join(expand("S", depth) for _ in range(random.choice([1, 1, 2, 3])))
        return f"\n{textwrap.indent(lines, '    ')}\n"
    is_leaf = random.randrange(3) >= depth
    choices = LEAVES[symbol] if is_leaf else re.split(r" ¦ |\n +", BRANCHES[symbol])
    template = random.choice(choices).replace("\\n", "\n")
    return re.sub(r"[VTPB]|(?<![a-z])E(?!x)", lambda hole: expand(hole[0], depth - 1), template)


def program() -> str:
    """It follows `PRELUDE`, and may be refused for a misplaced `break` or the like."""
    body = expand("B", random.choice([3, 3, 4]))
    return f"def main(a=(1, 2), b=1, c=[3, 4]):\n  try:{body}  finally: t(a, b, c)\nrun(main)\n"
