"""Asking the model for questions, in batches that fit its context and together cover the topic."""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from studybus.agents.context import Context
from studybus.agents.surroundings import with_surroundings
from studybus.agents.writer import affordable_calls
from studybus.contracts.artifacts import Form, Issue, QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.errors import ContextTooSmall, ModelUnavailable
from studybus.models.engine import Prompt
from studybus.text.plain import heading_of
from studybus.text.questions import key_stands_out
from studybus.text.words import count_words
from studybus_services.quiz import forms, paper
from studybus_services.quiz.model.shapes import MOST_A_CALL, SHAPES, list_name, reply_shape
from studybus_services.quiz.scope import Scope, form_of

TOKENS_A_QUESTION = {"choice": 400, "cloze": 300, "numeric": 600, "written": 700}
EXAM_WORDS = 20_000
WORDS_A_QUESTION = 60
"""With less material than this, batches cannot each have a part of their own."""

Batch = list[QuizQuestion] | ModelUnavailable


def words_to_read(task: QuizTask) -> int:
    """An exam may ask about anything, so it reads all of a few chapters."""
    return max(4000 + 400 * forms.size(task), EXAM_WORDS if task.minutes else 0)


async def widened(ctx: Context, task: QuizTask, scope: Scope) -> Sequence[Passage]:
    """Not for an exam, as that would bring back the sections which are not examined."""
    if not task.topic or task.minutes or task.sections or scope.sets_past_paper:
        return scope.passages
    material = scope.material.model_copy(update={"passages": list(scope.passages)})
    return await with_surroundings(ctx, material, task.topic)


