"""Taking messages from a durable consumer: heartbeats, acks and draining."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from faststream import AckPolicy
from faststream.nats import JStream
from nats.aio.msg import Msg

from studybus.bus import subjects
from studybus.bus.host import BusHost
from studybus.bus.retrying import TRANSIENT_ERRORS, retry
from studybus.bus.settings import BusSettings
from studybus.bus.streams import FILLER
from studybus.fairness import current_work

log = logging.getLogger(__name__)
_REMEMBERED = 4096


class Intake:
    """Runs `handle` in a task for each message, and acks when it returns.

    The consumer's `max_ack_pending` bounds the tasks. None waits in a queue, so every one has a heartbeat.
    """

    def __init__(self, settings: BusSettings, handle: Callable[[Msg], Awaitable[None]]) -> None:
        self._settings = settings
        self._handle = handle
        self._held: dict[str, tuple[Msg, asyncio.Task[None]]] = {}
        self._done: dict[str, None] = {}

    async def start(self, host: BusHost, stream: str, consumer: str, subject: str) -> None:
        self._consumer, self._only = consumer, None if "*" in subject else subject
        self._subscriber = host.broker.subscriber(
            subject,
            queue=consumer,
            stream=JStream(stream, declare=False),
            ack_policy=AckPolicy.MANUAL,
            no_reply=True,
            decoder=_raw,
        )
        self._subscriber(self._on_message)
        self._questions = await host.link.connection.subscribe(subjects.holding(consumer), cb=self._say_if_held)
        await retry(self._subscriber.start)
        self._heartbeat = asyncio.create_task(self._send_in_progress())

    async def stop(self, seconds: float) -> None:
        """Lets what is held finish, then hands the rest back for another replica."""
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await self._subscriber.stop()
        if self._held:
            await asyncio.wait([task for _, task in self._held.values()], timeout=seconds)
        self._heartbeat.cancel()
        for message, task in list(self._held.values()):
            task.cancel()
            await asyncio.wait([task], timeout=2)
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await message.nak()
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await self._questions.unsubscribe()

    async def _say_if_held(self, question: Msg) -> None:
        if question.data.decode(errors="replace") in self._held:
            await question.respond(b"yes")

    async def _on_message(self, message: Msg) -> None:
        key = key_of(message)
        # After a power cut, a number that this consumer still awaited may belong to a filler or to another's message.
        is_stray = FILLER in (message.headers or ()) or self._only not in (None, message.subject)
        if is_stray or key in self._done:
            await message.ack()
        elif key not in self._held:
            # A process that was paused, or cut off, finds redeliveries of what it already holds.
            self._held[key] = (message, asyncio.create_task(self._handle_and_ack(key, message)))

    async def _handle_and_ack(self, key: str, message: Msg) -> None:
        current_work.set(((message.headers or {}).get(subjects.MESSAGE_ID, "").partition("/")[0], self._consumer))
        try:
            await self._handle(message)
            self._done[key] = None
            if len(self._done) > _REMEMBERED:
                del self._done[next(iter(self._done))]
            await message.ack()
        except Exception as error:
            log.warning("A message is left for redelivery", exc_info=error)
        finally:
            del self._held[key]

    async def _send_in_progress(self) -> None:
        while True:
            await asyncio.sleep(self._settings.ack_seconds / 4)
            for message, _ in list(self._held.values()):
                with contextlib.suppress(*TRANSIENT_ERRORS):
                    await message.in_progress()


def key_of(message: Msg) -> str:
    """The same for every delivery of a message, and another for one that got its number after a power cut."""
    # The ack subject ends in: deliveries, stream sequence, consumer sequence, time stored, pending.
    _, _, seq, _, stored, _ = message.reply.rsplit(".", 5)
    return f"{seq}.{stored}"


def deliveries(message: Msg) -> int:
    return int(message.reply.rsplit(".", 5)[1])


async def _raw(message: Any) -> Any:
    return message.raw_message
