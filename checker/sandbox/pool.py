"""Hands out confined children, a few of them prepared ahead, and replaces the warm parent if it dies."""

import asyncio
import logging
import os
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self

from checker.sandbox import SandboxFault
from checker.sandbox.child import TICK_SECONDS, RunningChild
from checker.sandbox.forker import Forker
from checker.sandbox.launch import Launched, Program, launch
from checker.sandbox.proof import prove

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CHILDREN_PER_SHARE = min(CORES + 1, 8)  # one more than the cores, as a child often waits for our reply

_SPARES = CHILDREN_PER_SHARE
_START_SECONDS = 120
_RETRY_SECONDS = 10
_SLOW_SILENCE_SECONDS = 0.25
_SLOW_TOTAL_SECONDS = 3
_SLOW_NICENESS = 10

log = logging.getLogger(__name__)


class Pool:
    def __init__(self, program: Program | None = None, launched: Launched | None = None) -> None:
        """`launched` is a parent for `program` that was started early."""
        self._program = program or Program()
        self._launched = launched
        self._spares: deque[asyncio.Task[RunningChild]] = deque()
        self._failed_at = 0.0
        self.forker: Forker | None = None
        self.fault: str | None = None
        """Why the last start failed."""

    async def __aenter__(self) -> Self:
        self._starting = asyncio.create_task(self._start())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._starting.cancel()
        await asyncio.wait([self._starting])
        self._discard_spares()
        if self.forker:
            self.forker.close()
            await self.forker.wait_closed()

    def share(self, on_slow: Callable[[], object] = lambda: None) -> "Share":
        return Share(self, on_slow)

    def poll(self) -> bool:
        """Whether children can be had now. If not, see to it that a new parent is started."""
        if not self._starting.done():
            return False
        if self.forker and self.forker.alive:
            return True
        if time.monotonic() - self._failed_at > _RETRY_SECONDS:
            self._discard_spares()
            self._starting = asyncio.create_task(self._start())
        return False

    async def ready(self) -> Forker:
        if not self.poll():
            await asyncio.shield(self._starting)
        if self.fault or not self.forker:
            raise SandboxFault(self.fault)
        return self.forker

    async def take(self) -> RunningChild:
        forker = await self.ready()
        while len(self._spares) <= _SPARES:
            self._spares.append(asyncio.create_task(forker.fork()))
        spare = self._spares.popleft()
        try:
            return await asyncio.shield(spare)
        except asyncio.CancelledError:
            spare.add_done_callback(_discard)
            raise

    async def _start(self) -> None:
        launched, self._launched, self.forker = self._launched, None, None
        try:
            self.forker = Forker(launched or launch(self._program))
            async with asyncio.timeout(_START_SECONDS):
                await self.forker.warmed_up()
                await prove(self.forker)
            self.fault = None
        except (SandboxFault, TimeoutError) as error:
            fault = str(error) or "The sandbox took too long to start."
            if fault != self.fault:
                log.error("The checker is off. %s", fault)
            self.fault = fault
            self._failed_at = time.monotonic()
            if self.forker:
                self.forker.close()

    def _discard_spares(self) -> None:
        while self._spares:
            self._spares.pop().add_done_callback(_discard)


def _discard(spare: asyncio.Task[RunningChild]) -> None:
    if not spare.cancelled() and not spare.exception():
        spare.result().close()


class Share:
    """The children of one job. Each job has slots of its own, so one that hangs holds up no other."""

    def __init__(self, pool: Pool, on_slow: Callable[[], object]) -> None:
        self._pool = pool
        self._on_slow = on_slow
        self._slots = asyncio.Semaphore(CHILDREN_PER_SHARE)
        self._timers: dict[RunningChild, asyncio.TimerHandle] = {}
        self._spent_seconds = 0.0
        self._closed = False

    @asynccontextmanager
    async def child(self) -> AsyncIterator[RunningChild]:
        async with self._slots:
            child = await self._pool.take()
            self._watch(child)
            try:
                if self._closed:
                    raise SandboxFault("This job is over.")
                yield child
            finally:
                self._timers.pop(child).cancel()
                child.close()

    def close(self) -> None:
        """End whatever a job that failed has left running."""
        self._closed = True
        for child, timer in self._timers.items():
            timer.cancel()
            child.close()

    def give_way(self) -> None:
        """Let other jobs' children have most of the CPU time."""
        for child in self._timers:
            if not child.exited.done():
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + _SLOW_NICENESS)

    def _watch(self, child: RunningChild) -> None:
        self._timers[child] = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick, child)

    def _tick(self, child: RunningChild) -> None:
        self._watch(child)
        before = child.spent_seconds
        child.check_limits()
        self._spent_seconds += child.spent_seconds - before
        if child.silent_seconds > _SLOW_SILENCE_SECONDS or self._spent_seconds > _SLOW_TOTAL_SECONDS:
            self._on_slow()
