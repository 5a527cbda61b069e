"""Bounded, thread-safe memory of recent results."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from ..host.protocol import Host
from .reader import Known, Reader

T = TypeVar("T")


class Recent(Generic[T]):
    """The values of the `size` keys that were used last."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            value = self._values.get(key)
            if value is not None:
                self._values.move_to_end(key)
            return value

    def put(self, key: Hashable, value: T) -> None:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)


class FreshCache(Generic[T]):
    """Results of loaders, each checked against the Host whenever it is asked for."""

    def __init__(self, size: int) -> None:
        self._results: Recent[tuple[Reader, T]] = Recent(size)
        self._latest: Known = {}

    def get(self, host: Host, key: Hashable, load: Callable[[Reader], T]) -> T:
        """`key` must cover all that `load` uses other than its Reader."""
        cached = self._results.get(key)
        if cached and cached[0].still_holds(host):
            return cached[1]
        reader = Reader(host, cached[0].loaded if cached else self._latest)
        value = load(reader)
        reader.finish()
        self._latest = reader.loaded
        self._results.put(key, (reader, value))
        return value
