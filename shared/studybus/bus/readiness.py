"""What /readyz asks. Each check raises Unavailable, with the cause."""

import asyncio
import contextlib
import time
from collections.abc import Iterator

from nats.aio.msg import Msg

from studybus import disk
from studybus.agents.agent import Agent
from studybus.agents.service import Service
from studybus.bus import subjects
from studybus.bus.link import Link
from studybus.bus.retrying import TRANSIENT_ERRORS, as_unavailable
from studybus.bus.streams import CONTROLS, EVENTS, HANDOFFS, REQUESTS, missing_messages
from studybus.contracts.envelope import HISTORY, ROUTER
from studybus.errors import Unavailable

_SECONDS = 2
_TRUSTED_SECONDS = 0.5
_ROOM_FOR_A_REQUEST = 64 * 1024


class Readiness:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.services: list[Service] = []
        self._whole: asyncio.Task[str | None] | None = None
        self._asked = 0.0

    async def of_process(self) -> None:
        """This process can do its part: the bus stores and delivers for it, and its databases take writes."""
        disk.need_room()
        if not self._link.connection.is_connected:
            raise Unavailable("The bus cannot be reached just now.")
        with _naming_the_cause():
            async with asyncio.timeout(_SECONDS):
                await self._bus_works()
        for service in self.services:
            await _database_works(service)

    async def of_requests(self) -> None:
        """A request can run: this process is ready, and so are history and the router, which every request passes."""
        # Anyone may ask the gateway, so askers share one look.
        if self._whole is None or (self._whole.done() and time.monotonic() - self._asked > _TRUSTED_SECONDS):
            self._whole, self._asked = asyncio.create_task(self._first_fault()), time.monotonic()
        if fault := await asyncio.shield(self._whole):
            raise Unavailable(fault)

    async def answer(self, message: Msg) -> None:
        """To another process's `of_requests`: nothing, or the cause."""
        try:
            await self.of_process()
            cause = ""
        except Unavailable as error:
            cause = error.message
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await message.respond(cause.encode())

    async def _first_fault(self) -> str | None:
        try:
            await self.of_process()
        except Unavailable as error:
            return error.message
        for name in (HISTORY, ROUTER):
            try:
                if cause := (await self._link.connection.request(ready_subject(name), b"", _SECONDS + 1)).data:
                    return cause.decode()
            except TRANSIENT_ERRORS:
                return f"The {name} service does not answer."
        return None

    async def _bus_works(self) -> None:
        js, last = self._link.js, {}
        for name in (REQUESTS, CONTROLS, HANDOFFS, EVENTS):
            info = await js.stream_info(name)
            limit = info.config.max_bytes or 0
            if name in (REQUESTS, HANDOFFS) and 0 < limit < info.state.bytes + _ROOM_FOR_A_REQUEST:
                raise Unavailable("The bus is full. Try again later, or raise STUDYBUS_STREAM_MB.")
            last[name] = info.state.last_seq
        for stream, name in (each for service in self.services for each in _consumers(service)):
            consumer = await js.consumer_info(stream, name)
            seems_ahead = consumer.delivered and consumer.delivered.stream_seq > last[stream]
            if not consumer.push_bound or (seems_ahead and await missing_messages(js, stream)):
                raise Unavailable("The bus's store was damaged, and is being repaired.")


def ready_subject(service: str) -> str:
    return f"{subjects.ping(service)}.ready"


def _consumers(service: Service) -> list[tuple[str, str]]:
    if service.name == HISTORY:
        return [(HANDOFFS, HISTORY), (REQUESTS, "requests"), (CONTROLS, "controls")]
    return [(HANDOFFS, service.name)] if isinstance(service, Agent) else []


async def _database_works(service: Service) -> None:
    if service.tables is None or not service.tables.tables:
        return
    import sqlalchemy as sa

    nothing = service.tables.sorted_tables[0].delete().where(sa.false())

    def try_writing(connection: sa.Connection) -> None:
        # A read-only PostgreSQL refuses this. SQLite would wait for its one writer, and fails only with its disk.
        connection.execute(nothing if connection.dialect.name == "postgresql" else sa.select(1)).close()

    try:
        await asyncio.wait_for(service.db.read(try_writing), _SECONDS)
    except (Unavailable, TimeoutError):
        raise Unavailable(f"The {service.name} service cannot use its database.") from None


@contextlib.contextmanager
def _naming_the_cause() -> Iterator[None]:
    try:
        yield
    except TRANSIENT_ERRORS as error:
        raise as_unavailable(error) from error
