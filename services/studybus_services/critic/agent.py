"""The critic sees a draft and its sources, and nothing of the writer's prompt. Code computes every verdict."""

import asyncio

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.contracts.artifacts import Plan, Quiz
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus_services.critic.disputes import Dispute
from studybus_services.critic.model.disputes import review_dispute
from studybus_services.critic.model.plans import review_plan
from studybus_services.critic.model.prose import review_prose
from studybus_services.critic.model.quizzes import review_quiz
from studybus_services.critic.offline.plans import review_computed_plan
from studybus_services.critic.offline.quizzes import review_extracted_quiz
from studybus_services.critic.offline.quotation import review_quotation


class Critic(Agent[Draft]):
    name = CRITIC
    description = "Checks another agent's draft against the sources that it was written from."
    task = Draft
    routable = False

    async def handle(self, ctx: Context, task: Draft) -> Outcome:
        return Reply(data=await _review(ctx, task))


async def _review(ctx: Context, draft: Draft) -> Review:
    """What code wrote, code checks. What a model wrote needs a model."""
    offline = draft.artifact.engine == "offline"
    match draft.artifact:
        case Quiz() as quiz if draft.objection is not None or draft.disputed_choice is not None:
            return await _settle(ctx, Dispute(draft, quiz))
        case Quiz() as quiz if offline:
            return await asyncio.to_thread(review_extracted_quiz, draft, quiz)
        case Quiz() as quiz:
            return await review_quiz(ctx, draft, quiz)
        case Plan() as plan:
            return review_computed_plan(draft, plan) if offline else await review_plan(ctx, draft, plan)
    return await asyncio.to_thread(review_quotation, draft) if offline else await review_prose(ctx, draft)


async def _settle(ctx: Context, dispute: Dispute) -> Review:
    if upheld := dispute.upheld_by_code():
        return upheld
    if ctx.engine == dispute.quiz.engine == "offline" and (citations := dispute.question.citations):
        return dispute.decided(f"Your material says: “{citations[0].quote}”", by_model=False)
    return await review_dispute(ctx, dispute)
