"""Learners at work during a run, and the audit of what became of their requests."""

import asyncio
import contextlib
import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from studybus import sample
from studybus.bus import streams, subjects
from studybus.bus.events import parse_event
from studybus.bus.link import Outgoing
from studybus.bus.retrying import retry
from studybus.errors import StudybusError
from studybus.models.model import RetrySettings

LEARNERS, WITH_MATERIAL = 19, 4
TOPICS = ("osmosis", "diffusion", "active transport", "the plasma membrane")
PATIENCE_SECONDS = 180
MODEL_ATTEMPTS = RetrySettings.model_fields["model_attempts"].default


@dataclass
class Session:
    learner: str
    id: str
    case: str
    kinds: list
    message: Outgoing
    sent: float
    acknowledged: float = float("inf")
    ended: float = float("inf")
    status: str = "open"
    artifacts: list = field(default_factory=list)
    missed: str | None = None


class Load:
    def __init__(self, cluster, lesson_every):
        self._cluster, self.lesson_every = cluster, lesson_every
        self._link = cluster.bus.client.link
        self.learners = [f"learner{number}" for number in range(WITH_MATERIAL)]
        self._ends = {}
        self.sessions, self._open, self._tasks = [], set(), []
        self._heard = Counter()
        self.faults = []
        self._taken_back = 0

    async def prepare(self):
        await asyncio.gather(
            *(self._cluster.bus.client.for_learner(name).add(sample.CHAPTER) for name in self.learners)
        )
        await self._link.listen("studybus.v1.events.*.*.artifact", self._hear)
        await self._link.listen("studybus.v1.events.*.*.finished", self._hear)

    def start(self, count):
        started = [asyncio.create_task(self._study(self._new_session())) for _ in range(count)]
        self._tasks += started
        self._open.update(started)
        for task in started:
            task.add_done_callback(self._open.discard)
        return started

    @property
    def open(self):
        return len(self._open)

    def _new_session(self):
        number = len(self.sessions)
        topic, own = TOPICS[number // self.lesson_every % len(TOPICS)], f"case {number}"
        if number % self.lesson_every:
            learner = f"learner{number % LEARNERS}"
            steps, kinds = [{"agent": "scribe", "text": own}, {"agent": "scribe", "text": ""}], ["note", "note"]
        else:
            learner, kinds = self.learners[number // self.lesson_every % len(self.learners)], ["explanation", "quiz"]
            steps = [{"agent": "tutor", "topic": topic}, {"agent": "quiz", "topic": topic, "count": 2, "focus": [own]}]
        body = json.dumps({"id": f"r{number}", "text": f"Teach me {topic}, {own}", "steps": steps}).encode()
        message = Outgoing(learner, subjects.requests(learner), body, {subjects.MESSAGE_ID: f"{learner}/r{number}"})
        self.sessions.append(Session(learner, f"r{number}", own, kinds, message, time.monotonic()))
        return self.sessions[-1]

    async def _study(self, session):
        """After a lesson, it gets the quiz's first question wrong and sends that answer twice."""
        client = self._cluster.bus.client.for_learner(session.learner)
        heard = self._ends[session.id] = asyncio.get_running_loop().create_future()
        await self._link.store(session.message)
        session.acknowledged = time.monotonic()
        if "quiz" in session.kinds:
            end = [event async for event in client.events(session.id)][-1]
        else:
            end = await _outcome(client, session.id, heard)
        del self._ends[session.id]
        session.ended, session.status = time.monotonic(), end.error.code if end.error else end.status
        session.artifacts, kinds = [made.id for made in end.artifacts], [made.kind for made in end.artifacts]
        if self._may_end_early(session) and kinds == session.kinds[: len(kinds)]:
            return
        if session.status != "done" or kinds != session.kinds:
            self.faults.append(f"{session.id} ended {end.status} with {kinds}: {end.error}")
        elif "quiz" in kinds:
            quiz = end.artifacts[1]
            wrong = "ABCD"[quiz.questions[0].answer_index - 1]
            for _ in range(2):
                await retry(lambda: client.study.answer(quiz.id, 1, wrong, attempt=session.id))
            session.missed = quiz.questions[0].id

    def _may_end_early(self, session):
        if session.status == "model_unavailable":
            return self._cluster.model.failed[session.case] >= MODEL_ATTEMPTS
        return session.status == "interrupted" and self._met_a_cut(session)

    def _met_a_cut(self, session):
        """Whether it was open between the last sync and the cut."""
        return any(session.sent < cut and synced < session.ended for synced, cut in self._cluster.cuts)

    async def send_again_since(self, synced):
        """A cut can take back an ack. Such a request is sent again under its id, and counted."""
        doubtful = [each for each in self.sessions if synced < each.acknowledged < time.monotonic()]
        async with self._cluster.database_in_use:
            opened = {row[0] for row in self._cluster.rows("SELECT id FROM history_requests")}
        for message in (each.message for each in doubtful if each.id not in opened):
            ack = await retry(lambda m=message: self._link.js.publish(m.subject, m.body, headers=m.headers))
            self._taken_back += not ack.duplicate

    async def _hear(self, message):
        event = json.loads(message.data)
        self._heard[event["request"], event["type"], event.get("artifact", {}).get("id")] += 1
        if event["type"] == "finished" and (end := self._ends.get(event["request"])) and not end.done():
            end.set_result(message.data)

    async def audit(self):
        """Every broken promise, as a sentence."""
        cluster = self._cluster
        _, unfinished = await asyncio.wait(self._tasks, timeout=PATIENCE_SECONDS)
        for task in self._tasks:
            task.cancel() if task in unfinished else task.result()
        faults = self.faults + [f"{each.id} never finished" for each in self.sessions if each.status == "open"]
        cut = {each.id for each in self.sessions if self._met_a_cut(each)}
        twice = [(request, kind) for (request, kind, _), times in self._heard.items() if times > 1]
        faults += [f"{request}: its {kind} event was heard twice" for request, kind in twice if request not in cut]
        mine, missed = "learner LIKE 'learner%'", [(each.learner, each.missed) for each in self.sessions if each.missed]
        for query, expected in (
            (f"SELECT count(*) FROM history_requests WHERE {mine} AND state = 'ended'", len(self.sessions)),
            (
                f"SELECT count(*) FROM history_artifacts WHERE {mine}",
                sum(len(each.artifacts) for each in self.sessions),
            ),
            (f"SELECT count(*) FROM reviewer_tries WHERE {mine}", len(missed)),
            (f"SELECT count(*) FROM reviewer_cards WHERE {mine}", len(set(missed))),
            ("SELECT count(*) FROM history_dead_letters", 0),
        ):
            if (found := cluster.count(query)) != expected:
                faults.append(f"{query}: {found}, not {expected}")
        faults += await self._wrong_events(cut)
        stored, resent = await self._handoffs()
        if unserved := sum(each.status == "model_unavailable" for each in self.sessions):
            print(f"{unserved} requests ended as model_unavailable, the model having failed every attempt", flush=True)
        if cluster.cuts:
            print(
                f"{len(cut)} requests were open at {len(cluster.cuts)} cuts of the store: {len(resent)} went on from "
                f"an earlier hop, {sum(each.status == 'interrupted' for each in self.sessions)} ended as interrupted, "
                f"{self._taken_back} had their ack taken back and were sent again, and "
                f"{sum(request in cut for request, _ in twice)} events were heard twice",
                flush=True,
            )
        return faults + [f"{request} forked at hop {hop}" for (request, hop, _), times in stored.items() if times > 1]

    async def _wrong_events(self, cut):
        told, hops = defaultdict(list), Counter()
        async for message in _stored(self._link.js, streams.EVENTS):
            event = json.loads(message.data)
            if event["type"] == "agent":
                hops[event["request"], event["hop"], event["state"]] += 1
            elif event["type"] in ("accepted", "artifact", "finished"):
                told[event["request"]].append(event.get("artifact", {}).get("id", event["type"]))
        return [
            f"{each.id} has the events {told[each.id]}"
            for each in self.sessions
            if each.id not in cut and told[each.id] != ["accepted", *each.artifacts, "finished"]
        ] + [f"{request}: hop {hop} was reported twice" for (request, hop, _), times in hops.items() if times > 1]

    async def _handoffs(self):
        """How often each hop is in the stream, and the requests of which history sent one again after a cut."""
        stored, resent = Counter(), set()
        async for message in _stored(self._link.js, streams.HANDOFFS):
            envelope = json.loads(message.data)
            request, hop = envelope["request"]["id"], envelope["hop"]
            is_resent = bool(self._cluster.cuts) and message.headers[subjects.MESSAGE_ID].endswith(f"/{hop:09}")
            stored[request, hop, is_resent] += 1
            resent.update([request] * is_resent)
        return stored, resent


async def _outcome(client, request, heard):
    """A plain subscriber misses what is sent while it reconnects, so after a while it asks."""
    while not (await asyncio.wait([heard], timeout=15))[0]:
        with contextlib.suppress(StudybusError):
            if await client.result(request):
                # The database knows the end before the stream does, and a cut until then can take its event.
                return [event async for event in client.events(request)][-1]
    return parse_event(heard.result())


async def _stored(js, stream):
    last = (await js.stream_info(stream)).state.last_seq
    reading = await js.subscribe(">", stream=stream, ordered_consumer=True)
    while True:
        message = await reading.next_msg(timeout=30)
        if streams.FILLER not in message.headers:
            yield message
        if message.metadata.sequence.stream >= last:
            await reading.unsubscribe()
            return
