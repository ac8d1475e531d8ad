"""Tells learners which service their request waits for, and keeps the backlog's gauges."""

from nats.js.errors import NotFoundError

from studybus.bus import metrics, subjects
from studybus.bus.handoffs import HopId
from studybus.bus.host import BusHost
from studybus.bus.presence import queues
from studybus.bus.streams import HANDOFFS
from studybus.contracts.events import Waiting
from studybus.storage.database import Database
from studybus_services.history.records import is_running

_TOLD_A_ROUND = 200


class BacklogMonitor:
    def __init__(self, host: BusHost, db: Database) -> None:
        self._host = host
        self._db = db
        self._told_up_to: dict[str, int] = {}

    async def check(self) -> None:
        for agent, queue in (await queues(self._host.link)).items():
            metrics.backlog.labels(agent).set(queue.backlog)
            metrics.listening.labels(agent).set(queue.listening)
            if queue.backlog and not queue.listening:
                await self._announce_wait(agent, max(queue.oldest, self._told_up_to.get(agent, 0) + 1))

    async def _announce_wait(self, agent: str, seq: int) -> None:
        for _ in range(_TOLD_A_ROUND):
            try:
                message = await self._host.link.js.get_msg(HANDOFFS, seq, subjects.handoffs(agent), next=True)
            except NotFoundError:
                return
            hop = HopId.read(message.headers)
            if hop is not None and await self._db.read(is_running, hop.learner, hop.request):
                await self._host.emit(hop.learner, Waiting(request=hop.request, on=agent, hop=hop.hop))
            self._told_up_to[agent] = message.seq or seq
            seq = self._told_up_to[agent] + 1
