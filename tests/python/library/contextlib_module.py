import contextlib
import io
from contextlib import ExitStack, contextmanager, suppress


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


@contextmanager
def step(name, swallow=(), fail=None):
    print("enter", name)
    try:
        yield name
    except swallow as error:
        print("swallowed", repr(error))
    finally:
        print("leave", name)
        if fail:
            raise fail


def use(manager, error=None):
    with manager:
        if error:
            raise error


fails(use, step("a", KeyError), KeyError(1))
fails(use, step("b"), KeyError(1))
fails(use, step("c"), StopIteration(2))
fails(use, step("d", fail=OSError("late")))
fails(use, contextmanager(lambda: iter(()))())
fails(use, contextmanager(lambda: (n for n in (1, 2)))())
decorated = step("decorator")(lambda: print("body"))
decorated()
decorated()
fails(use, suppress(LookupError), KeyError())
fails(use, suppress(KeyError), ExceptionGroup("g", [KeyError(), OSError()]))
with contextlib.redirect_stdout(io.StringIO()) as captured, contextlib.nullcontext(4) as four:
    print("hidden", four)
with contextlib.closing(captured):
    print(repr(captured.getvalue()))
print(
    captured.closed,
    isinstance(ExitStack(), contextlib.AbstractContextManager),
    isinstance(1, contextlib.AbstractContextManager),
)
try:
    with ExitStack() as stack:
        stack.enter_context(step("outer", fail=OSError("third")))
        stack.callback(print, "callback", end="!\n")
        stack.callback(int, "second")
        fails(stack.enter_context, 3)
        raise KeyError("first")
except OSError as error:
    while error:
        print(repr(error))
        error = error.__context__
with ExitStack() as stack:
    stack.enter_context(step("kept", ValueError))
    later = stack.pop_all()
fails(use, later, ValueError("handled"))


@contextlib.asynccontextmanager
async def session(name):
    try:
        yield name
    except KeyError:
        print("recovered", name)


async def main():
    async with contextlib.AsyncExitStack() as stack:
        print(await stack.enter_async_context(session("s")))
        stack.callback(print, "closing")
        raise KeyError


fails(main().send, None)
