import gc

log = []


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        log.append(self.name)


def drain():
    gc.collect()
    print(sorted(log))
    log.clear()


def cycles():
    own = Noisy("own attribute")
    own.me = own
    items = [Noisy("list")]
    items.append(items)
    table = {"value": Noisy("dict")}
    table["table"] = table
    inside = ([Noisy("tuple")],)
    inside[0].append(inside)
    member = Noisy("set")
    member.group = {member}
    method = Noisy("bound method")
    method.callback = method.__init__
    captured = Noisy("closure")

    def recursive():
        return recursive, captured

    class Holder:
        kept = Noisy("class")

    Holder.instance = Holder()
    error = ValueError(Noisy("exception"))
    error.__cause__ = error


cycles()
drain()


def suspended(box):
    try:
        yield
    finally:
        log.append("closed")


box = []
box.append(suspended(box))
next(box[0])
del box
drain()


class Phoenix(Noisy):
    def __del__(self):
        super().__del__()
        saved.append(self)


saved = []
bird = Phoenix("once")
bird.me, bird.luggage = bird, [1, 2]
del bird
drain()
print(saved[0].luggage, saved[0].me is saved[0])
saved.clear()
drain()


def breeding():
    class Breeder:
        def __init__(self, generation):
            self.me, self.generation = self, generation

        def __del__(self):
            log.append(self.generation)
            if self.generation < 3:
                type(self)(self.generation + 1)

    Breeder(1)


breeding()
for _ in range(3):
    gc.collect()
drain()


def plain():
    first = Noisy("rebound")
    first = None
    log.append("after")
    Noisy("unused")
    log.append(first)


plain()
print(log)
log.clear()

nested = []
for _ in range(100_000):
    nested = [[[[[[[[[[nested]]]]]]]]]]
for attempt in (repr, lambda value: value == value[0]):
    try:
        attempt(nested)
    except RecursionError:
        print("too deep")
del nested

chain = Noisy("end of the chain")
for _ in range(10_000):
    chain = {"next": (lambda link=chain: link,)}
del chain
drain()

wrapper = len
for _ in range(20_000):
    wrapper = property(wrapper)
try:
    print(wrapper.__isabstractmethod__ and "abstract" or "survived")
except RecursionError:
    print("survived")
