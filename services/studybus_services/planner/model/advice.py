"""What a model may add to a plan: words, and the parts of a subject. Never a date or a number of minutes."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.artifacts import Issue, Plan
from studybus.contracts.checking import Draft
from studybus.contracts.library import Section
from studybus.errors import Declined
from studybus.models.engine import Prompt
from studybus.text.dates import find_date
from studybus.text.quotes import MARKER
from studybus.text.sentences import sentences
from studybus_services.planner.basis import Basis
from studybus_services.planner.drafts import apart
from studybus_services.planner.lessons import shorten
from studybus_services.planner.markdown import with_text

_WORDS_OF_SIZE = {"small": 1200, "medium": 2400, "large": 4800}
_MOST_WEEKS = 16
REPLY_TOKENS = 3000
_TIME_OR_LINK = re.compile(
    r"\d[\s-]?(?:min|hour|hr|h\b)|\b(?:minutes|hours) (?:a|per|each) day|://|\bwww\.", re.IGNORECASE
)


class WeekGoals(BaseModel):
    week: int = Field(description="Its number in the schedule")
    goals: list[str]


class Wording(BaseModel):
    overview: str
    weeks: list[WeekGoals]
    tips: list[str]


class Part(BaseModel):
    title: str
    size: Literal["small", "medium", "large"]


class Syllabus(BaseModel):
    parts: list[Part] = Field(description="In teaching order. Empty where the topic is nothing that can be studied")


async def syllabus(ctx: Context, basis: Basis) -> list[Section]:
    """The topic's parts from general knowledge, as sections of no document."""
    hours = sum(map(basis.room_on, basis.days_from(ctx.today))) / 60
    most = min(40, max(2, round(hours / 1.5)))
    prompt = ctx.prompt("syllabus", most=most, **_learner(ctx, basis))
    parts = (await ctx.model.structured(prompt, Syllabus)).parts
    sizes = {shorten(part.title).replace(" > ", ": "): part.size for part in parts if _is_allowed(ctx, part.title)}
    if not sizes:
        message = f"I cannot tell what to study for “{shorten(basis.topic or '')}”. Name a subject, or add your notes."
        raise Declined(message, code="needs_input")
    return [
        Section(document="", document_id="", section=title, words=_WORDS_OF_SIZE[size])
        for title, size in list(sizes.items())[:most]
    ]


def prompt_for(ctx: Context, draft: Draft, faults: Sequence[Issue] = ()) -> Prompt:
    plan, framing = _computed(draft)
    overview, tips = framing[0], framing[1].splitlines()
    mend = "\n".join(f"- {fault.message} {fault.quote or ''}" for fault in faults[:10])
    values = _learner(ctx, apart(plan)[1]) | {
        "facts": " ".join([overview, *tips]),
        "faults": f"{ctx.snippet('revision')}\n{mend}" if faults else "",
    }
    room = ctx.model.room(ctx.prompt("wording", weeks="", sources=[], **values), REPLY_TOKENS)
    values["weeks"] = _weeks(ctx, plan, room * 2 // 3)
    openings = draft.sources[: len(plan.citations)]
    sources = ctx.model.fit(openings, ctx.prompt("wording", sources=[], **values), REPLY_TOKENS)
    return ctx.prompt("wording", sources=sources, **values)


def worded(ctx: Context, draft: Draft, reply: Wording) -> Draft:
    """The computed draft in the model's words. Wherever the model gives nothing usable, the computed words stand."""
    plan, framing = _computed(draft)
    overview, tips = framing[0], framing[1].splitlines()

    def kept(lines: Sequence[str], most: int) -> list[str]:
        tidy = (" ".join(MARKER.sub("", line).split()) for line in lines)
        return list(dict.fromkeys(line for line in tidy if _is_allowed(ctx, line)))[:most]

    goals = {each.week: kept(each.goals, 5) for each in reply.weeks}
    update = {
        "engine": ctx.engine,
        "overview": " ".join(kept(sentences(reply.overview), 6)) or overview,
        "tips": kept(reply.tips, 6) or tips,
        "weeks": [
            week.model_copy(update={"goals": goals.get(n) or week.goals}) for n, week in enumerate(plan.weeks, 1)
        ],
    }
    return draft.model_copy(update={"artifact": with_text(plan.model_copy(update=update)), "framing": framing})


def _computed(draft: Draft) -> tuple[Plan, list[str]]:
    """A revision starts from the computed words too, which the first wording left in `framing`."""
    plan = draft.artifact
    assert isinstance(plan, Plan)
    goals = (goal for week in plan.weeks for goal in week.goals)
    return plan, draft.framing or [plan.overview, "\n".join(plan.tips), "\n".join(goals)]


def _is_allowed(ctx: Context, line: str) -> bool:
    return 0 < len(line.strip()) <= 500 and not _TIME_OR_LINK.search(line) and find_date(line, ctx.today) is None


def _learner(ctx: Context, basis: Basis) -> dict[str, str]:
    return {
        "request": shorten(ctx.request.text or "", 600),
        "topic": shorten(basis.topic or "all of their material", 600),
        "level": basis.level,
        "goals": shorten("; ".join(basis.goals) or "none given", 600),
    }


def _weeks(ctx: Context, plan: Plan, room: int) -> str:
    """The leading weeks that fit, without their dates and minutes."""
    shown = []
    for number, week in enumerate(plan.weeks[:_MOST_WEEKS], 1):
        readings = [task for task in week.tasks if task.activity == "read"]
        paths = dict.fromkeys(shorten(path, 160) for task in readings for path in task.sections)
        lines = [*week.goals, *(f"Section: {path}" for path in list(paths)[:30])]
        while lines and ctx.model.tokens(text := "\n".join([f"Week {number}", *lines])) > room:
            lines.pop()
        if not lines:
            break
        room -= ctx.model.tokens(text)
        shown.append(text)
    return "\n\n".join(shown)
