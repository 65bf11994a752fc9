"""Drains a queue from the front."""

from collections import deque

queue = deque(range(size))
total = 0
while queue:
    total += queue.popleft()
assert total == size * (size - 1) // 2
