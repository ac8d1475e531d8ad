"""Asking the model for questions, in batches that fit its context and together cover the topic."""

import asyncio
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.contracts.artifacts import Citation, Issue, QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.errors import ContextTooSmall, ModelUnavailable
from studybus.models.engine import Prompt
from studybus.text.quotes import find_quote
from studybus.text.words import count_words
from studybus_services.quiz import paper
from studybus_services.quiz.earlier import Earlier

MOST_A_CALL = 10
TOKENS_A_QUESTION = 400
WORDS_A_QUESTION = 60
"""With less material than this, batches cannot each have a part of their own."""
LEAST_QUOTE_WORDS = 3
_LABEL = re.compile(r"^\(?[A-Da-d][.):] +")
_NAMES_A_PLACE = re.compile(
    r"\b(?i:options?|choices?|answers?)(?: is)?:? \(?[A-D]\b(?![-\w])|(?<![\w$])\([A-D]\)"
    r"|(?:^|[.;] )[A-D] is (?:the )?(?:correct|incorrect|right|wrong)"
    r"|\b(?i:(?:first|second|third|fourth|last) (?:option|choice|distractor)|(?:option|choice|distractor) [1-4])\b"
)


class WrittenQuestion(BaseModel):
    quote: str = Field(description="The source's exact words that establish the answer. Empty if there are no sources")
    question: str
    correct: str = Field(description="The right option")
    distractors: list[str] = Field(description="Exactly three wrong options", json_schema_extra={"maxItems": 3})
    explanation: str


class Written(BaseModel):
    # The bounds stop a small local model from listing for ever. They are not validated: that would cost a whole batch.
    questions: list[WrittenQuestion] = Field(json_schema_extra={"maxItems": MOST_A_CALL})


