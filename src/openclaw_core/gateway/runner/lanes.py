"""Lets each chat do one thing at a time, in this process and among all that share the storage."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from typing import TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from ...errors import host_faults
from ...host.base import PRIVATE, WritableHost

T = TypeVar("T")

_MOST_IDLE = 8


class Lane:
    """A thread for one turn's blocking work, so that a slow command or lock holds up no other turn."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "openclaw-chat")

    def run(self, work: Callable[..., T], *arguments: object) -> "asyncio.Future[T]":
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def close(self) -> None:
        self._thread.shutdown(wait=False)


class Lanes:
    def __init__(self, host: WritableHost) -> None:
        self._host = host
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        # A new thread costs a turn most of a millisecond. They are kept by loop, since a fork has none.
        self._idle: WeakKeyDictionary[asyncio.AbstractEventLoop, list[Lane]] = WeakKeyDictionary()

    def queue(self, key: Hashable) -> asyncio.Lock:
        """First come, first served."""
        return self._queues.setdefault(key, asyncio.Lock())

    @asynccontextmanager
    async def enter(self, folder: str) -> AsyncIterator[Lane]:
        """The storage's lock dies with its process, so a chat goes on after a kill."""
        async with self.queue(folder):
            idle = self._idle.setdefault(asyncio.get_running_loop(), [])
            lane, held = idle.pop() if idle else Lane(), ExitStack()
            try:
                while not await lane.run(self._lock, held, f"{folder}/.turn.lock"):
                    pass
                yield lane
            finally:
                await asyncio.shield(lane.run(host_faults(held.close)))
                if len(idle) < _MOST_IDLE:
                    idle.append(lane)
                else:
                    lane.close()

    @host_faults
    def _lock(self, held: ExitStack, path: str) -> bool:
        """False if the host tired of waiting: another process may take minutes over a turn."""
        try:
            held.enter_context(self._host.lock(path, PRIVATE))
        except TimeoutError:
            return False
        return True
