"""A second look at a question whose key a learner disputes. An upheld dispute drops the question."""

import re

from pydantic import Field

from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.contracts.artifacts import Issue, Quiz, QuizQuestion
from studybus.contracts.checking import Draft, Review
from studybus.errors import Invalid, ModelUnavailable
from studybus.text.questions import OPTIONS, fold_option
from studybus.text.quotes import fold
from studybus.text.words import count_words
from studybus_services.critic.batches import Strict, excerpts
from studybus_services.critic.evidence import locate, source_of
from studybus_services.critic.findings import SUBSTANTIAL_WORDS, verdict_of
from studybus_services.critic.quizzes import keeping, posed, solve

OBJECTION_CHARACTERS = 2000
REPLY_TOKENS = 600
MOST_SOURCES = 6
_BLANK = re.compile(r"(?:\\?_){3,}")


class Judgement(Strict):
    quote: str = Field(description="The source's words that settle it, copied word for word")
    reason: str
    key_stands: bool


async def review_dispute(ctx: Context, draft: Draft, quiz: Quiz) -> Review:
    question = quiz.questions[0] if len(quiz.questions) == 1 else None
    if question is None or len(question.options) != OPTIONS or not 0 <= question.answer_index < OPTIONS:
        raise Invalid("A dispute is about exactly one question, with four options and a key.")
    choice = draft.disputed_choice
    if choice is not None and not 0 <= choice < OPTIONS:
        raise Invalid("The disputed choice is not one of the question's options.")
    defended = None if choice in (None, question.answer_index) else question.options[choice or 0]

    def decided(reason: str, *, upheld: bool = False, by_model: bool = True, gap: str | None = None) -> Review:
        faults = [Issue(type="dispute_upheld", message=reason, quote=question.question)] if upheld else []
        verdict = verdict_of(faults, gap, sourced=bool(draft.sources), method="model" if by_model else "code")
        return Review(artifact=keeping(quiz, [] if upheld else [question], verdict), faults=faults, reason=reason)

    def undecided(gap: str) -> Review:
        return decided(f"The question could not be looked at again. {gap}", by_model=False, gap=gap)

    if reason := _visible_fault(draft, question, defended):
        return decided(reason, upheld=True, by_model=False)
    if ctx.engine == "offline" and quiz.engine == "offline" and question.citations:
        return decided(f"Your material says: “{question.citations[0].quote}”", by_model=False)
    # First without the key or the objection, so that neither can sway the model.
    faults, gap, _ = await solve(ctx, [question], draft.sources)
    if gap:
        return undecided(gap)
    if faults and faults[0].type in ("wrong_key", "ambiguous_question"):
        return decided(faults[0].message, upheld=True)
    try:
        judgement = await _weigh_objection(ctx, draft, question, defended)
    except ModelUnavailable as error:
        return undecided(error.message)
    found = locate(judgement.quote, draft.sources) if count_words(judgement.quote) >= SUBSTANTIAL_WORDS else None
    if draft.sources and not found and not judgement.key_stands:
        return undecided("The words offered against the key are not in the sources.")
    reason = judgement.reason.strip() + (f" Your material says: “{found.quote}”" if found else "")
    return decided(reason, upheld=not judgement.key_stands)


def _visible_fault(draft: Draft, question: QuizQuestion, defended: str | None) -> str | None:
    if any(source_of(citation, draft.sources) is None for citation in question.citations):
        return "The words that this question rests on are no longer in your material."
    if defended is None:
        return None
    if fold_option(defended) == fold_option(question.key):
        return "Your option is the same as the key."
    key, option = fold(question.key), fold(defended)
    swapped = [fold(each.quote).replace(key, option) for each in question.citations if key in fold(each.quote)]
    gapped = (line for line in question.question.splitlines() if _BLANK.search(line))
    for statement in (*swapped, *(defended.join(_BLANK.split(line)).lstrip("> ") for line in gapped)):
        found = locate(statement, draft.sources) if count_words(statement) >= SUBSTANTIAL_WORDS else None
        # "Memory is ..." also stands inside "Sensory memory is ...", which is the question's own source.
        if found and not any(fold(found.quote) in fold(each.quote) for each in question.citations):
            return f"Your material also says: “{found.quote}”"
    return None


async def _weigh_objection(ctx: Context, draft: Draft, question: QuizQuestion, defended: str | None) -> Judgement:
    if not affordable_calls(ctx):
        raise ModelUnavailable("The request has too few model calls left (STUDYBUS_MAX_MODEL_CALLS).")
    values = {
        "question": posed(question),
        "key": question.key,
        "explanation": question.explanation,
        "defended": defended or "none",
        "objection": (draft.objection or "")[:OBJECTION_CHARACTERS],
    }
    room = ctx.model.room(ctx.prompt("dispute", sources=[], **values), REPLY_TOKENS)
    cited = [source_of(citation, draft.sources) for citation in question.citations]
    nearest = sorted(draft.sources, key=lambda source: source not in cited)[: max(MOST_SOURCES, room // 1000)]
    shown = excerpts(nearest, " ".join(values.values()), room, ctx.model.tokens)
    prompt = ctx.prompt("dispute", sources=shown, **values)
    return await ctx.model.structured(prompt, Judgement, role="check", max_tokens=REPLY_TOKENS)
