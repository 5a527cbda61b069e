"""Bounded, thread-safe memory of recent results."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable

MEBIBYTE = 1024 * 1024


class Cache[T]:
    """The values that were used last: at most `most` of them, and about `most_bytes` of text between them.

    The newest value stays however large it is, so that a repeated call is always cheap.
    """

    def __init__(self, most: int, most_bytes: int = 16 * MEBIBYTE) -> None:
        self._most, self._most_bytes = most, most_bytes
        self._values: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            found = self._values.get(key)
            if found is None:
                return None
            self._values.move_to_end(key)
            return found[0]

    def put(self, key: Hashable, value: T, size: int) -> T:
        """`size` is that of the text that the key and the value keep alive."""
        with self._lock:
            self._bytes += size - self._values.pop(key, (value, 0))[1]
            self._values[key] = (value, size)
            while len(self._values) > self._most or (
                self._bytes > self._most_bytes and len(self._values) > 1
            ):
                self._bytes -= self._values.popitem(last=False)[1][1]
        return value

    def values(self) -> list[T]:
        with self._lock:
            return [value for value, _ in self._values.values()]

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._bytes -= self._values.pop(key, (None, 0))[1]

    def remember(self, key: Hashable, size: int, make: Callable[[], T]) -> T:
        """The value for `key`, made now if it is not here."""
        value = self.get(key)
        return self.put(key, make(), size) if value is None else value
