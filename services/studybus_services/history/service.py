"""The history service: its consumers, its sweeps and its calls."""

import asyncio
import contextlib
import datetime as dt
import json
from collections.abc import Callable

import sqlalchemy as sa
from nats.aio.msg import Msg

from studybus.agents.service import answers
from studybus.bus import metrics, streams, subjects
from studybus.bus.events import fitted, last_seq, read_stored
from studybus.bus.intake import Intake
from studybus.bus.link import MAX_BODY_BYTES
from studybus.bus.retrying import TRANSIENT_ERRORS, every, retry
from studybus.bus.settings import BusSettings, LimitSettings, deadline_seconds
from studybus.contracts import history
from studybus.contracts.courses import Move, follow_call
from studybus.contracts.events import Control
from studybus.contracts.records import Nothing, is_id
from studybus.contracts.requests import Request
from studybus.errors import Failed, NotFound
from studybus.registry import BUILT_IN_RECIPIENTS
from studybus.settings import Settings
from studybus.time_zones import local_zone
from studybus_services.history import recall, records, renaming, scrubbing, spending, stranded, tables
from studybus_services.history.admission import Terms
from studybus_services.history.backlog import BacklogMonitor
from studybus_services.history.inbox import Inbox
from studybus_services.history.missing import MissingAgents
from studybus_services.history.recovery import Recovery
from studybus_services.history.settings import HistorySettings

_KEPT_SEQ = 2**53 - 1
"""The `seq` of a `finished` that only the database still has: past any other, and exact in JavaScript."""


