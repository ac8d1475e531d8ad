"""The critic sees a draft and its sources, and nothing of the writer's prompt. Code computes every verdict."""

import asyncio

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.contracts.artifacts import Plan, Quiz
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus_services.critic.disputes import review_dispute
from studybus_services.critic.offline import review_quotation
from studybus_services.critic.plans import review_plan
from studybus_services.critic.prose import review_prose
from studybus_services.critic.quizzes import review_quiz


class Critic(Agent[Draft]):
    name = CRITIC
    description = "Checks another agent's draft against the sources that it was written from."
    task = Draft
    routable = False

    async def handle(self, ctx: Context, task: Draft) -> Outcome:
        return Reply(data=await _review(ctx, task))


async def _review(ctx: Context, draft: Draft) -> Review:
    match draft.artifact:
        case Quiz() as quiz if draft.objection is not None or draft.disputed_choice is not None:
            return await review_dispute(ctx, draft, quiz)
        case Quiz() as quiz:
            return await review_quiz(ctx, draft, quiz)
        case Plan() as plan:
            return await review_plan(ctx, draft, plan)
        case artifact if artifact.engine == "offline":
            return await asyncio.to_thread(review_quotation, draft)
    return await review_prose(ctx, draft)