@dataclass
class QuestionWriter:
    """Where the scope has no passages, the questions come from general knowledge."""

    ctx: Context
    task: QuizTask
    scope: Scope
    reading: Sequence[Passage]
    """The scope's passages, and perhaps those around them."""
    kept: Sequence[QuizQuestion] = ()
    rejected: Sequence[Issue] = ()
    shown: dict[str, Passage] = field(default_factory=dict)
    """The passages that the model has seen."""

    async def write(self) -> list[QuizQuestion]:
        """What `kept` lacks, with spares. If the model gives too few, the rest are asked for once more."""
        if self.scope.sets_past_paper:
            return await self._past_paper()
        written = await self._round(forms.with_spares(forms.wanted(self.task, self.scope.mix, self.kept)), self.kept)
        so_far = [*self.kept, *written]
        if written and not forms.is_enough(self.task, so_far) and affordable_calls(self.ctx) >= 2 * len(SHAPES):
            # An exam is filled with the forms that the material turned out to bear.
            borne = {form: share for form, share in self.scope.mix.items() if any(q.form == form for q in so_far)}
            missing = forms.wanted(self.task, self.scope.mix if self.task.forms else borne, so_far)
            written += await self._round(forms.with_spares(missing), so_far)
        return self._in_order(written)

    async def _past_paper(self) -> list[QuizQuestion]:
        """A few of its questions a call, each call seeing only its own."""
        exercises, step = self.scope.exercises, max(1, self._most_a_call(list(SHAPES)) // 2)
        writers = [
            replace(self, scope=replace(self.scope, exercises=exercises[start : start + step]))
            for start in range(0, len(exercises), step)
        ][: self._affordable()]
        batches = await asyncio.gather(
            *(each._batch([*map(form_of, each.scope.exercises)], self.scope.passages, []) for each in writers)
        )
        if isinstance(batches[0], ModelUnavailable) and not _mixed(batches):
            raise batches[0]
        return [question for batch in batches if isinstance(batch, list) for question in batch]

    @property
    def _is_for_cards(self) -> bool:
        """They show no options, so none is easier to guess than another."""
        return self.ctx.callers_task.get("action") == "make-cards"

    def _found(self) -> set[str]:
        """The ids of the passages on the topic, as against those around them."""
        return {passage.id for passage in self.scope.passages}

    def _most_a_call(self, wanted: Sequence[Form]) -> int:
        longest = max((TOKENS_A_QUESTION[form] for form in wanted), default=1)
        return max(1, min(MOST_A_CALL, self.ctx.model.reply_tokens(10**6) // longest))

    def _affordable(self) -> int:
        """Most of the request's calls are left for checking the questions, and for its other steps."""
        return max(1, affordable_calls(self.ctx) // 2)

    def _in_order(self, written: list[QuizQuestion]) -> list[QuizQuestion]:
        """Evenly mixed, with the most guessable last, so that the spares can be cut from the end."""
        ordered, waiting = list(self.kept), list(written) if self._is_for_cards else sorted(written, key=key_stands_out)
        while waiting:
            mix = {question.form: self.scope.mix[question.form] for question in waiting}
            form = forms.next_form(mix, [question.form for question in ordered])
            ordered.append(waiting.pop([question.form for question in waiting].index(form)))
        return ordered[len(self.kept) :]

    async def _round(self, wanted: Sequence[Form], taken: Sequence[QuizQuestion]) -> list[QuizQuestion]:
        """The batches share the surroundings out, so those are paid for once. One that fails costs only its own."""
        shares, passages, found = self._shares(wanted), self.scope.passages, self._found()
        words = sum(count_words(passage.text) for passage in passages)
        batches: list[Batch] = []
        if len(passages) >= len(shares) and words >= WORDS_A_QUESTION * len(wanted):
            async with asyncio.TaskGroup() as group:
                parts = zip(shares, _parts(self.reading, len(shares), found), strict=True)
                running = [group.create_task(self._batch(share, part, taken)) for share, part in parts]
            batches = [each.result() for each in running]
        else:
            # They draw on the same ground, so each must know what the others asked.
            around = [each.id for each in self.reading if each.id not in found]
            for turn, share in enumerate(shares):
                own = around[len(around) * turn // len(shares) : len(around) * (turn + 1) // len(shares)]
                part = [each for each in self.reading if each.id in found or each.id in own]
                batches.append(await self._batch(share, part, [*_mixed(batches), *taken]))
                if not (batches[-1] or around) or isinstance(batches[-1], ModelUnavailable):
                    break
        failures = [batch for batch in batches if isinstance(batch, ModelUnavailable)]
        if failures and not _mixed(batches) and not taken:
            raise failures[0]
        return _mixed(batches)

    def _shares(self, wanted: Sequence[Form]) -> list[list[Form]]:
        """The forms that each call is to write."""
        most, affordable = self._most_a_call(wanted), self._affordable()
        if most == MOST_A_CALL:
            calls, by_form = min(math.ceil(len(wanted) / most), affordable), sorted(wanted)
            return [by_form[call::calls][:most] for call in range(calls)]
        # A small context has room for the instructions of one form.
        shares = [
            (call / math.ceil(count / most), [form] * len(range(call, count, math.ceil(count / most))))
            for form, count in Counter(wanted).items()
            for call in range(math.ceil(count / most))
        ]
        return [share for _, share in sorted(shares)][:affordable]

    async def _batch(self, share: Sequence[Form], part: Sequence[Passage], taken: Sequence[QuizQuestion]) -> Batch:
        title = paper.title_for(self.task, self.ctx.request.course)
        earlier = [] if self.scope.sets_past_paper else self.scope.earlier.about(title, {each.id for each in part})
        asked, counts = [*taken, *earlier], {form: share.count(form) for form in SHAPES if form in share}
        max_tokens = sum(TOKENS_A_QUESTION[form] for form in share) + 800
        if self.scope.sets_past_paper:
            # A question may be split, or suit the written form better than it seemed to.
            counts, max_tokens = dict.fromkeys([*counts, "written"], MOST_A_CALL), 2 * max_tokens
        sources = self._fitting(part, self._prompt(counts, [], asked), max_tokens)
        if part and not sources:
            return ContextTooSmall("The model's context is too small to hold a passage beside the instructions.")
        self.shown |= {passage.id: passage for passage in sources}
        try:
            prompt = self._prompt(counts, sources, asked)
            reply = await self.ctx.model.structured(prompt, reply_shape(tuple(counts)), max_tokens=max_tokens)
        except ModelUnavailable as error:
            return error
        written = [
            each for form, count in counts.items() for each in getattr(reply, list_name(form, list(counts)))[:count]
        ]
        # Broken ones are kept for the critic to name, so that a revision is told what was wrong.
        return await asyncio.to_thread(lambda: [each.made(sources) for each in written])

    def _fitting(self, part: Sequence[Passage], prompt: Prompt, max_tokens: int) -> list[Passage]:
        """As much as fits, taken evenly: first from the topic, its weak sections, and what no earlier quiz drew on."""
        found, used, is_weak = self._found(), self.scope.earlier.passages, self.scope.is_weak
        ranked = sorted(
            enumerate(part),
            key=lambda at: (at[1].id not in found, not is_weak(at[1]), at[1].id in used, at[0] * 0.618034 % 1),
        )
        fitting = {each.id for each in self.ctx.model.fit([passage for _, passage in ranked], prompt, max_tokens)}
        return [passage for passage in part if passage.id in fitting]

    def _prompt(self, counts: dict[Form, int], sources: Sequence[Passage], asked: Sequence[QuizQuestion]) -> Prompt:
        ctx, task, scope = self.ctx, self.task, self.scope
        share = min(3000, ctx.model.context_tokens // 20)
        weak = dict.fromkeys(heading_of(each.section) for each in sources if scope.is_weak(each))
        purpose = "past_paper" if scope.sets_past_paper else "exam" if task.minutes else None
        purpose = "cards" if self._is_for_cards else purpose
        listed = ", ".join(f"{count} {form}" for form, count in counts.items())
        past_paper = scope.exercises if scope.sets_past_paper else scope.past_paper
        if only_choice := list(counts) == ["choice"]:
            name, craft = "from_material" if scope.passages else "from_knowledge", ctx.snippet("craft")
        else:
            name = "forms_from_material" if scope.passages else "forms_from_knowledge"
            crafts = {form: ctx.snippet("craft" if form == "choice" else form) for form in counts}
            craft = "\n\n".join(f"# {form}\n{text}" for form, text in crafts.items())
        return ctx.prompt(
            name,
            craft=craft,
            sources=sources,
            count=len(scope.exercises) if scope.sets_past_paper else sum(counts.values()),
            forms="" if only_choice or scope.sets_past_paper else f"Forms: {listed}.",
            difficulty="" if scope.sets_past_paper else ctx.snippet(task.difficulty),
            purpose=ctx.snippet(purpose) if purpose else "",
            topic=_cut(ctx, "" if scope.sets_past_paper else task.topic or "", share // 2),
            focus=_cut(ctx, "; ".join(filter(None, [*task.focus, *weak])), share // 2),
            learner=_cut(ctx, "\n".join(fact.text for fact in ctx.memory if fact.kind != "exam"), share // 4),
            request=_cut(ctx, ctx.request.text or "", min(300, share // 4)),
            syllabus=_cut(ctx, "\n".join(passage.text for passage in scope.syllabus), share),
            past_paper=_cut(ctx, "\n".join(each.text for each in past_paper), share),
            asked=_cut(ctx, "\n".join(f"- {question.question}" for question in asked), share),
            rejected=_cut(
                ctx, "\n".join(f"- {fault.quote or ''} Fault: {fault.message}" for fault in self.rejected), share
            ),
        )


def _parts(reading: Sequence[Passage], number: int, found: set[str]) -> list[Sequence[Passage]]:
    """Stretches of `reading` that each hold as many of the passages on the topic."""
    places = [at for at, each in enumerate(reading) if each.id in found]
    cuts = [places[len(places) * part // number] for part in range(1, number)]
    return [reading[start:end] for start, end in pairwise([0, *cuts, len(reading)])]


def _mixed(batches: Sequence[Batch]) -> list[QuizQuestion]:
    """One from each batch in turn, so that dropping the spares from the end still leaves every part covered."""
    written = [batch for batch in batches if isinstance(batch, list)]
    return [batch[turn] for turn in range(MOST_A_CALL) for batch in written if turn < len(batch)]


def _cut(ctx: Context, text: str, tokens: int) -> str:
    needed = ctx.model.tokens(text)
    return text if needed <= tokens else text[: len(text) * tokens // needed]
