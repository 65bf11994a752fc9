import asyncio


async def attempt(awaitable):
    try:
        print("result", await awaitable)
    except BaseException as error:
        print("raised", repr(error))


async def work(name, turns, fail=None):
    try:
        for turn in range(turns):
            print(name, turn, end="; ")
            await asyncio.sleep(0)
    except asyncio.CancelledError:
        print(name, "cancelled", end="; ")
        raise
    if fail:
        raise fail
    return name


async def tasks():
    print(await asyncio.gather(work("a", 2), work("b", 3, KeyError(1)), return_exceptions=True), await asyncio.gather())
    await attempt(asyncio.gather(work("a", 6), work("b", 1, KeyError(1))))
    task = asyncio.create_task(work("c", 9))
    await asyncio.sleep(0)
    print(task.get_name(), asyncio.current_task().get_name(), task.cancel("stop"), task.cancelling())
    await attempt(task)
    print(task.cancelled(), task.cancel(), await asyncio.gather(task, return_exceptions=True))
    group = asyncio.gather(work("d", 5), work("e", 5))
    await asyncio.sleep(0)
    group.cancel()
    await attempt(group)
    future = asyncio.get_running_loop().create_future()
    print(future)
    asyncio.get_running_loop().call_later(0.001, future.set_result, 5)
    print(await future, future, await asyncio.to_thread(divmod, 7, 2))
    try:
        future.set_result(1)
    except asyncio.InvalidStateError as error:
        print(error)


async def waiting():
    await attempt(asyncio.wait_for(asyncio.sleep(9), 0.001))
    await attempt(asyncio.wait_for(work("quick", 1), 9))
    await attempt(asyncio.wait_for(work("never", 1), 0))
    gate = asyncio.Event()
    guarded = asyncio.create_task(gate.wait())
    await attempt(asyncio.wait_for(asyncio.shield(guarded), 0.001))
    gate.set()
    await attempt(guarded)
    try:
        async with asyncio.timeout(0.001) as limit:
            await asyncio.sleep(9)
    except TimeoutError:
        print(limit.expired(), asyncio.current_task().cancelling())
    jobs = [asyncio.create_task(work(name, turns)) for name, turns in (("x", 1), ("y", 7), ("z", 14))]
    done, pending = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
    print([job.result() for job in done], len(pending))
    for finished in asyncio.as_completed(jobs):
        print(await finished)
    await attempt(asyncio.wait([]))


async def groups():
    async with asyncio.TaskGroup() as group:
        jobs = [group.create_task(work(name, 2)) for name in "ab"]
    print([job.result() for job in jobs])
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(work("slow", 9))
            group.create_task(work("bad", 1, ValueError("no")))
            await work("body", 9)
    except* ValueError as errors:
        print(repr(errors), asyncio.current_task().cancelling())


async def sharing():
    async def hold(guard, name):
        for _ in range(2):
            async with guard:
                await work(name, 2)

    for guard in (asyncio.Lock(), asyncio.Semaphore(2), asyncio.BoundedSemaphore(3)):
        await asyncio.gather(*(hold(guard, name) for name in "abcd"))
        print(guard.locked())
    condition, stock = asyncio.Condition(), []

    async def buy(name):
        async with condition:
            await condition.wait_for(lambda: stock)
            print(name, stock.pop())

    async def supply():
        for item in range(2):
            async with condition:
                stock.append(item)
                condition.notify_all()
            await asyncio.sleep(0)

    await asyncio.gather(buy("a"), buy("b"), supply())
    barrier = asyncio.Barrier(3)
    print(await asyncio.gather(*(barrier.wait() for _ in range(3))))
    for kind in (asyncio.Queue, asyncio.LifoQueue, asyncio.PriorityQueue):
        queue = kind(2)

        async def consume(name):
            while True:
                print(name, await queue.get(), end="; ")
                await asyncio.sleep(0)
                queue.task_done()

        consumers = [asyncio.create_task(consume(name)) for name in "pq"]
        for item in (5, 3, 4, 1, 2):
            await queue.put(item)
        await queue.join()
        queue.shutdown()
        print(await asyncio.gather(*consumers, return_exceptions=True))


async def leave_behind():
    asyncio.create_task(work("leftover", 9))
    await asyncio.sleep(0)
    return "done"


for main in (tasks, waiting, groups, sharing, leave_behind):
    print(asyncio.run(main()))
for action in (asyncio.get_running_loop, lambda: asyncio.run(1), asyncio.Lock().release, asyncio.Queue().get_nowait):
    try:
        action()
    except Exception as error:
        print(repr(error))

print(asyncio.exceptions.TimeoutError is TimeoutError, asyncio.exceptions.CancelledError is asyncio.CancelledError)
