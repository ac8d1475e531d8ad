"""What the bus and the history service keep, held in memory."""

import uuid
from collections import defaultdict
from typing import BinaryIO

from studybus.agents.service import Service, answers
from studybus.contracts import history
from studybus.contracts.records import Nothing
from studybus.errors import NotFound


class MemoryBlobs:
    def __init__(self) -> None:
        self._blobs: dict[tuple[str, str], bytes] = {}

    async def put(self, learner: str, content: BinaryIO) -> str:
        name = uuid.uuid4().hex
        self._blobs[learner, name] = content.read()
        return name

    async def get(self, learner: str, name: str, into: BinaryIO) -> None:
        if (learner, name) not in self._blobs:
            raise NotFound("The upload has expired. Send it again.")
        into.write(self._blobs[learner, name])

    async def delete(self, learner: str, name: str) -> None:
        self._blobs.pop((learner, name), None)


class MemoryHistory(Service):
    name = "history"

    def __init__(self) -> None:
        self.artifacts: dict[str, list[history.StoredArtifact]] = defaultdict(list)
        self.turns: dict[tuple[str, str], list[history.Turn]] = defaultdict(list)
        self.facts: dict[str, dict[str, history.Fact]] = defaultdict(dict)
        self._claims: dict[tuple[str, str, str], history.ToolClaim] = {}

    @answers(history.GET_ARTIFACT)
    async def artifact(self, learner: str, question: history.ById) -> history.StoredArtifact:
        for stored in self.artifacts[learner]:
            if stored.artifact.id == question.id:
                return stored
        raise NotFound(f"There is no artifact {question.id}.")

    @answers(history.LIST_ARTIFACTS)
    async def newest(self, learner: str, query: history.ArtifactQuery) -> history.StoredArtifacts:
        matching = [
            stored
            for stored in reversed(self.artifacts[learner])
            if query.kind in (None, stored.artifact.kind) and query.course in (None, stored.course)
        ]
        return history.StoredArtifacts(artifacts=matching[: query.limit])

    @answers(history.LIST_FACTS)
    async def known(self, learner: str, _question: Nothing) -> history.Facts:
        return history.Facts(facts=list(self.facts[learner].values()))

    @answers(history.CHANGE_FACTS)
    async def change_facts(self, learner: str, changes: history.FactChanges) -> history.Facts:
        kept = {name: fact for name, fact in self.facts[learner].items() if name not in changes.forget}
        self.facts[learner] = kept | {fact.id: fact for fact in changes.remember}
        return await self.known(learner, Nothing())

    @answers(history.CLAIM_TOOL_CALL)
    async def claim(self, learner: str, claim: history.ToolClaim) -> history.ClaimAnswer:
        key = (learner, claim.request, claim.call)
        if self._claims.setdefault(key, claim).claimant != claim.claimant:
            return history.ClaimAnswer(granted=False, result=self._claims[key].result)
        self._claims[key] = claim
        return history.ClaimAnswer(granted=True)
