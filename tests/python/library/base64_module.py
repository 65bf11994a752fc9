import base64


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for name in ("b64", "urlsafe_b64", "b32", "b32hex", "b16", "b85", "a85", "z85"):
    encode, decode = getattr(base64, name + "encode"), getattr(base64, name + "decode")
    samples = [b"\0\0\0\0\xfb\xff\xfeabc"[:size] for size in range(11)]
    print(name, [encode(data) for data in samples], all(decode(encode(data).decode()) == data for data in samples))
    attempt(
        lambda: decode("A"),
        lambda: decode('AB,"\x7fAAA'),
        lambda: decode("é"),
        lambda: decode(5),
        lambda: encode("text"),
    )
print(base64.encodebytes(b"x" * 60), base64.decodebytes(b"eA==\n"), base64.b32decode("me======", casefold=True))
print(
    base64.a85encode(b"    hello world", foldspaces=True, wrapcol=6, adobe=True),
    base64.a85decode(b"<~y BOu~>", foldspaces=True, adobe=True),
)
attempt(lambda: base64.b64decode("e A==", validate=True), lambda: base64.b85decode("~~~~~"))
