"""From what was asked to steps that can run. Both engines end here, so code has the last word."""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.history import Fact
from studybus.contracts.records import Record
from studybus.contracts.requests import Step, StepOptions
from studybus.text.dates import find_date
from studybus.text.exam_dates import read_exams
from studybus.text.study_times import daily_minutes
from studybus.text.words import count_words
from studybus_services.router.memory import remembered_values, to_keep
from studybus_services.router.schemas import date_fields, fit_task, missing_fields, subject_field, task_fields
from studybus_services.router.steps import CHAT, PLANNER, TUTOR, Adjustment, step_fault

MAX_OWN_CHARACTERS = 4000
PLANNER_READS = ("exam_date", "days", "hours_per_day", "days_off", "hours_by_weekday", "skip")


@dataclass(frozen=True)
class Message:
    own: str
    pasted: str = ""
    """Never read as a request or a fact."""


@dataclass
class Wish:
    """One thing that the learner asked for. A date among `values` is still in their words."""

    card: AgentCard
    values: dict[str, Any] = field(default_factory=dict)
    follows_up: bool = False
    """It cannot be understood without the thread."""
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    """What an engine made of a message."""

    message: Message
    wishes: list[Wish]
    facts: list[Fact] = field(default_factory=list)


class Plan(Record):
    steps: list[Step]
    facts: list[Fact] = []
    adjustments: list[Adjustment] = []
    question: str | None = None
    """What the learner must answer before any step runs."""


def mostly_pasted(text: str) -> Message:
    """Of a message too long to be a request. A first line that ends in a colon introduces the rest, in any language."""
    own, _, rest = text.partition(":")
    return Message(own.strip(), rest.strip()) if rest and len(own) < 200 and "\n" not in own else Message("", text)


def make_plan(ctx: Context, reading: Reading, cards: Mapping[str, AgentCard]) -> Plan:
    steps, questions, adjustments = list[Step](), list[str](), list[Adjustment]()
    known = list({fact.id: fact for fact in (*ctx.memory, *reading.facts)}.values())
    for wish in _served(ctx, reading, cards):
        card, values = wish.card, {name: value for name, value in wish.values.items() if value is not None}
        _place(card, values, reading.message)
        about = f"{reading.message.own} {values.get('topic', '')}"
        remembered = remembered_values(known, ctx.today, ctx.request.course, about)
        values = ({} if "follow_up" in values else remembered) | values
        if card.name == PLANNER and "message" in task_fields(card):
            values = {name: value for name, value in values.items() if name not in PLANNER_READS}
            values |= _stated_terms(values["message"], ctx.today)
        else:
            questions += _settle_dates(card, values, ctx.today)
        options = StepOptions(history=card.name in (CHAT, PLANNER) or (wish.follows_up and bool(ctx.turns)))
        step = _valid_step(card, fit_task(card, values), options)
        if card.name == PLANNER and step in steps:
            continue
        questions += [_ask_for(card, name) for name in missing_fields(card, step.task)]
        steps.append(step)
        adjustments += [Adjustment(step=step, notice=each) for each in (*wish.notices, *_changes(values, step))]
    steps = steps or [Step(agent=CHAT, options=StepOptions(history=True))]
    facts, kept = to_keep(ctx, reading.facts, steps)
    adjustments += [Adjustment(step=steps[0], notice=kept)] if kept else []
    return Plan(steps=steps, facts=facts, adjustments=adjustments, question=next(iter(questions), None))


def _served(ctx: Context, reading: Reading, cards: Mapping[str, AgentCard]) -> list[Wish]:
    """Only the tutor sees pictures, and only chat shows its reasoning."""
    wishes, own = reading.wishes, reading.message.own
    if ctx.request.images and TUTOR in cards and all(wish.card.name == CHAT for wish in wishes):
        return [Wish(cards[TUTOR], {"topic": own or None})]
    only_asks = all(
        wish.card.name in (CHAT, TUTOR) and wish.values.get("approach") not in ("lesson", "hints", "feedback")
        for wish in wishes
    )
    return [] if ctx.request.reasoning and not ctx.request.images and (only_asks or not own) else wishes


def _place(card: AgentCard, values: dict[str, Any], message: Message) -> None:
    """Code passes the learner's text on, so that none of it is lost or reworded."""
    subject = subject_field(card)
    if card.name == PLANNER:
        values.setdefault("message", message.own)
    elif card.name == TUTOR and (values.get("approach") == "feedback" or len(message.pasted) > MAX_OWN_CHARACTERS):
        # "Mark my essay" holds no essay.
        values.setdefault("work", message.pasted or (message.own if count_words(message.own) > 7 else None))
    elif message.pasted and "content" in task_fields(card):
        values["content"] = message.pasted
        values.pop("topic", None)
    elif message.pasted and subject and card.name != CHAT and "work" not in values:
        values[subject] = f"{values.get(subject, '')}\n\n{message.pasted}"


def _stated_terms(message: str, today: dt.date) -> dict[str, Any]:
    """For programs that read the step. The planner goes by the message, which may say more than these can."""
    exams, hours = read_exams(message, today), (daily_minutes(message) or 0) / 60
    date = exams[0].date if len(exams) == 1 and not exams[0].forget else None
    return ({"exam_date": date.isoformat()} if date else {}) | ({"hours_per_day": hours} if 0.5 <= hours <= 8 else {})


def _settle_dates(card: AgentCard, values: dict[str, Any], today: dt.date) -> Iterator[str]:
    for name in date_fields(card):
        if (phrase := values.pop(name, None)) is None:
            continue
        if (found := find_date(str(phrase), today)) and found.date:
            values[name] = found.date.isoformat()
        else:
            yield (
                found and found.question
            ) or f"I could not read “{str(phrase)[:80]}” as a date. Write it as YYYY-MM-DD."


def _changes(values: dict[str, Any], step: Step) -> Iterator[str]:
    for name, used in step.task.items():
        if isinstance(used, str) and len(str(values[name]).strip()) > len(used) > 100:
            yield f"Your text is longer than can be read at once, so only its first {len(used):,} characters were used."
        with suppress(TypeError, ValueError, OverflowError):
            asked = float(values[name])
            if isinstance(used, int | float) and used != (round(asked) if isinstance(used, int) else asked):
                limit = "most" if asked > used else "least"
                what = name.replace("_", " ")
                yield f"You asked for {asked:g} ({what}), but {used:g} is the {limit} allowed, so {used:g} was used."


def _valid_step(card: AgentCard, task: dict[str, Any], options: StepOptions) -> Step:
    """Leaves out a field where the schema has a rule that fitting does not know, such as a pattern."""

    def without(name: str | None) -> Step:
        return Step(agent=card.name, options=options, **{key: task[key] for key in task if key != name})

    if missing_fields(card, task):
        return without(None)
    candidates = (without(name) for name in (None, *reversed(task)))
    valid = (step for step in candidates if step_fault(step, {card.name: card}) is None)
    return next(valid, Step(agent=card.name, options=options))


def _ask_for(card: AgentCard, name: str) -> str:
    described = task_fields(card).get(name, {})
    hint = ", ".join(map(str, described.get("enum", ()))) or described.get("description")
    return f"Which {name.replace('_', ' ')} should {card.name} use?" + (f" ({hint})" if hint else "")
