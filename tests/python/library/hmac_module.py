import hashlib
import hmac


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for key in (b"", b"key", b"k" * 200):
    print(hmac.new(key, b"text", hashlib.sha256).hexdigest(), hmac.digest(key, b"text", "sha512").hex())
running = hmac.new(b"key", digestmod="md5")
twin = running.copy()
running.update(b"more")
print(running.name, running.digest_size, running.block_size, running.digest(), twin.digest())
attempt(
    lambda: hmac.compare_digest("ab", "ab"),
    lambda: hmac.compare_digest(b"a", b"ab"),
    lambda: hmac.compare_digest("a", b"a"),
    lambda: hmac.compare_digest("é", "e"),
    lambda: hmac.compare_digest(1, 2),
    lambda: hmac.new("key", b"", "md5"),
    lambda: hmac.new(b"key"),
)
