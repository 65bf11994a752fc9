class Pause:
    def __init__(self, value):
        self.value = value

    def __await__(self):
        yield self.value
        return self.value


def run(coroutine):
    pauses = []
    try:
        while True:
            pauses.append(coroutine.send(None))
    except StopIteration as stop:
        print(pauses, stop.value)
    except Exception as error:
        print(pauses, repr(error))


async def numbers(count):
    for n in range(count):
        yield await Pause(n)


async def loops():
    seen = []
    async for n in numbers(3):
        if n == 1:
            continue
        seen.append(n)
    else:
        seen.append("else")
    async for n in numbers(3):
        break
    else:
        seen.append("wrong")
    return seen, await Pause(1) + await Pause(2)


async def comprehensions():
    pairs = [(a, b) async for a in numbers(2) for b in "xy"]
    nested = [[b async for b in numbers(a)] for a in range(3)]
    lazy = (await Pause(n) for n in (7, 8))
    doubled = (n * 2 async for n in lazy)
    return pairs, nested, {n: await Pause("v") async for n in doubled}


async def stop_in_body():
    async for _ in numbers(2):
        raise StopAsyncIteration("from the body")


class Manager:
    async def __aenter__(self):
        return await Pause("enter")

    async def __aexit__(self, kind, error, traceback):
        await Pause(repr(error))
        return kind is KeyError


async def managed(error):
    async with Manager() as value:
        if error:
            raise error
        return value
    return "swallowed"


for case in loops(), comprehensions(), stop_in_body(), managed(None), managed(KeyError), managed(ValueError):
    run(case)
