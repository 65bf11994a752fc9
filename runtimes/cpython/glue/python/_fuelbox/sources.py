"""The text of the session's own code, from which its functions are saved."""

# By file name, oldest first. The inner dict is an ordered set.
texts: dict[str, dict[str, None]] = {}


def remember(file_name: str, text: str) -> None:
    if "def" in text or "lambda" in text:
        texts.setdefault(file_name, {})[text] = None
