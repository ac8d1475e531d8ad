"""One learner's view of the bus."""

import asyncio
import contextlib
import datetime as dt
import io
import os
import re
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from pydantic import ValidationError

from studybus import disk, pictures
from studybus.bus import subjects
from studybus.bus.calls import make_call
from studybus.bus.link import Link, Outgoing
from studybus.client.following import follow, replay
from studybus.client.waterfall import Waterfall, waterfall
from studybus.contracts import history
from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.costs import GET_COSTS, CostQuery, Costs
from studybus.contracts.events import AnyEvent, Approval, Control, Finished
from studybus.contracts.records import Nothing, Record, describe, is_id
from studybus.contracts.requests import (
    MAX_REQUEST_BYTES,
    MAX_TEXT_BYTES,
    MOST_IMAGES,
    Location,
    Request,
    Step,
    default_thread,
)
from studybus.errors import Invalid, NotFound
from studybus.settings import Settings
from studybus.telemetry import traceparent

if TYPE_CHECKING:
    from studybus.client.assignments import Assignments
    from studybus.client.classes import Classes
    from studybus.client.documents import Documents
    from studybus.client.plans import Plans
    from studybus.client.study import Study
    from studybus.contracts.allowances import Learners
    from studybus.contracts.documents import AddReport, Role

WAIT_SECONDS = 15


class RequestFields(TypedDict, total=False):
    steps: Sequence[Step | Mapping[str, Any]] | None
    id: str | None
    thread: str | None
    course: str | None
    timezone: str | None
    location: str | Location | None
    images: Sequence[str | os.PathLike[str]]
    """Files, or ids from `upload_image`."""
    reasoning: bool
    dry_run: bool


class Sent(Record):
    request: str
    thread: str


