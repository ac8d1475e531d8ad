"""Short calls over core NATS. No responder is never an empty answer: the caller waits."""

import asyncio
import contextlib
import logging
from typing import Any

from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import NoRespondersError
from pydantic import ValidationError

from studybus import errors
from studybus.agents.host import OnWait
from studybus.agents.service import Handler
from studybus.bus import subjects
from studybus.bus.link import Link
from studybus.bus.retrying import TRANSIENT_ERRORS, retry
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.records import Problem, describe, is_id

log = logging.getLogger(__name__)
_KINDS = (errors.NotFound, errors.Invalid, errors.Declined, errors.Unavailable, errors.Failed)
_PULSE_SECONDS = 1.5


async def make_call(
    link: Link,
    call: Call[Question, Answer],
    learner: str,
    question: Question,
    wait_seconds: float,
    on_wait: OnWait | None = None,
) -> Answer:
    subject, whole = subjects.call(call.service, call.name, learner), question.model_dump_json().encode()
    body, headers = await link.pack(learner, whole, {})

    async def attempt() -> Answer:
        try:
            reply = await _request(link, call, subject, body, headers)
        except NoRespondersError:
            raise errors.Unavailable(f"The {call.service} service is not running.") from None
        if reply.headers and (kind := reply.headers.get(subjects.ERROR)):
            problem = Problem.model_validate_json(reply.data)
            error = next((known for known in _KINDS if known.__name__ == kind), errors.Failed)
            raise error(problem.message, code=problem.code)
        answer = await link.unpack(learner, reply)
        await link.release(learner, reply.headers)
        return call.answer.model_validate_json(answer)

    answer = await retry(attempt, wait_seconds, on_wait and (lambda: on_wait(call.service)))
    await link.release(learner, headers)
    return answer


async def _request(link: Link, call: Call[Any, Any], subject: str, body: bytes, headers: dict[str, str]) -> Msg:
    """The replica that has the call sends a pulse while it works, so its death is noticed in seconds."""
    if not link.connection.is_connected:
        raise errors.Unavailable("The bus cannot be reached just now.")
    try:
        with link.replies.expect(4 * _PULSE_SECONDS) as answer:
            await link.connection.publish(subject, body, answer.subject, headers or None)
            async with asyncio.timeout(call.seconds):
                return await answer.reply()
    except TimeoutError:
        raise errors.Unavailable(f"The {call.service} service did not answer in time.") from None


class Answering:
    """Serves one service's calls, each in its own task."""

    def __init__(self, link: Link, service: str, handlers: dict[Call[Any, Any], Handler]) -> None:
        self._link = link
        self._service = service
        self._handlers = {call.name: (call, handler) for call, handler in handlers.items()}
        self._working: dict[asyncio.Task[None], Msg] = {}
        self._subscriptions: dict[str, Subscription] = {}
        self._subscribing = asyncio.Lock()
        self._pulse: asyncio.Task[None] | None = None

    async def start(self) -> None:
        await self.listen(self._service)

    async def listen(self, name: str) -> None:
        """Takes the calls that are sent to a service of this name, in turn with the others that listen for them."""
        self._pulse = self._pulse or asyncio.create_task(self._keep_pulse())
        async with self._subscribing:
            if name not in self._subscriptions:
                subscribe = self._link.connection.subscribe
                self._subscriptions[name] = await subscribe(subjects.call(name, "*", "*"), name, self._on_message)

    async def stop_listening(self, name: str) -> None:
        """Calls that are already on their way are still answered."""
        if subscription := self._subscriptions.pop(name, None):
            with contextlib.suppress(*TRANSIENT_ERRORS):
                await asyncio.wait_for(subscription.drain(), 2)  # type: ignore[no-untyped-call]

    async def stop(self, seconds: float) -> None:
        await asyncio.gather(*map(self.stop_listening, list(self._subscriptions)))
        if self._working:
            await asyncio.wait(self._working, timeout=seconds)
        for task in filter(None, (self._pulse, *self._working)):
            task.cancel()

    async def _on_message(self, message: Msg) -> None:
        task = asyncio.create_task(self._answer(message))
        self._working[task] = message
        task.add_done_callback(self._working.pop)

    async def _keep_pulse(self) -> None:
        while True:
            await asyncio.sleep(_PULSE_SECONDS)
            for message in list(self._working.values()):
                with contextlib.suppress(*TRANSIENT_ERRORS):
                    await self._link.connection.publish(message.reply)

    async def _answer(self, message: Msg) -> None:
        name, learner = message.subject.split(".")[-2:]
        try:
            body, headers = await self._link.pack(learner, await self._call_handler(name, learner, message), {})
        except Exception as caught:
            error = _as_told(caught, self._service, name)
            kind = next((known for known in _KINDS if isinstance(error, known)), errors.Failed)
            body = Problem(code=error.code, message=error.message[:2000]).model_dump_json().encode()
            headers = {subjects.ERROR: kind.__name__}
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await self._link.connection.publish(message.reply, body, headers=headers or None)

    async def _call_handler(self, name: str, learner: str, message: Msg) -> bytes:
        if name not in self._handlers or not is_id(learner):
            raise errors.Invalid(f"The {self._service} service has no call {name} for that learner.")
        call, handler = self._handlers[name]
        try:
            question = call.question.model_validate_json(await self._link.unpack(learner, message))
        except ValidationError as error:
            raise errors.Invalid(f"{describe(error)}.") from None
        answer: bytes = (await handler(learner, question)).model_dump_json().encode()
        return answer


def _as_told(error: Exception, service: str, name: str) -> errors.StudybusError:
    if isinstance(error, errors.StudybusError):
        return error
    if isinstance(error, TRANSIENT_ERRORS):
        return errors.Unavailable(f"The {service} service cannot reach the bus just now.")
    log.error("The call %s failed", name, exc_info=error)
    return errors.Failed(f"The {service} service hit an internal error. Its log has the cause.", code="internal_error")
