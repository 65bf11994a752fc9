"""Grows a string with += in a global and in a local."""


def append_to_local() -> str:
    text = ""
    for _ in range(size):
        text += "line\n"
    return text


text = ""
for _ in range(size):
    text += "line\n"
assert len(text) == 5 * size
assert append_to_local() == text