@dataclass
class QuestionWriter:
    """With no `passages`, the questions come from general knowledge."""

    ctx: Context
    task: QuizTask
    passages: Sequence[Passage]
    earlier: Earlier
    kept: Sequence[QuizQuestion] = ()
    rejected: Sequence[Issue] = ()
    shown: dict[str, Passage] = field(default_factory=dict)
    """The passages that the model has seen."""

    async def write(self, wanted: int) -> list[QuizQuestion]:
        """A batch that fails costs only its own questions."""
        most = max(1, min(MOST_A_CALL, self.ctx.model.reply_tokens(10**6) // TOKENS_A_QUESTION))
        # Most of the request's calls are left for checking these, and for its other steps.
        calls = max(1, min(math.ceil(wanted / most), affordable_calls(self.ctx) // 2))
        counts = [min(most, len(range(batch, wanted, calls))) for batch in range(calls)]
        words = sum(count_words(passage.text) for passage in self.passages)
        batches: list[list[QuizQuestion] | ModelUnavailable] = []
        if len(self.passages) >= calls and words >= WORDS_A_QUESTION * wanted:
            async with asyncio.TaskGroup() as group:
                parts = zip(counts, _parts(self.passages, calls), strict=True)
                running = [group.create_task(self._batch(count, part, self.kept)) for count, part in parts]
            batches = [each.result() for each in running]
        else:
            # They draw on the same ground, so each must know what the others asked.
            for count in counts:
                batches.append(await self._batch(count, self.passages, [*_mixed(batches), *self.kept]))
                if not batches[-1] or isinstance(batches[-1], ModelUnavailable):
                    break
        failures = [batch for batch in batches if isinstance(batch, ModelUnavailable)]
        if failures and not _mixed(batches):
            raise failures[0]
        return _mixed(batches)

    async def _batch(
        self, count: int, part: Sequence[Passage], taken: Sequence[QuizQuestion]
    ) -> list[QuizQuestion] | ModelUnavailable:
        title = paper.title_for(self.task, self.ctx.request.course)
        asked = [*taken, *self.earlier.about(title, {passage.id for passage in part})]
        max_tokens = TOKENS_A_QUESTION * (count + 2)
        sources = self._fitting(part, self._prompt(count, [], asked), max_tokens)
        if part and not sources:
            return ContextTooSmall("The model's context is too small to hold a passage beside the instructions.")
        self.shown |= {passage.id: passage for passage in sources}
        try:
            written = await self.ctx.model.structured(
                self._prompt(count, sources, asked), Written, max_tokens=max_tokens
            )
        except ModelUnavailable as error:
            return error
        return await asyncio.to_thread(_questions, written.questions[:count], sources)

    def _fitting(self, part: Sequence[Passage], prompt: Prompt, max_tokens: int) -> list[Passage]:
        """As much as fits, taken evenly, and first from what no earlier quiz drew on."""
        ranked = sorted(enumerate(part), key=lambda each: (each[1].id in self.earlier.passages, each[0] * 0.618034 % 1))
        fitting = {each.id for each in self.ctx.model.fit([passage for _, passage in ranked], prompt, max_tokens)}
        return [passage for passage in part if passage.id in fitting]

    def _prompt(self, count: int, sources: Sequence[Passage], asked: Sequence[QuizQuestion]) -> Prompt:
        ctx, task = self.ctx, self.task
        share = min(3000, ctx.model.context_tokens // 20)
        return ctx.prompt(
            "from_material" if self.passages else "from_knowledge",
            craft=ctx.snippet("craft"),
            sources=sources,
            count=count,
            difficulty=ctx.snippet(task.difficulty),
            topic=_cut(ctx, task.topic or "", share // 2),
            focus=_cut(ctx, "; ".join(task.focus), share // 2),
            learner=_cut(ctx, " ".join(fact.text for fact in ctx.memory if fact.kind != "exam"), share // 4),
            request=_cut(ctx, ctx.request.text or "", min(300, share // 4)),
            asked=_cut(ctx, "\n".join(f"- {question.question}" for question in asked), share),
            rejected=_cut(
                ctx, "\n".join(f"- {fault.quote or ''} Fault: {fault.message}" for fault in self.rejected), share
            ),
        )


def _questions(written: Sequence[WrittenQuestion], sources: Sequence[Passage]) -> list[QuizQuestion]:
    """Broken ones are kept for the critic to name, so that a revision is told what was wrong."""
    questions = []
    for each in written:
        options = [option.strip() for option in (each.correct, *each.distractors)]
        if len({match[0] for option in options if (match := _LABEL.match(option))}) == len(options):
            options = [_LABEL.sub("", option) for option in options]
        citations = _cite(each.quote, sources)
        explanation = each.explanation.strip()
        if _NAMES_A_PLACE.search(explanation):
            # It would point to the wrong option once they are shuffled.
            explanation = citations[0].quote if citations else ""
        questions.append(paper.new_question(each.question.strip(), options[0], options[1:], explanation, citations))
    return questions


def _cite(quote: str, sources: Sequence[Passage]) -> list[Citation]:
    quote = quote.strip().strip('"“”…')
    if count_words(quote) < LEAST_QUOTE_WORDS:
        return []
    for passage in sorted(sources, key=lambda source: quote not in source.text):
        if found := find_quote(quote, passage.text):
            return [passage.cite(found)]
    return []


def _parts(passages: Sequence[Passage], number: int) -> list[Sequence[Passage]]:
    size = len(passages)
    return [passages[size * part // number : size * (part + 1) // number] for part in range(number)]


def _mixed(batches: Sequence[list[QuizQuestion] | ModelUnavailable]) -> list[QuizQuestion]:
    """One from each batch in turn, so that dropping the spares from the end still leaves every part covered."""
    written = [batch for batch in batches if isinstance(batch, list)]
    return [batch[turn] for turn in range(MOST_A_CALL) for batch in written if turn < len(batch)]


def _cut(ctx: Context, text: str, tokens: int) -> str:
    needed = ctx.model.tokens(text)
    return text if needed <= tokens else text[: len(text) * tokens // needed]
