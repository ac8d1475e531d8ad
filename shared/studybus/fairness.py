"""Sharing a process's threads and model calls between learners.

The runtime says whose work each hop and call is. `asyncio.to_thread` and `ctx.model` then take turns by themselves.
"""

import asyncio
import contextlib
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
_LOOK_SECONDS = 0.05
_IDLE_CPU_SECONDS = 0.0005

current_work: ContextVar[tuple[str, str] | None] = ContextVar("current_work", default=None)
"""The learner, and the agent or call that is working for them."""


class FairSlots:
    """A semaphore. A slot that comes free goes to the learner who holds fewest, and among equals to each in turn."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._held = Counter[str]()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def __aenter__(self) -> None:
        learner = _learner()
        if self._free:
            self._free -= 1
            self._held[learner] += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(learner, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._pass_on(learner)
            raise

    async def __aexit__(self, *_error: object) -> None:
        self._pass_on(_learner())

    def _pass_on(self, giver: str) -> None:
        self._held[giver] -= 1
        if not self._held[giver]:
            del self._held[giver]
        if giver in self._waiting:
            self._waiting[giver] = self._waiting.pop(giver)  # To the back of the line.
        while self._waiting:
            learner = min(self._waiting, key=self._held.__getitem__)
            turn = self._waiting[learner].popleft()
            if not self._waiting[learner]:
                del self._waiting[learner]
            if not turn.cancelled():
                self._held[learner] += 1
                turn.set_result(None)
                return
        self._free += 1


def _learner() -> str:
    return work[0] if (work := current_work.get()) else ""


@dataclass(eq=False)
class _Job:
    run: Callable[[], Any]
    outcome: Future[Any] = field(default_factory=Future)
    clock: Callable[[], float] | None = None
    cpu_seconds: float | None = None


@dataclass
class _Lane:
    running: set[_Job] = field(default_factory=set)
    waiting: deque[_Job] = field(default_factory=deque)
    watched: bool = False


class FairThreads(ThreadPoolExecutor):
    """Lets in `share` jobs at a time of each learner's agent or call, so that no one's backlog is ahead of another.

    Python's threads share one lock, so more at once would finish no sooner. A job that only waits, as for a
    network, is not counted.
    """

    def __init__(self, size: int, name: str, share: int = 1) -> None:
        super().__init__(size, name)
        self._share = share
        self._lanes: dict[tuple[str, str], _Lane] = {}
        self._lock = threading.Lock()

    def submit(
        self, fn: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Value]:
        if (work := current_work.get()) is None:
            return super().submit(fn, *args, **kwargs)
        job = _Job(partial(fn, *args, **kwargs))
        with self._lock:
            lane = self._lanes.setdefault(work, _Lane())
            lane.waiting.append(job)
            self._let_in(work, lane)
        if lane.waiting and not lane.watched:
            self._watch(work, lane)
        return job.outcome

    def _let_in(self, work: tuple[str, str], lane: _Lane) -> None:
        while lane.waiting and len(lane.running) < self._share:
            job = lane.waiting.popleft()
            try:
                super().submit(self._run, work, lane, job)
                lane.running.add(job)
            except RuntimeError:  # The pool was shut down.
                job.outcome.cancel()
        if not lane.running and self._lanes.get(work) is lane:
            del self._lanes[work]

    def _run(self, work: tuple[str, str], lane: _Lane, job: _Job) -> None:
        job.clock, settle = _cpu_clock(), None
        if job.outcome.set_running_or_notify_cancel():
            try:
                settle = partial(job.outcome.set_result, job.run())
            except BaseException as error:
                settle = partial(job.outcome.set_exception, error)
        with self._lock:
            lane.running.discard(job)
            self._let_in(work, lane)
        if settle:
            settle()

    def _watch(self, work: tuple[str, str], lane: _Lane) -> None:
        """While jobs wait in the lane, stops counting those that have used no processor since the last look."""
        with self._lock:
            for job in list(lane.running):
                if job.clock:
                    before, job.cpu_seconds = job.cpu_seconds, job.clock()
                    if lane.watched and before is not None and job.cpu_seconds - before < _IDLE_CPU_SECONDS:
                        lane.running.remove(job)
            self._let_in(work, lane)
            lane.watched = bool(lane.waiting)
        if lane.watched:
            with contextlib.suppress(RuntimeError):  # Submitted from a thread, which has no loop to look from.
                asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._watch, work, lane)


def _cpu_clock() -> Callable[[], float]:
    """This thread's, where another thread can read that. Else the whole process's."""
    if hasattr(time, "pthread_getcpuclockid") and hasattr(time, "clock_gettime"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.process_time
