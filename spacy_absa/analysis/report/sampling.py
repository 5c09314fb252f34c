"""A random sample of a stream whose length is not known."""

import random
from typing import Generic, TypeVar

T = TypeVar("T")


class Reservoir(Generic[T]):
    """Every item offered has the same chance of being in `items`. Runs repeat."""

    def __init__(self, capacity: int) -> None:
        self.items: list[T] = []
        self._capacity, self._offered, self._lottery = capacity, 0, random.Random(0)

    def offer(self, item: T) -> None:
        self._offered += 1
        if len(self.items) < self._capacity:
            self.items.append(item)
        elif (slot := self._lottery.randrange(self._offered)) < self._capacity:
            self.items[slot] = item
