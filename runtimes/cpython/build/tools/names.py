"""Takes the names of functions out of a module, or out of each module in a component."""

from .wasm import HEADER_LENGTH, Reader, join_sections

MODULE_HEADER = b"\0asm\1\0\0\0"
CUSTOM = 0
# The sections of a component that hold a module, and another component.
NESTED = (1, 4)


def strip_names(binary: bytes) -> bytes:
    header = binary[:HEADER_LENGTH]
    return header + join_sections(
        (kind, strip_names(contents) if header != MODULE_HEADER and kind in NESTED else contents)
        for kind, contents in Reader(binary, HEADER_LENGTH).sections()
        if kind != CUSTOM or Reader(contents).blob() != b"name"
    )