class Client:
    """Methods raise NotFound, Invalid or Unavailable. A request that fails is no exception: see its `status`."""

    def __init__(self, link: Link, learner: str = "me") -> None:
        if not is_id(learner):
            raise Invalid("A learner's name is 1 to 64 letters, digits, hyphens or underscores.")
        self.link = link
        self.learner = learner
        self.blobs = link.blobs

    def for_learner(self, learner: str) -> Self:
        """Another learner's client on the same connection."""
        return type(self)(self.link, learner)

    async def call(self, call: Call[Question, Answer], question: Question) -> Answer:
        return await make_call(self.link, call, self.learner, question, WAIT_SECONDS)

    async def ask(
        self,
        text: str | None = None,
        *,
        on_event: Callable[[AnyEvent], object] | None = None,
        **fields: Unpack[RequestFields],
    ) -> Finished:
        """Runs a request to its end. An `id` that was used before gives that run's outcome."""
        async with contextlib.aclosing(self.stream(text, **fields)) as events:
            async for event in events:
                if on_event:
                    on_event(event)
        assert isinstance(event, Finished)
        if any(artifact.truncated for artifact in event.artifacts):
            return await self.result(event.request) or event
        return event

    def stream(self, text: str | None = None, **fields: Unpack[RequestFields]) -> AsyncGenerator[AnyEvent, None]:
        """Sends a request, and yields its events up to `finished`."""
        images = fields.pop("images", ())
        if isinstance(images, str | os.PathLike) or len(images) > MOST_IMAGES:
            raise Invalid(f"A request takes a list of at most {MOST_IMAGES} pictures.")
        try:
            request = Request.model_validate({"text": text, **fields})
        except ValidationError as error:
            raise Invalid(f"The request is not valid: {describe(error)}.") from None
        request_id = request.id or _new_id()

        async def send() -> bool:
            uploaded = [await self._image_id(image) for image in images]
            await self._publish(request.model_copy(update={"images": uploaded}), request_id)
            return request.id is not None

        return follow(self.link, self.learner, request_id, send=send)

    async def send(self, request: Request) -> Sent:
        """Returns once the bus has stored the request, without waiting for it to run."""
        if request.id:
            with contextlib.suppress(NotFound):
                return Sent(request=request.id, thread=(await self.exchange(request.id)).thread)
        request_id = request.id or _new_id()
        await self._publish(request, request_id)
        return Sent(request=request_id, thread=request.thread or default_thread(self.learner, request_id))

    async def upload_image(self, content: bytes) -> str:
        """The id by which a request's `images` name this picture. It is kept for a day."""
        return await self.blobs.put(self.learner, io.BytesIO(await asyncio.to_thread(pictures.as_jpeg, content)))

    def events(self, request: str, after: int = 0) -> AsyncGenerator[AnyEvent, None]:
        """A request's events past the `seq` given, stored and then live, up to `finished`."""
        return follow(self.link, self.learner, _checked(request), after)

    async def replay(self, request: str, after: int = 0) -> list[AnyEvent]:
        """The events stored so far."""
        return (await replay(self.link, self.learner, _checked(request), after, WAIT_SECONDS)).events

    async def trace(self, request: str) -> Waterfall:
        """The handoffs so far. Only the outcome is left once the stream has let the events go."""
        await self.exchange(request)
        return waterfall(request, await self.replay(request))

    async def exchange(self, request: str) -> history.Exchange:
        return await self.call(history.GET_EXCHANGE, history.ById(id=_checked(request)))

    async def result(self, request: str) -> Finished | None:
        """The outcome, or None while the request runs."""
        return (await self.exchange(request)).finished

    async def approve(self, request: str, approval: str) -> None:
        await self._control(request, Control(action="approve", approval=approval))

    async def deny(self, request: str, approval: str | None = None) -> None:
        await self._control(request, Control(action="deny", approval=approval))

    async def cancel(self, request: str) -> None:
        await self._control(request, Control(action="cancel"))

    async def approvals(self) -> list[Approval]:
        """What waits for the learner's decision."""
        return (await self.call(history.LIST_APPROVALS, Nothing())).approvals

    async def threads(self, limit: int = 50, before: dt.datetime | None = None) -> list[history.ThreadSummary]:
        return (await self.call(history.LIST_THREADS, history.ThreadQuery(limit=limit, before=before))).threads

    async def thread(self, thread: str) -> history.Thread:
        return await self.call(history.GET_THREAD, history.ById(id=_checked(thread)))

    async def delete_thread(self, thread: str) -> None:
        from studybus.client.study import forget_exams

        await forget_exams(self, thread)
        await self.call(history.DELETE_THREAD, history.ById(id=_checked(thread)))

    async def artifact(self, artifact: str) -> AnyArtifact:
        return (await self.call(history.GET_ARTIFACT, history.ById(id=_checked(artifact)))).artifact

    async def memory(self) -> list[history.Fact]:
        return (await self.call(history.LIST_FACTS, Nothing())).facts

    async def costs(self, timezone: str | None = None) -> Costs:
        """What this learner's requests cost today and this month, by the server's clock unless a zone is given."""
        try:
            query = CostQuery(timezone=timezone)
        except ValidationError as error:
            raise Invalid(f"That is not valid: {describe(error)}.") from None
        return await self.call(GET_COSTS, query)

    async def learners(self) -> "Learners":
        """For operators: every learner, with their name, spending and storage."""
        from studybus.client.learners import list_learners

        return await list_learners(self)

    async def forget(self, fact: str) -> None:
        await self.call(history.FORGET_FACT, history.ById(id=_checked(fact)))

    async def add(
        self, *paths: str | os.PathLike[str], course: str | None = None, role: "Role | None" = None
    ) -> "AddReport":
        """Adds files or folders, and returns once they are searchable."""
        return await self.documents.add(*paths, course=course, role=role)

    @cached_property
    def documents(self) -> "Documents":
        from studybus.client.documents import Documents

        return Documents(self)

    @cached_property
    def classes(self) -> "Classes":
        from studybus.client.classes import Classes

        return Classes(self)

    @cached_property
    def study(self) -> "Study":
        from studybus.client.study import Study

        return Study(self)

    @cached_property
    def assignments(self) -> "Assignments":
        from studybus.client.assignments import Assignments

        return Assignments(self)

    @cached_property
    def plans(self) -> "Plans":
        from studybus.client.plans import Plans

        return Plans(self)

    async def _image_id(self, image: str | os.PathLike[str]) -> str:
        if isinstance(image, str) and re.fullmatch("[0-9a-f]{32}", image):
            return image
        try:
            with await asyncio.to_thread(open, image, "rb") as file:
                return await self.upload_image(await asyncio.to_thread(file.read, pictures.MOST_BYTES + 1))
        except OSError as error:
            raise Invalid(f"{os.fspath(image)} cannot be read: {error.strerror}.") from None
        except Invalid as error:
            raise Invalid(f"{os.fspath(image)}: {error.message}") from None

    async def _control(self, request: str, control: Control) -> None:
        await self.call(history.CONTROL, history.ControlOrder(request=_checked(request), control=control))

    async def _publish(self, request: Request, request_id: str) -> None:
        try:
            body = request.model_copy(update={"id": request_id}).model_dump_json(exclude_defaults=True).encode()
        except ValueError:
            raise Invalid("The request holds something that is not text or JSON.") from None
        if len(body) > MAX_TEXT_BYTES:
            raise Invalid(f"A request holds at most {MAX_TEXT_BYTES >> 20} MiB. Add longer text as a document.")
        headers = {subjects.MESSAGE_ID: f"{self.learner}/{request_id}"}
        if parent := traceparent():
            headers[subjects.TRACEPARENT] = parent
        disk.need_room()
        message = Outgoing(self.learner, subjects.requests(self.learner), body, headers)
        await self.link.store(message, WAIT_SECONDS, MAX_REQUEST_BYTES)


@contextlib.asynccontextmanager
async def connect(learner: str = "me", *, settings: Settings | None = None) -> AsyncIterator[Client]:
    """Connects to the running studybus that the settings name. Raises NotRunning where there is none."""
    link = await Link.open(settings or Settings.load())
    try:
        yield Client(link, learner)
    finally:
        await link.close()


def _new_id() -> str:
    return uuid.uuid4().hex[:16]


def _checked(name: str) -> str:
    if not is_id(name):
        raise NotFound(f"There is nothing called {name[:80]!r}: an id is letters, digits, hyphens and underscores.")
    return name
