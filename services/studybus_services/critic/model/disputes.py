"""A model's second look at a disputed question."""

from pydantic import Field

from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.checking import Draft, Review
from studybus.errors import ModelUnavailable, NoCallsLeft
from studybus_services.critic.disputes import Dispute
from studybus_services.critic.evidence import locate, source_of
from studybus_services.critic.model.batches import Strict, excerpts
from studybus_services.critic.model.solving import posed, solve

OBJECTION_CHARACTERS = 2000
REPLY_TOKENS = 600
MOST_SOURCES = 6


class Judgement(Strict):
    quote: str = Field(description="The source's words that settle it, copied word for word")
    reason: str
    key_stands: bool
    answer_is_the_key: bool = Field(description="The learner's answer is the key written another way")


async def review_dispute(ctx: Context, dispute: Dispute) -> Review:
    draft, question, defended = dispute.draft, dispute.question, dispute.defended
    # First without the key or the objection, so that neither can sway the model.
    solved = await solve(ctx, [question], draft.sources)
    if solved.gap:
        return dispute.undecided(solved.gap)
    if solved.faults and solved.faults[0].type in ("wrong_key", "ambiguous_question"):
        return dispute.decided(solved.faults[0].message, upheld=True)
    try:
        judgement = await _weigh_objection(ctx, draft, question, defended)
    except ModelUnavailable as error:
        return dispute.undecided(error.message)
    found = locate(judgement.quote, draft.sources)
    if draft.sources and not found and not judgement.key_stands:
        return dispute.undecided("The words offered against the key are not in the sources.")
    reason = judgement.reason.strip() + (f" Your material says: “{found.quote}”" if found else "")
    review = dispute.decided(reason, upheld=not judgement.key_stands)
    return review.model_copy(update={"answer_is_right": judgement.answer_is_the_key and bool(draft.disputed_answer)})


async def _weigh_objection(ctx: Context, draft: Draft, question: QuizQuestion, defended: str | None) -> Judgement:
    if not affordable_calls(ctx):
        raise NoCallsLeft("The request has too few model calls left (STUDYBUS_MAX_MODEL_CALLS).")
    values = {
        "question": posed(question),
        "key": question.key,
        "explanation": question.explanation,
        "defended": defended or (draft.disputed_answer or "none")[:OBJECTION_CHARACTERS],
        "objection": (draft.objection or "")[:OBJECTION_CHARACTERS],
    }
    room = ctx.model.room(ctx.prompt("dispute", sources=[], **values), REPLY_TOKENS)
    cited = [source_of(citation, draft.sources) for citation in question.citations]
    nearest = sorted(draft.sources, key=lambda source: source not in cited)[: max(MOST_SOURCES, room // 1000)]
    shown = excerpts(nearest, " ".join(values.values()), room, ctx.model.tokens)
    prompt = ctx.prompt("dispute", sources=shown, **values)
    return await ctx.model.structured(prompt, Judgement, role="check", max_tokens=REPLY_TOKENS)
