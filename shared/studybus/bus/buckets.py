"""The two buckets that every process follows: requests that ended early, and agents' cards.

Each is read whole at the start and after a reconnect, and followed by a plain subscription in between.
"""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping

from nats.aio.msg import Msg
from nats.js.errors import NotFoundError
from pydantic import ValidationError

from studybus.bus.link import Link, Outgoing
from studybus.bus.retrying import retry
from studybus.bus.streams import CARDS, ENDED
from studybus.contracts.catalogue import AgentCard


def ended_notice(learner: str, request: str) -> Outgoing:
    return Outgoing(learner, f"$KV.{ENDED}.{learner}.{request}", b"1")


async def _keys(link: Link, bucket: str) -> list[str]:
    state = (await link.js.stream_info(f"KV_{bucket}", subjects_filter=">")).state
    return list(state.subjects or ())


class EndedRequests:
    """Aborts the hops of requests that were cancelled or ran out of time."""

    def __init__(self, link: Link, life: float) -> None:
        self._link = link
        self._life = life
        self._ended: dict[str, float] = {}
        self._scopes: dict[str, list[asyncio.Timeout]] = defaultdict(list)

    async def start(self) -> None:
        await self._link.listen(f"$KV.{ENDED}.>", self._heard)
        await self.reload()

    async def reload(self) -> None:
        for subject in await retry(lambda: _keys(self._link, ENDED)):
            self._end(subject)

    def has(self, learner: str, request: str) -> bool:
        return f"{learner}.{request}" in self._ended

    @contextlib.contextmanager
    def aborting(self, learner: str, request: str, scope: asyncio.Timeout) -> Iterator[None]:
        """Makes `scope` expire when the request ends."""
        key = f"{learner}.{request}"
        self._scopes[key].append(scope)
        try:
            yield
        finally:
            self._scopes[key].remove(scope)
            if not self._scopes[key]:
                del self._scopes[key]

    async def _heard(self, message: Msg) -> None:
        self._end(message.subject)

    def _end(self, subject: str) -> None:
        key, now = subject.split(".", 2)[2], time.monotonic()
        self._ended.setdefault(key, now)
        while self._ended[oldest := next(iter(self._ended))] < now - self._life and oldest != key:
            del self._ended[oldest]
        for scope in self._scopes.get(key, ()):
            if not scope.expired():
                scope.reschedule(0)


class Catalogue:
    """A card outlives its agent by a week, so that a request for a stopped agent waits for it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._cards: dict[str, AgentCard] = {}
        self._lock = asyncio.Lock()
        self._following = False
        self._forgetting = False
        self.stale = True

    async def publish(self, card: AgentCard, *, replace: bool = True) -> None:
        headers = {} if replace else {"Nats-Expected-Last-Subject-Sequence": "0"}
        await self._link.store(Outgoing("", f"$KV.{CARDS}.{card.name}", card.model_dump_json().encode(), headers))

    def forget_expired(self) -> None:
        """Not at every reload: a card that a power cut took is about to be published again."""
        self.stale = self._forgetting = True

    async def cards(self) -> Mapping[str, AgentCard]:
        if self.stale:
            async with self._lock:
                if self.stale:
                    await retry(self._load)
        return self._cards

    async def _load(self) -> None:
        if not self._following:
            await self._link.listen(f"$KV.{CARDS}.>", self._heard)
            self._following = True
        known_before, listed = set(self._cards), await _keys(self._link, CARDS)
        for subject in listed:
            with contextlib.suppress(NotFoundError):
                self._keep((await self._link.js.get_last_msg(f"KV_{CARDS}", subject)).data or b"")
        if self._forgetting:
            expired = known_before - {subject.rsplit(".", 1)[1] for subject in listed}
            self._cards = {name: card for name, card in self._cards.items() if name not in expired}
        self.stale = self._forgetting = False

    async def _heard(self, message: Msg) -> None:
        self._keep(message.data)

    def _keep(self, body: bytes) -> None:
        with contextlib.suppress(ValidationError):
            card = AgentCard.model_validate_json(body)
            # A new dict in name order: readers keep a steady view, and prompts built from it stay cacheable.
            self._cards = dict(sorted((self._cards | {card.name: card}).items()))
