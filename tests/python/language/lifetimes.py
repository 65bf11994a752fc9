class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("released", self.name)


def generator():
    try:
        yield
    finally:
        print("generator closed")


def function():
    Noisy("discarded")
    print("after call")
    holder = {}
    holder["key"] = Noisy("stored")
    holder.clear()
    print("after store")
    for _ in generator():
        break
    print("after break")
    try:
        raise KeyError(Noisy("in exception"))
    except KeyError:
        pass
    print("after handler")
    print([item.name for item in (Noisy("item"),)])
    holder = [Noisy("borrowed")]
    name = holder[0].name
    del holder
    print("after del", name)


function()
value = Noisy("global")
alias = value
print(alias.name)
del value
alias = None
print("end")
