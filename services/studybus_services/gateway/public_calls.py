"""Serves `studybus.v1.calls`. Each goes through the learner's client, so it gives no more than HTTP does."""

import asyncio
import contextlib
import io
import logging
import tempfile
from typing import BinaryIO, cast

from nats.aio.msg import Msg

from studybus.bus import subjects
from studybus.bus.events import fitted
from studybus.bus.link import MAX_BODY_BYTES
from studybus.bus.retrying import TRANSIENT_ERRORS
from studybus.client.client import Client
from studybus.contracts import documents, history, planning, reviewing
from studybus.contracts import public_calls as calls
from studybus.contracts.records import Input, Record
from studybus.errors import Failed, NotFound
from studybus.time_zones import local_zone
from studybus_services.gateway import problems
from studybus_services.gateway.state import GatewayState

log = logging.getLogger(__name__)
_PAGE_BYTES = MAX_BODY_BYTES - 16 * 1024


class PublicCalls:
    def __init__(self, state: GatewayState) -> None:
        self._state = state
        self._link = state.host.link
        self._working: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        subject = subjects.public_call("*", "*")
        self._subscription = await self._link.connection.subscribe(subject, queue="gateway", cb=self._on_message)

    async def stop(self, seconds: float) -> None:
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await asyncio.wait_for(self._subscription.drain(), 2)  # type: ignore[no-untyped-call]
        if self._working:
            await asyncio.wait(self._working, timeout=seconds)
        for task in self._working:
            task.cancel()

    async def _on_message(self, message: Msg) -> None:
        task = asyncio.create_task(self._reply(message))
        self._working.add(task)
        task.add_done_callback(self._working.discard)

    async def _reply(self, message: Msg) -> None:
        try:
            body = (await self._answer(message)).model_dump_json().encode()
            if len(body) > MAX_BODY_BYTES:
                raise Failed("The reply would not fit a message. Ask for less, or over HTTP.", code="too_large")
        except Exception as error:
            if not isinstance(error, problems.EXPECTED):
                log.exception("A public call failed")
            body = problems.failure_of(error).model_dump_json().encode()
        if message.reply:
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await self._link.connection.publish(message.reply, body)

    async def _answer(self, message: Msg) -> Record:
        # Only the subject names the learner, as that is what a publisher's permissions hold it to.
        learner, name = message.subject.split(".")[-2:]
        bus = Client(self._link, learner)
        self._state.calls.spend(learner)
        if name not in calls.PUBLIC_CALLS:
            raise NotFound(f"There is no such call. Use one of: {', '.join(calls.PUBLIC_CALLS)}.")
        asked = calls.PUBLIC_CALLS[name][0].model_validate_json(message.data or b"{}")
        if isinstance(asked, calls.NewDocument):
            with self._state.uploads.held_by(learner):
                return await _add(bus, asked)
        return await _run(bus, asked)


async def _run(bus: Client, asked: Input) -> Record:
    match asked:
        case calls.NewPart():
            return calls.Part(part=await bus.blobs.put(bus.learner, io.BytesIO(calls.decoded(asked.base64))))
        case calls.WhichDocuments():
            return documents.DocumentList(documents=list(await bus.documents.list(asked.course)))
        case calls.Query():
            return await bus.documents.search(asked.query, course=asked.course, limit=asked.limit)
        case calls.WhichThreads():
            return history.Threads(threads=await bus.threads(asked.limit, asked.before))
        case calls.WhichThread():
            return _page(await bus.thread(asked.thread), asked.offset)
        case calls.GivenAnswer():
            return await bus.study.answer(**dict(asked))
        case calls.WhichExam():
            return await bus.study.hand_in(**dict(asked))
        case calls.WhichCards():
            zone = {"timezone": asked.timezone or local_zone() or "UTC"}
            return await bus.call(reviewing.LIST_CARDS, reviewing.CardQuery.model_validate(dict(asked) | zone))
        case calls.GivenRating():
            return await bus.study.review_card(**dict(asked))
        case calls.WhichPlans():
            return planning.CurrentPlans(plans=await bus.plans.current(**dict(asked)))
        case calls.GivenTick():
            return await bus.plans.tick(**dict(asked))
    raise TypeError(f"Nothing answers {type(asked).__name__}")


async def _add(bus: Client, new: calls.NewDocument) -> documents.Added:
    with tempfile.SpooledTemporaryFile(MAX_BODY_BYTES) as file:
        if new.parts:
            await _join(bus, new.name, new.parts, cast(BinaryIO, file))
        else:
            file.write(calls.decoded(new.base64 or "") if new.text is None else new.text.encode())
        file.seek(0)
        return await bus.documents.add_stream(new.name, cast(BinaryIO, file), course=new.course, role=new.role)


async def _join(bus: Client, name: str, parts: list[str], into: BinaryIO) -> None:
    """The parts are left to expire, so that the call can be repeated."""
    most_mb = (await bus.call(documents.CHECK_FILES, documents.FileNames(names=[]))).max_file_mb
    for part in parts:
        await bus.blobs.get(bus.learner, part, into)
        if into.tell() > most_mb * 2**20:
            raise Failed(f"{name} is over the limit of {most_mb:g} MB. Split it, and add the parts.", code="unreadable")


def _page(thread: history.Thread, offset: int) -> calls.ThreadPage:
    size, fitting = 0, list[history.Exchange]()
    for whole in thread.exchanges[offset:]:
        exchange = whole.model_copy(update={"finished": whole.finished and fitted(whole.finished)})
        size += len(exchange.model_dump_json().encode())
        if fitting and size > _PAGE_BYTES:
            break
        fitting.append(exchange)
    return calls.ThreadPage.model_validate(dict(thread) | {"exchanges": fitting, "total": len(thread.exchanges)})
