"""Empties a dict by key, and then by always taking its oldest entry."""

table = dict.fromkeys(range(size))
for key in range(size):
    del table[key]
assert not table

table = dict.fromkeys(range(size))
while table:
    del table[next(iter(table))]
