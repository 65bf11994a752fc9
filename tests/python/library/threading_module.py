import threading


def show(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


lock, nested, permits, event = threading.Lock(), threading.RLock(), threading.BoundedSemaphore(2), threading.Event()
with lock, nested, nested, permits, permits:
    print(lock.locked(), lock.acquire(blocking=False), lock.acquire(timeout=0.001), permits.acquire(False))
for guard in (lock, nested, permits):
    show(guard.release)
print(event.wait(0), event.set(), event.wait(), threading.current_thread().name, threading.active_count())
