"""Indexes non-ASCII text in order, from both ends at once, and all over."""

text = "aé€😀" * (size // 4)
assert sum(text[at] == "€" for at in range(len(text))) == size // 4
assert not any(text[at] == text[-1 - at] for at in range(len(text)))
assert all(text[at * 7919 % size] == "aé€😀"[at * 7919 % 4] for at in range(size))
