"""Lets each chat do one thing at a time, in this process and among all that share the storage."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from contextvars import Context
from weakref import WeakValueDictionary

from ...errors import host_faults
from ...host.base import PRIVATE, WritableHost
from .receipts import mark_handled, was_handled

_MOST_IDLE = 32


class AlreadyHandled(Exception):
    """The chat has had this message before."""


class Lane:
    """A thread for one chat's blocking work, so that a slow command or lock holds up no other chat."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "openclaw-chat")
        self.context = Context()

    def run[T](self, work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, self.context.run, work, *arguments)

    def close(self) -> None:
        self._thread.shutdown(wait=False)


class Lanes:
    def __init__(self, host: WritableHost) -> None:
        self._host = host
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        # A new thread costs a turn most of a millisecond. None goes to another chat, since a tool may
        # have left something in it.
        self._idle: dict[tuple[int, str], Lane] = {}

    def queue(self, key: Hashable) -> asyncio.Lock:
        """First come, first served."""
        return self._queues.setdefault(key, asyncio.Lock())

    @asynccontextmanager
    async def enter(self, folder: str, receipt: str | None) -> AsyncIterator[Lane]:
        """The storage's lock dies with its process, so a chat goes on after a kill.

        A `receipt` is marked as handled if the block ends well. Raises AlreadyHandled if it is so marked.
        """
        async with self.queue(folder):
            key = (os.getpid(), folder)  # A fork has none of its parent's threads.
            lane, held = self._idle.pop(key, None) or Lane(), ExitStack()
            try:
                while not await lane.run(self._begin, held, folder, receipt):
                    pass
                yield lane
                if receipt:  # The stack unwinds from its top, so this is done before the lock is let go.
                    held.callback(mark_handled, self._host, folder, receipt)
            finally:
                await asyncio.shield(lane.run(host_faults(held.close)))
                lane.context, self._idle[key] = Context(), lane
                if len(self._idle) > _MOST_IDLE:
                    self._idle.pop(next(iter(self._idle))).close()

    @host_faults
    def _begin(self, held: ExitStack, folder: str, receipt: str | None) -> bool:
        """Takes the lock and checks the receipt. False if the host tired of waiting for a long turn."""
        try:
            held.enter_context(self._host.lock(f"{folder}/.turn.lock", PRIVATE))
        except TimeoutError:
            return False
        if receipt and was_handled(self._host, folder, receipt):
            raise AlreadyHandled
        return True
