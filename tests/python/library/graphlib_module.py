from graphlib import TopologicalSorter


def show(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


print(list(TopologicalSorter({"ship": ["pack", "pay"], "pack": ["pick"], "pay": ["order"], "pick": ["order"]}).static_order()))
show(lambda: list(TopologicalSorter({0: [], 1: [2, 0], 2: [3], 3: [1]}).static_order()))
sorter = TopologicalSorter[int]({2: [1], 3: [1]})
show(sorter.get_ready)
sorter.prepare()
for step in (sorter.prepare, lambda: sorter.add(4), lambda: sorter.done(2), lambda: sorter.done(9)):
    show(step)
while sorter:
    print(ready := sorter.get_ready())
    sorter.done(*ready)
show(sorter.done, 1)
