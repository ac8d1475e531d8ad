"""Which replica holds an index. Each listens under the names of those that it holds, so NATS alone keeps the list."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from studybus.agents.host import Host
from studybus.agents.service import Handler
from studybus.bus.calls import Answering, make_call
from studybus.bus.host import BusHost
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.records import derived_id
from studybus.errors import Unavailable
from studybus_services.library.classes.access import Shelf

MOST_TAKEN = 32
"""Calls from other replicas that one has in hand. Past this they build the index too, so that a busy class spreads."""
_DRAIN_SECONDS = 2


class Holders:
    """Off the bus, as in the harness, there are no other replicas."""

    def __init__(self, host: Host, handlers: Mapping[Call[Any, Any], Handler]) -> None:
        self._link = host.link if isinstance(host, BusHost) else None
        limited = {call: self._unless_busy(handler) for call, handler in handlers.items()}
        self._answering = self._link and Answering(self._link, "library", limited)
        self._held = set[Shelf]()
        self._taken = 0

    async def ask(self, shelf: Shelf, call: Call[Question, Answer], learner: str, question: Question) -> Answer | None:
        """None where this replica is to answer: it holds the index, none does, or the one that does is busy or dies.

        The call is the learner's there too, so that replica decides for itself what they may read.
        """
        if self._link and shelf not in self._held:
            with contextlib.suppress(Unavailable):
                return await make_call(self._link, replace(call, service=_name(shelf)), learner, question, 0)
        return None

    async def hold(self, shelf: Shelf) -> None:
        self._held.add(shelf)
        if self._answering:
            await self._answering.listen(_name(shelf))

    async def release(self, shelf: Shelf) -> None:
        self._held.discard(shelf)
        if self._answering:
            await self._answering.stop_listening(_name(shelf))

    async def stop(self) -> None:
        if answering := self._answering:
            self._answering = None
            await answering.stop(_DRAIN_SECONDS)

    def _unless_busy(self, handler: Handler) -> Handler:
        async def take(learner: str, question: Any) -> Any:
            if self._taken >= MOST_TAKEN:
                raise Unavailable("This replica of the library is busy.")
            self._taken += 1
            try:
                return await handler(learner, question)
            finally:
                self._taken -= 1

        return take


def _name(shelf: Shelf) -> str:
    return f"index-{derived_id(shelf.owner, shelf.lent, *shelf.courses)}"
