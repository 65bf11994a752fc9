import reprlib
from collections import deque

for value in (
    list(range(20)),
    (1,),
    "abc" * 30,
    10**60,
    {n: [n] for n in range(9)},
    set(range(9)),
    frozenset(),
    deque("abcdefgh"),
    [[[[[[[[1]]]]]]]],
    1.5,
    b"x" * 50,
    {},
):
    print(reprlib.repr(value))
print(reprlib.Repr(indent=2, maxlist=2).repr({"a": [1, (2,), 3], "b": []}))


class Node:
    @reprlib.recursive_repr("<loop>")
    def __repr__(self):
        return f"Node({self.next})"


node = Node()
node.next = node
print(node)
