"""Agents that are gone for good: they stop being offered, and what waits for them fails."""

import contextlib
import logging
from collections import Counter

from nats.aio.msg import Msg
from nats.js.errors import NotFoundError
from pydantic import Field

from studybus.agents.handoff import fail
from studybus.bus import subjects
from studybus.bus.handoffs import HopId, incoming, outgoing
from studybus.bus.host import BusHost
from studybus.bus.presence import Queue, has_process, queues
from studybus.bus.retrying import every
from studybus.bus.streams import HANDOFFS
from studybus.contracts.checking import CRITIC
from studybus.contracts.envelope import HISTORY, ROUTER
from studybus.errors import Failed, NotFound
from studybus.registry import expected_services
from studybus.settings import SettingsGroup

log = logging.getLogger(__name__)
_RENEW_SECONDS = 3600


class MissingSettings(SettingsGroup):
    missing_seconds: float = Field(default=120, gt=0)
    awaited_agents: str = Field(default="", description="Those that run elsewhere and scale to zero, comma-separated")


class MissingAgents:
    """An agent that is installed here, or named as awaited, is never missing: it may be restarting or scaled to zero.

    Any other is missing once no process has served it for a while, and until one does.
    """

    def __init__(self, host: BusHost) -> None:
        settings = host.settings.group(MissingSettings)
        named = (name.strip() for name in settings.awaited_agents.split(","))
        self._host = host
        self._awaited = {HISTORY, ROUTER, CRITIC, *expected_services(host.settings), *named}
        self._patience = settings.missing_seconds
        self._round_seconds = min(5, self._patience / 4)
        # Counted in rounds, so that the time for which the bus itself was down does not count.
        self._rounds_away = Counter[str]()
        self._rounds = 0

    async def watch(self) -> None:
        await every(self._round_seconds, self._check_agents)

    async def _check_agents(self) -> None:
        link, cards = self._host.link, await self._host.catalogue()
        renewing = self._rounds % round(_RENEW_SECONDS / self._round_seconds) == 0
        self._rounds += 1
        for agent, queue in (await queues(link)).items():
            awaited, card = agent in self._awaited, cards.get(agent)
            if queue.listening or awaited or await has_process(link, agent):
                self._rounds_away[agent] = 0
                # A card expires, and an agent that is scaled to zero cannot renew its own.
                if card and (card.missing or (renewing and awaited and not queue.listening)):
                    await self._host.cards.publish(card.model_copy(update={"missing": False}))
                continue
            self._rounds_away[agent] += 1
            overdue = self._rounds_away[agent] * self._round_seconds > self._patience
            if overdue and card and not card.missing:
                log.warning("The agent %s is not running, and is no longer offered", agent)
                await self._host.cards.publish(card.model_copy(update={"missing": True}))
            if queue.backlog and (overdue or (card and card.missing)):
                await self._fail_waiting(agent, queue)

    async def _fail_waiting(self, agent: str, queue: Queue) -> None:
        js, subject = self._host.link.js, subjects.handoffs(agent)
        with contextlib.suppress(NotFoundError):
            while True:
                stored = await js.get_msg(HANDOFFS, queue.oldest, subject, next=True)
                message = Msg(self._host.link.connection, subject, data=stored.data or b"", headers=stored.headers)
                await self._fail_hop(agent, message)
                # Or the agent would do the work after all, if it came back.
                await js.delete_msg(HANDOFFS, stored.seq or 0)

    async def _fail_hop(self, agent: str, message: Msg) -> None:
        """As the agent itself would. A hop that it did finish has taken the next id, and the stream drops this one."""
        link, hop = self._host.link, HopId.read(message.headers)
        if hop is None or self._host.ended.has(hop.learner, hop.request):
            return
        error = Failed(f"The {agent} agent is not running, and seems to have been removed.", code="agent_missing")
        with contextlib.suppress(NotFound, ValueError):
            failed = fail(await incoming(link, hop, message), error)
            await link.store(outgoing(failed, (message.headers or {}).get(subjects.TRACEPARENT)))