class History(spending.KeepsSpending):
    name = "history"
    tables = tables.metadata

    async def start(self) -> None:
        host, settings = self.host, self.host.settings
        _ = self.caps  # A wrong setting stops the start, not the first request.
        terms = _terms(lambda: host.settings)
        await retry(lambda: streams.declare_everything(host.link.js, settings, BUILT_IN_RECIPIENTS))
        self._declared_life = streams.request_life(settings)
        self._inbox = inbox = Inbox(host, self.db, terms)
        recovery = Recovery(host, self.db, terms, inbox)
        await retry(recovery.start)
        self._intakes = []
        for handle, *source in (
            (inbox.on_hop, streams.HANDOFFS, self.name, subjects.handoffs(self.name)),
            (recovery.on_request, streams.REQUESTS, "requests", subjects.requests("*")),
            (inbox.on_control, streams.CONTROLS, "controls", subjects.control("*", "*")),
        ):
            self._intakes.append(Intake(settings.group(BusSettings), handle))
            await self._intakes[-1].start(host, *source)
        await host.link.listen(subjects.replay("*", "*"), self._answer_replay, queue=self.name)
        rounds = (inbox.publisher.sweep, inbox.end_overdue, BacklogMonitor(host, self.db).check, recovery.recover)
        self._rounds = [asyncio.create_task(every(1, work)) for work in rounds]
        self._rounds.append(asyncio.create_task(every(1, recovery.unread.read_again)))
        self._rounds.append(asyncio.create_task(every(0.5, recovery.look_at_disk)))
        self._rounds.append(asyncio.create_task(every(5, self._measure_streams)))
        self._rounds.append(asyncio.create_task(every(5, self._fit_streams)))
        self._rounds.append(asyncio.create_task(MissingAgents(host).watch()))
        metrics.expect_outcomes()

    async def drain(self, seconds: float) -> None:
        await asyncio.gather(*(intake.stop(min(seconds, 10)) for intake in self._intakes))

    async def stop(self) -> None:
        for task in self._rounds:
            task.cancel()
        self._inbox.publisher.stop()
        with contextlib.suppress(*TRANSIENT_ERRORS):
            await self._inbox.publisher.forget_sent()

    @classmethod
    def end_unfinished(cls, connection: sa.Connection) -> None:
        stranded.end_unfinished(connection, _terms(lambda: Settings.load({})))

    @answers(history.REPLAY)
    async def replay(self, learner: str, query: history.ReplayQuery) -> history.Replay:
        return await self._replay(learner, query.request, query.after)

    @answers(history.CONTROL)
    async def control(self, learner: str, order: history.ControlOrder) -> Nothing:
        await self._inbox.control(learner, order.request, order.control)
        return Nothing()

    @answers(history.ABANDON)
    async def abandon(self, learner: str, letter: history.DeadLetter) -> Nothing:
        await self._inbox.abandon(learner, letter)
        return Nothing()

    @answers(history.GET_EXCHANGE)
    async def exchange(self, learner: str, request: history.ById) -> history.Exchange:
        return await self.db.read(records.get_exchange, learner, request.id)

    @answers(history.GET_REQUEST)
    async def request(self, learner: str, request: history.ById) -> Request:
        return await self.db.read(records.get_request, learner, request.id)

    @answers(history.LIST_THREADS)
    async def threads(self, learner: str, query: history.ThreadQuery) -> history.Threads:
        return await self.db.read(records.list_threads, learner, query)

    @answers(history.GET_THREAD)
    async def thread(self, learner: str, thread: history.ById) -> history.Thread:
        return await self.db.read(records.get_thread, learner, thread.id)

    @answers(history.DELETE_THREAD)
    async def delete_thread(self, learner: str, thread: history.ById) -> Nothing:
        await self._cancel_all(learner, thread.id)
        for request in await self.db.write(records.delete_thread, learner, thread.id):
            await retry(lambda: scrubbing.scrub_events(self.host.link, learner, request), 30)  # noqa: B023
        return Nothing()

    @answers(history.WITHDRAW)
    async def withdraw(self, learner: str, _question: Nothing) -> Nothing:
        await self._cancel_all(learner)
        await scrubbing.scrub_learner(self.host.link, learner)
        return Nothing()

    @answers(history.GET_ARTIFACT)
    async def artifact(self, learner: str, artifact: history.ById) -> history.StoredArtifact:
        return await self.db.read(records.get_artifact, learner, artifact.id)

    @answers(history.LIST_ARTIFACTS)
    async def artifacts(self, learner: str, query: history.ArtifactQuery) -> history.StoredArtifacts:
        return await self.db.read(records.list_artifacts, learner, query)

    @answers(history.LIST_APPROVALS)
    async def approvals(self, learner: str, _question: Nothing) -> history.Approvals:
        return await self.db.read(records.list_approvals, learner)

    @answers(history.LIST_FACTS)
    async def facts(self, learner: str, _question: Nothing) -> history.Facts:
        return history.Facts(facts=await self.db.read(recall.known_facts, learner))

    @answers(history.FORGET_FACT)
    async def forget(self, learner: str, fact: history.ById) -> Nothing:
        if not await self.db.write(recall.forget, learner, fact.id):
            raise NotFound("No such fact is remembered. It may have been forgotten already.")
        return Nothing()

    @answers(history.CHANGE_FACTS)
    async def change_facts(self, learner: str, changes: history.FactChanges) -> history.Facts:
        return history.Facts(facts=await self.db.write(recall.change_facts, learner, changes))

    @answers(follow_call("history"))
    async def follow(self, learner: str, move: Move) -> Nothing:
        if move.document is None and move.course is not None:
            await self.db.write(renaming.rename_course, learner, move.course, move.new_course)
        return Nothing()

    @answers(history.CLAIM_TOOL_CALL)
    async def claim(self, learner: str, claim: history.ToolClaim) -> history.ClaimAnswer:
        return await self.db.write(records.claim_call, learner, claim)

    @answers(history.LIST_DEAD_LETTERS)
    async def dead_letters(self, learner: str, query: history.DeadLetterQuery) -> history.DeadLetters:
        return await self.db.read(records.list_dead_letters, None if query.every_learner else learner)

    async def _fit_streams(self) -> None:
        """A slower engine has a later deadline, which its handoffs must outlast."""
        settings = self.host.settings
        if (life := streams.request_life(settings)) > self._declared_life:
            await streams.declare_everything(self.host.link.js, settings, BUILT_IN_RECIPIENTS)
            self._declared_life = life

    async def _measure_streams(self) -> None:
        await streams.measure_streams(self.host.link.js, self.host.settings)

    async def _cancel_all(self, learner: str, thread: str | None = None) -> None:
        for request in await self.db.read(records.open_requests, learner, thread):
            with contextlib.suppress(Failed):  # It ended by itself meanwhile.
                await self._inbox.control(learner, request, Control(action="cancel"))

    async def _replay(self, learner: str, request: str, after: int) -> history.Replay:
        if not (is_id(learner) and is_id(request)):
            return history.Replay(events=[])
        js = self.host.link.js
        # Asked first: once it has ended and all is published, what the stream holds is final.
        settled = await self.db.read(records.is_settled, learner, request)
        closing = await last_seq(js, learner, request, "finished")
        events = await read_stored(js, learner, request, after)
        ended, is_told = settled or closing is not None, after in (closing, _KEPT_SEQ)
        # A cut can take the closing event, put it before the others, or leave it a number that was heard already.
        if ended and not is_told and not (events and events[-1].type == "finished"):
            end = (await self.db.read(records.get_exchange, learner, request)).finished
            events += [fitted(end.model_copy(update={"seq": _KEPT_SEQ}))] if end else []
        return history.Replay(events=events, ended=ended)

    async def _answer_replay(self, message: Msg) -> None:
        """The public replay: a JSON list, and the header Studybus-More where it had to stop short."""
        learner, request = message.subject.split(".")[-2:]
        try:
            after = max(int(json.loads(message.data)["after"]), 0)
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            after = 0
        bodies = [event.model_dump_json().encode() for event in (await self._replay(learner, request, after)).events]
        size, fitting = 0, []
        for body in bodies:
            size += len(body) + 1
            if size > MAX_BODY_BYTES:
                break
            fitting.append(body)
        headers = {subjects.MORE: "true"} if len(fitting) < len(bodies) else None
        if message.reply:
            await self.host.broker.publish(b"[" + b",".join(fitting) + b"]", message.reply, headers=headers)


def _terms(settings: Callable[[], Settings]) -> Terms:
    return Terms(
        share=settings().group(HistorySettings),
        limits=settings().group(LimitSettings).limits,
        deadline=lambda: dt.timedelta(seconds=deadline_seconds(settings())),
        timezone=local_zone() or "UTC",
    )
