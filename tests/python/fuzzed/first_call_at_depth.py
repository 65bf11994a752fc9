import sys


def called_once(item):
    return item in {((1, (2, (3, (4,)))), 2), (3, 4)}


def descend(_):
    try:
        return next(map(descend, [0]))
    except RecursionError:
        return called_once(1)


sys.setrecursionlimit(12_000)
print(descend(0))
