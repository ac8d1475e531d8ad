"""From what was asked to steps that can run. Both engines end here, so code has the last word."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.history import Fact
from studybus.contracts.records import Record
from studybus.contracts.requests import Step, StepOptions
from studybus.text.dates import find_date
from studybus_services.router.grammar import EXAM, pattern
from studybus_services.router.memory import remembered_values
from studybus_services.router.schemas import fit_task, missing_fields, subject_field, task_fields
from studybus_services.router.steps import CHAT, Adjustment, step_fault

_OF_EXAM = pattern(rf"\b{EXAM}\b")


@dataclass
class Wish:
    """One thing that the learner asked for. A date among `values` is still in their words."""

    card: AgentCard
    values: dict[str, Any] = field(default_factory=dict)
    follows_up: bool = False
    """It cannot be understood without the thread."""
    notices: list[str] = field(default_factory=list)


class Plan(Record):
    steps: list[Step]
    facts: list[Fact] = []
    adjustments: list[Adjustment] = []
    question: str | None = None
    """What the learner must answer before any step runs."""


def make_plan(ctx: Context, wishes: Sequence[Wish], facts: Sequence[Fact], own: str, pasted: str = "") -> Plan:
    steps, questions, adjustments = [], [], []
    known = list({fact.id: fact for fact in (*ctx.memory, *facts)}.values())
    for wish in wishes:
        card, values = wish.card, dict(wish.values)
        questions += _settle_dates(card, values, ctx.today, own)
        if pasted:
            _place_pasted(card, values, pasted)
        remembered = remembered_values(known, ctx.today, ctx.request.course, f"{own} {values.get('topic', '')}")
        if "days" in values or questions:
            remembered.pop("exam_date", None)
        values = remembered | values
        questions += _too_little_time(card, values)
        options = StepOptions(history=card.name == CHAT or (wish.follows_up and bool(ctx.turns)))
        step = _valid_step(card, fit_task(card, values), options)
        questions += [_ask_for(card, name) for name in missing_fields(card, step.task)]
        steps.append(step)
        adjustments += [Adjustment(step=step, notice=each) for each in (*wish.notices, *_clamps(values, step))]
    return Plan(steps=steps, facts=list(facts), adjustments=adjustments, question=next(iter(questions), None))


def date_fields(card: AgentCard) -> list[str]:
    return [name for name, each in task_fields(card).items() if each.get("format") == "date"]


def _settle_dates(card: AgentCard, values: dict[str, Any], today: dt.date, own: str) -> list[str]:
    questions = []
    for name in date_fields(card):
        if (phrase := values.pop(name, None)) is None:
            continue
        found = find_date(str(phrase), today)
        if found is None or found.date is None:
            unread = f"I could not read “{str(phrase)[:80]}” as a date. Write it as YYYY-MM-DD."
            questions.append(found.question if found and found.question else unread)
        elif "days" in task_fields(card) and _is_length(str(phrase)[slice(*found.span)], own):
            values["days"] = (found.date - today).days
        else:
            values[name] = found.date.isoformat()
            values.pop("days", None)
    return questions


def _is_length(phrase: str, own: str) -> bool:
    """As in "learn it in 20 days", which names no exam."""
    return bool(re.match(r"(?i)(?:with)?in ", phrase)) and phrase in own and not _OF_EXAM.search(own)


def _place_pasted(card: AgentCard, values: dict[str, Any], pasted: str) -> None:
    subject = subject_field(card)
    if "content" in task_fields(card):
        values["content"] = pasted
        values.pop("topic", None)
    elif subject and card.name != CHAT:
        values[subject] = f"{values[subject]}\n\n{pasted}" if values.get(subject) else pasted


def _too_little_time(card: AgentCard, values: dict[str, Any]) -> list[str]:
    """Raising the time in silence would overfill the learner's days."""
    least: float = task_fields(card).get("hours_per_day", {}).get("minimum", 0)
    try:
        short = float(values.get("hours_per_day", least)) < least
    except (TypeError, ValueError):
        return []
    return [f"A plan needs at least {least * 60:g} minutes a day. Can you manage that?"] if short else []


def _clamps(values: dict[str, Any], step: Step) -> Iterator[str]:
    for name, used in step.task.items():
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
