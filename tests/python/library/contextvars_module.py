import asyncio
import contextvars


user = contextvars.ContextVar[str]("user", default="nobody")
token = user.set("root")
print(user.get(), token.old_value, contextvars.copy_context().run(lambda: (user.set("other").old_value, user.get())), user.get())
user.reset(token)
print(user.get(), user.get("given"), len(contextvars.copy_context()))


async def serve(name):
    inherited = user.get()
    user.set(name)
    asyncio.get_running_loop().call_soon(lambda: print("callback", user.get()))
    await asyncio.sleep(0.001)
    return inherited, user.get(), await asyncio.to_thread(user.get)


async def main():
    user.set("main")
    print(await asyncio.gather(serve("a"), serve("b")), user.get())
    print(await asyncio.create_task(serve("c"), context=contextvars.Context()))


asyncio.run(main())
print(user.get())
try:
    contextvars.ContextVar("unset").get()
except LookupError:
    print("unset")
