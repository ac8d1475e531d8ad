"""A lesson: a short passage, a question on it, and the reply marked by code. Each reply carries the state on."""

import re
from typing import NamedTuple

from studybus.agents.context import Context
from studybus.agents.lines import Line
from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Lesson
from studybus.contracts.parts import Formula
from studybus.text.typed import is_a_slip, unhedged
from studybus.text.words import name_key
from studybus_services.tutor.lessons import last_reply, record_answer
from studybus_services.tutor.offline.follow_ups import subject_of_thread
from studybus_services.tutor.offline.markdown import Page
from studybus_services.tutor.offline.subjects import Subject

_SKIPS = re.compile(r"\W*(?:skip|next|pass|go on|move on|continue|carry on|ok(?:ay)?)\b[\w\s]{0,12}\W*", re.IGNORECASE)
_ASKS = re.compile(
    r"\W*(?:what|why|how|who|when|where|can|could|i do(?:n.?t| not) (?:get|understand))\b|.*\bhint\b", re.IGNORECASE
)
_WORTH_ASKING = 0.4


class Step(NamedTuple):
    line: Line
    question: str
    keys: list[str]

    @property
    def place(self) -> str:
        return f"{self.line.passage.id}:{self.line.part.start}"


async def take_turn(ctx: Context, page: Page, asked: str, reply: str | None) -> None:
    last = await last_reply(ctx)
    state = last.lesson if last and last.lesson and last.lesson.approach == "lesson" else None
    if state is None or state.finished or (not reply and asked not in ("", state.subject)):
        state = Lesson(subject=asked)
    subject = await subject_of_thread(ctx, state.subject or "")
    steps = _steps(subject)
    if waiting := next((step for step in steps if step.question == state.question), None):
        if not reply or (_ASKS.match(reply) and not _is_right(reply, waiting.keys)):
            page.say("Without a language model, a lesson can only mark answers. Read this again, or say “skip”.")
            _ask(page, waiting, state)
            return
        state = await _mark(ctx, page, waiting, reply, state)
    elif not state.covered:
        page.quote(subject.opening(1 if steps else 60))
    if step := next((step for step in steps if step.place not in state.covered), None):
        _ask(page, step, state.model_copy(update={"covered": [*state.covered, step.place]}))
        return
    if state.covered:
        page.say(f"That is the end of the lesson: {state.right} of {state.right + state.wrong} right.")
    else:
        page.say("Your material defines no terms here to ask about, and other questions need a language model.")
    page.lesson = state.model_copy(update={"question": None, "passages": [], "finished": True})


def _steps(subject: Subject) -> list[Step]:
    """One for each term and named formula, in reading order. The subject's own name would be too easy."""
    steps: dict[str, Step] = {}
    for line in subject.own_lines:
        if isinstance(line.part, Formula) and line.part.name and line.is_terse and not line.leans:
            question = f"What is this the formula for? {line.part.formula}"
            steps.setdefault(name_key(line.part.name), Step(line, question, [line.part.name]))
        for term in sorted(line.defines, key=lambda term: -term.importance)[:1]:
            keys = [term.term, *term.aliases]
            names = "|".join(re.escape(key) for key in sorted(keys, key=len, reverse=True))
            gapped, gaps = re.subn(rf"(?i)(?<!\w)(?:{names})(?:e?s)?(?!\w)", "_____", term.text)
            # An arrow without a meaning belongs to a diagram.
            is_sound = bool(term.meaning) or term.cue != "listed"
            # People and places are described in the same words as terms are defined.
            worth = term.importance + 0.3 * bool(term.meaning and not term.term.istitle())
            if gaps and is_sound and worth >= _WORTH_ASKING:
                is_hidden = term.meaning and term.meaning in gapped
                question = f"Which term means “{term.meaning}”?" if is_hidden else f"Fill the gap: {gapped}"
                if is_hidden or term.stands_alone:
                    steps.setdefault(name_key(term.term), Step(line, question, keys))
    return [step for key, step in steps.items() if key != name_key(subject.name)] or list(steps.values())


def _ask(page: Page, step: Step, state: Lesson) -> None:
    run, following = step.line.run(), step.line.run()[-1].after
    page.quote([*run, *(following.run() if following and following.teaches and following.goes_on else [])])
    page.say(f"**Without looking back:** {escaped(step.question)}")
    page.lesson = state.model_copy(update={"question": step.question, "passages": [step.line.passage.id]})


async def _mark(ctx: Context, page: Page, step: Step, reply: str, state: Lesson) -> Lesson:
    right, key = _is_right(reply, [*step.keys, f"{step.line.heading} {step.keys[0]}"]), f"“{escaped(step.keys[0])}”"
    if not right and _SKIPS.fullmatch(reply):
        page.say(f"Skipped. The answer is {key}.")
        return state
    await record_answer(ctx, step.question, step.keys[0], [step.line.passage.cite(step.line.part.quote)], correct=right)
    page.say(f"Right: {key}." if right else f"The answer is {key}. It is now one of your cards.")
    return state.model_copy(update={"right": state.right + right, "wrong": state.wrong + (not right)})


def _is_right(reply: str, keys: list[str]) -> bool:
    """Case, articles, plurals and one slip are forgiven, but not in the prefix that tells a term from its opposite."""
    given = name_key(unhedged(reply))
    return any(given == key or is_a_slip(given, key) for key in map(name_key, keys))
