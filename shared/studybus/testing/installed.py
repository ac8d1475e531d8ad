"""The installed services that a harness is given by name, and a client for them."""

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.host import Host
from studybus.agents.outcomes import Outcome, Reply
from studybus.agents.service import Service
from studybus.client.client import Client
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus.registry import find_service


def installed(name: str, *, scripted: bool) -> Service:
    service = find_service(name)()
    return _CheckByCode(service) if scripted and name == CRITIC and isinstance(service, Agent) else service


class _CheckByCode(Agent[Draft]):
    """Has a script's draft checked as if no model wrote it, so that the script need not play the critic too."""

    name, description, task, routable = CRITIC, "", Draft, False

    def __init__(self, critic: Agent[Draft]) -> None:
        self._critic = critic

    async def handle(self, ctx: Context, task: Draft) -> Outcome:
        as_quoted = task.artifact.model_copy(update={"engine": "offline"})
        reply = await self._critic.handle(ctx, task.model_copy(update={"artifact": as_quoted}))
        assert isinstance(reply, Reply)
        review = reply.data
        assert isinstance(review, Review)
        checked = review.artifact.model_copy(update={"engine": task.artifact.engine})
        return Reply(data=review.model_copy(update={"artifact": checked}))


class HostClient(Client):
    """Only what needs no bus works: short calls and uploads."""

    def __init__(self, host: Host, learner: str) -> None:
        self._host = host
        self.learner = learner
        self.blobs = host.blobs  # type: ignore[assignment]

    async def call(self, call: Call[Question, Answer], question: Question) -> Answer:
        return await self._host.call(call, self.learner, question)
