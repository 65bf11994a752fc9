import secrets


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(
    len(secrets.token_bytes()),
    len(secrets.token_hex(5)),
    len(secrets.token_urlsafe(16)),
    secrets.token_hex() != secrets.token_hex(),
)
print(
    secrets.randbelow(1),
    secrets.choice("z"),
    secrets.randbits(3) < 8,
    secrets.randbits(0),
    secrets.compare_digest("a", "a"),
)
attempt(lambda: secrets.randbelow(0), lambda: secrets.choice([]), lambda: secrets.token_bytes(-1))
