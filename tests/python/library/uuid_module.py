import copy
import uuid


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


one = uuid.uuid5(uuid.NAMESPACE_DNS, "example.org")
print(
    repr(one),
    uuid.uuid3(uuid.NAMESPACE_URL, b"x"),
    one.hex,
    one.int,
    one.urn,
    one.fields,
    one.bytes_le,
    one.variant,
    one.version,
    one.time,
    one.clock_seq,
)
print(
    [
        each == one
        for each in (
            uuid.UUID(f"{{{one}}}"),
            uuid.UUID(bytes_le=one.bytes_le),
            uuid.UUID(fields=one.fields),
            copy.deepcopy(one),
        )
    ]
)
print(
    uuid.uuid4().version,
    uuid.uuid4() != uuid.uuid4(),
    uuid.uuid1(5, 6).node,
    uuid.uuid1(5, 6).version,
    uuid.UUID(int=0).version,
    uuid.UUID(int=1) < one,
)
attempt(
    lambda: uuid.UUID("x"),
    lambda: uuid.UUID(),
    lambda: uuid.UUID(bytes=b""),
    lambda: uuid.UUID(int=-1),
    lambda: setattr(one, "int", 1),
)
