import sys

WRAPPERS = {
    "list": lambda inner: [inner],
    "tuple": lambda inner: (inner,),
    "dict": lambda inner: {0: inner},
    "frozenset": lambda inner: frozenset([inner]),
    "slice": slice,
    "namespace": lambda inner: type(sys.implementation)(inner=inner),
}


def nested(wrap):
    value = None
    for _ in range(12000):
        value = wrap(value)
    return value


for name, wrap in WRAPPERS.items():
    first, second = nested(wrap), nested(wrap)
    for action in (repr, lambda value: value == second):
        try:
            action(first)
        except RecursionError:
            print(name, "RecursionError")
