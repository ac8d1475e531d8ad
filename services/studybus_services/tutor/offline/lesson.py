"""A lesson: a short passage, a question on it, and the reply marked by code. Each reply carries the state on."""

import re
from typing import NamedTuple

from studybus.agents.context import Context
from studybus.agents.lines import Line
from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Lesson
from studybus.contracts.parts import Formula
from studybus.text.typed import is_a_slip, unhedged
from studybus.text.words import holds_name, name_key
from studybus_services.tutor.lessons import last_reply, record_answer
from studybus_services.tutor.offline.asking import subject_of
from studybus_services.tutor.offline.reply import Reply
from studybus_services.tutor.offline.subjects import Subject, read_subject

_SKIPS = re.compile(r"(?i)\W*(?:skip|next|pass|(?:go|move|carry) on|continue|ok(?:ay)?)\b[\w\s]{0,12}\W*")
_ASKS = re.compile(r"(?i)\W*(?:what|why|how|who|when|where|can|could|i do(?:n.?t| not) (?:get|understand))\b|.*\bhint")


class Step(NamedTuple):
    line: Line
    question: str
    keys: list[str]

    @property
    def place(self) -> str:
        return f"{self.line.passage.id}:{self.line.part.start}"


async def take_turn(ctx: Context, reply: Reply, asked: str, work: str | None) -> None:
    last = await last_reply(ctx)
    state = last.lesson if last and last.lesson and last.lesson.approach == "lesson" else None
    if state is None or state.finished or (not work and asked not in ("", state.subject)):
        state = Lesson(subject=asked)
    subject = await read_subject(ctx, subject_of(state.subject or "") or state.subject or "")
    if not subject.lines:
        raise ctx.library.lacks(state.subject or None, empty=subject.material.empty)
    steps = _steps(subject)
    if waiting := next((step for step in steps if step.question == state.question), None):
        if not work or (_ASKS.match(work) and not _is_right(work, waiting.keys)):
            reply.say("Without a language model, a lesson can only mark answers. Read this again, or say “skip”.")
            _ask(reply, waiting, state)
            return
        state = await _mark(ctx, reply, waiting, work, state)
    elif not state.covered:
        reply.quote(subject.opening(1 if steps else 60))
    if step := next((step for step in steps if step.place not in state.covered), None):
        _ask(reply, step, state.model_copy(update={"covered": [*state.covered, step.place]}))
        return
    if state.covered:
        reply.say(f"That is the end of the lesson: {state.right} of {state.right + state.wrong} right.")
    else:
        reply.say("Your material defines no terms here to ask about, and other questions need a language model.")
    reply.lesson = state.model_copy(update={"question": None, "passages": [], "finished": True})


def _steps(subject: Subject) -> list[Step]:
    """One for each term and named formula, in reading order. The subject's own name would be too easy."""
    steps: dict[str, Step] = {}
    for line in (each for each in subject.lines if each in subject.worth):
        if isinstance(line.part, Formula) and line.part.name and line.is_terse and not line.leans:
            question = f"What is this the formula for? {line.part.formula}"
            steps.setdefault(name_key(line.part.name), Step(line, question, [line.part.name]))
        for term in sorted(line.defines, key=lambda term: -term.importance)[:1]:
            keys = [term.term, *term.aliases]
            # People and places are described in the same words as terms are defined.
            is_worth_asking = term.importance >= (0.4 if term.term.istitle() else 0.1)
            if term.meaning and is_worth_asking and not any(holds_name(term.meaning, key) for key in keys):
                steps.setdefault(name_key(term.term), Step(line, f"Which term means “{term.meaning}”?", keys))
    return [step for key, step in steps.items() if key != name_key(subject.name)] or list(steps.values())


def _ask(reply: Reply, step: Step, state: Lesson) -> None:
    reply.quote(step.line.run())
    reply.say(f"**Without looking back:** {escaped(step.question)}")
    reply.lesson = state.model_copy(update={"question": step.question, "passages": [step.line.passage.id]})


async def _mark(ctx: Context, reply: Reply, step: Step, work: str, state: Lesson) -> Lesson:
    right, key = _is_right(work, [*step.keys, f"{step.line.heading} {step.keys[0]}"]), f"“{escaped(step.keys[0])}”"
    if not right and _SKIPS.fullmatch(work):
        reply.say(f"Skipped. The answer is {key}.")
        return state
    await record_answer(ctx, step.question, step.keys[0], [step.line.passage.cite(step.line.part.quote)], correct=right)
    reply.say(f"Right: {key}." if right else f"The answer is {key}. It is now one of your cards.")
    return state.model_copy(update={"right": state.right + right, "wrong": state.wrong + (not right)})


def _is_right(work: str, keys: list[str]) -> bool:
    """Case, articles, plurals and one slip are forgiven, but not in the prefix that tells a term from its opposite."""
    given = name_key(unhedged(work))
    return any(given == key or is_a_slip(given, key) for key in map(name_key, keys))
