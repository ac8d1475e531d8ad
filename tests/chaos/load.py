"""Learners at work during a run, and the audit of what became of their requests."""

import asyncio
import json
from collections import Counter

from studybus import sample
from studybus.bus import streams
from studybus.bus.retrying import retry
from studybus.contracts.requests import Request

LEARNERS = 12
TOPICS = ("osmosis", "diffusion", "active transport", "the plasma membrane")


class Load:
    def __init__(self, cluster):
        self._cluster = cluster
        self._clients = [cluster.bus.client.for_learner(f"learner{number}") for number in range(LEARNERS)]
        self.sessions = []
        self.heard = Counter()

    async def prepare(self):
        for client in self._clients:
            await client.add(sample.CHAPTER)
        await self._cluster.bus.client.link.listen("studybus.v1.events.*.*.artifact", self._hear)
        await self._cluster.bus.client.link.listen("studybus.v1.events.*.*.finished", self._hear)

    def start(self, count):
        first = len(self.sessions)
        started = [asyncio.create_task(self._session(number)) for number in range(first, first + count)]
        self.sessions += started
        return started

    @property
    def open(self):
        return sum(not session.done() for session in self.sessions)

    async def _session(self, number):
        """Asks for an explanation and a quiz, then gets the first question wrong and sends that answer twice."""
        client, topic, own = self._clients[number % LEARNERS], TOPICS[number % len(TOPICS)], f"case {number}"
        steps = [{"agent": "tutor", "topic": topic}, {"agent": "quiz", "topic": topic, "count": 2, "focus": [own]}]
        request = Request(id=f"r{number}", text=f"Teach me {topic}, {own}", steps=steps)
        await retry(lambda: client.send(request))
        seen = [event async for event in client.events(request.id)]
        end, faults = seen[-1], []
        if end.status != "done" or [made.kind for made in end.artifacts] != ["explanation", "quiz"]:
            return None, [f"{request.id} ended {end.status}: {end.error}"]
        if [event.artifact for event in seen if event.type == "artifact"] != end.artifacts:
            faults.append(f"{request.id}: its artifact events are not its artifacts")
        hops = [(event.hop, event.state) for event in seen if event.type == "agent"]
        if len(hops) != len(set(hops)):
            faults.append(f"{request.id}: a hop was reported twice")
        quiz = end.artifacts[1]
        wrong = "ABCD"[quiz.questions[0].answer_index - 1]
        for _ in range(2):
            await retry(lambda: client.study.answer(quiz.id, 1, wrong, attempt=request.id))
        return (client.learner, quiz.questions[0].id), faults

    async def _hear(self, message):
        event = json.loads(message.data)
        self.heard[message.subject, event.get("artifact", {}).get("id")] += 1

    async def audit(self):
        """Every broken promise, as a sentence."""
        cluster, total = self._cluster, len(self.sessions)
        _, unfinished = await asyncio.wait(self.sessions, timeout=600)
        for session in unfinished:
            session.cancel()
        outcomes = [session.result() for session in self.sessions if session not in unfinished]
        faults = [f"{len(unfinished)} requests never finished"] * bool(unfinished)
        faults += [fault for _, found in outcomes for fault in found]
        faults += [f"{subject} was heard {times} times" for (subject, _), times in self.heard.items() if times > 1]
        mine = "learner LIKE 'learner%'"
        for query, expected in (
            (f"SELECT count(*) FROM history_requests WHERE {mine} AND state = 'ended'", total),
            (f"SELECT count(*) FROM history_artifacts WHERE {mine}", 2 * total),
            (f"SELECT count(*) FROM reviewer_tries WHERE {mine}", total),
            (f"SELECT count(*) FROM reviewer_cards WHERE {mine}", len({missed for missed, _ in outcomes if missed})),
            ("SELECT count(*) FROM history_dead_letters", 0),
        ):
            if (found := cluster.count(query)) != expected:
                faults.append(f"{query}: {found}, not {expected}")
        return faults + await self._doubled_handoffs()

    async def _doubled_handoffs(self):
        js, stored = self._cluster.bus.client.link.js, Counter()
        state = (await js.stream_info(streams.HANDOFFS)).state
        for first in range(state.first_seq, state.last_seq + 1, 100):
            batch = range(first, min(first + 100, state.last_seq + 1))
            for message in await asyncio.gather(*(js.get_msg(streams.HANDOFFS, seq) for seq in batch)):
                if not message.subject.endswith(".filler"):
                    envelope = json.loads(message.data)
                    stored[envelope["request"]["learner"], envelope["request"]["id"], envelope["hop"]] += 1
        return [f"{request} forked at hop {hop}" for (_, request, hop), times in stored.items() if times > 1]
