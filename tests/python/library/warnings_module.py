import warnings


def issued(action, **filter):
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings(action, **filter)
        for _ in range(2):
            warnings.warn("first")
        warnings.warn("first")
        warnings.warn(RuntimeWarning("second"))
    return [(str(one.message), one.category.__name__, one.lineno) for one in caught]


for action in ("always", "default", "module", "once", "ignore"):
    print(action, issued(action))
print(issued("ignore", message="FIR"), issued("ignore", category=RuntimeWarning))
try:
    issued("error")
except UserWarning as error:
    print(repr(error))


@warnings.deprecated("use new")
def old():
    return 1


@warnings.deprecated("use New")
class Old:
    def __init__(self, size):
        self.size = size


with warnings.catch_warnings(record=True, action="always") as caught:
    print(old(), Old(2).size, type("Child", (Old,), {})(3).size, old.__deprecated__)
print([(str(one.message), one.lineno) for one in caught])
print(warnings.formatwarning("text", UserWarning, "absent.py", 3, " code "))
