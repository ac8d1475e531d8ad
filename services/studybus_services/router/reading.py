"""From a request in plain words to a plan, by whichever engine there is."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.history import Fact
from studybus.contracts.requests import Step, StepOptions
from studybus.errors import ModelUnavailable
from studybus_services.router.memory import stated_facts
from studybus_services.router.narrowing import narrow
from studybus_services.router.offline.classifier import Classifier
from studybus_services.router.offline.requests import read_offline
from studybus_services.router.pasted import Message, split_message
from studybus_services.router.steps import CHAT, TUTOR, Catalogue
from studybus_services.router.thread import resume
from studybus_services.router.wishes import Plan, Wish, make_plan

Propose = Callable[[Context, Message, Mapping[str, AgentCard]], Awaitable[tuple[list[Wish], list[Fact]]]]


class Reader:
    def __init__(self) -> None:
        self._classifier = Classifier()

    async def plan(self, ctx: Context, catalogue: Catalogue, propose: Propose | None) -> Plan:
        """The offline reading serves where there is no model to `propose`, or its reply makes no sense."""
        cards = [card for _, card in sorted(catalogue.items()) if card.routable]
        if not cards:
            return _just_chat([])
        matcher = await self._classifier.matcher(cards)
        message = await asyncio.to_thread(split_message, ctx.request.text or "", matcher)
        if not message.pasted and (resumed := resume(ctx, message.own, matcher)):
            return resumed
        wishes: list[Wish] = []
        facts = stated_facts(message.own, ctx.today, ctx.request.course)
        if propose:
            try:
                wishes, proposed = await propose(ctx, message, matcher.cards)
                facts += [fact for fact in proposed if not any(_same(fact, found) for found in facts)]
            except ModelUnavailable:
                pass  # The agent that gets the step tells the learner, if the model fails it too.
        wishes = wishes or await read_offline(ctx, message, matcher, self._classifier)
        asks_for_artifact = message.own and any(wish.card.name not in (CHAT, TUTOR) for wish in wishes)
        if not wishes or (ctx.request.reasoning and not asks_for_artifact):
            return _just_chat(facts)
        if not message.pasted:
            await narrow(ctx, wishes, message.own)
        return make_plan(ctx, wishes, facts, message.own, message.pasted)


def _just_chat(facts: list[Fact]) -> Plan:
    return Plan(steps=[Step(agent=CHAT, options=StepOptions(history=True))], facts=facts)


def _same(one: Fact, other: Fact) -> bool:
    alike = one.text in other.text or other.text in one.text or (one.value is not None and one.value == other.value)
    return one.id == other.id or (one.kind == other.kind and alike and (other.value is not None or one.value is None))
