import queue


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue):
    line = kind(3)
    for item in (2, 3, 1):
        line.put(item)
    print(line.full(), line.qsize(), list(line.queue))
    fails(line.put_nowait, 4)
    print([line.get() for _ in range(3)], line.empty())
    fails(line.get, timeout=0.001)
    fails(line.get, timeout=-1)
    for _ in range(4):
        fails(line.task_done)
    line.join()
    line.shutdown()
    fails(line.put, 1)
fails(queue.SimpleQueue().get_nowait)
