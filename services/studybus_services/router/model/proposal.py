"""Routing by one small model call. Its reply is only a proposal: code checks every part of it."""

import datetime as dt
import json
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.history import Fact, Turn
from studybus.contracts.requests import Step
from studybus.models.engine import Prompt
from studybus.text.dates import find_date
from studybus.text.quotes import find_quote
from studybus_services.router import memory
from studybus_services.router.parameters import daily_minutes, read_choice
from studybus_services.router.pasted import Message
from studybus_services.router.schemas import task_fields
from studybus_services.router.steps import CHAT
from studybus_services.router.thread import last_step
from studybus_services.router.wishes import Wish, date_fields

_REPLY_TOKENS = 1000
_SHOWN = ("type", "enum", "minimum", "maximum", "default", "format", "description")
_LEVELS = ("beginner", "basics", "intermediate", "advanced")


class Setting(BaseModel):
    name: str
    value: str


class ProposedStep(BaseModel):
    agent: str
    fields: list[Setting] = Field(json_schema_extra={"maxItems": 12})
    follows_up: bool = Field(default=False, description="The agent needs the earlier turns to do this step")


class ProposedFact(BaseModel):
    kind: Literal["level", "goal", "exam", "preference"]
    quote: str = Field(description="The learner's exact words")
    value: str = ""


class Route(BaseModel):
    # The bounds stop a small local model from listing for ever.
    steps: list[ProposedStep] = Field(json_schema_extra={"maxItems": 10})
    facts: list[ProposedFact] = Field(default=[], json_schema_extra={"maxItems": memory.MAX_FACTS})


async def read_with_model(
    ctx: Context, message: Message, cards: Mapping[str, AgentCard]
) -> tuple[list[Wish], list[Fact]]:
    """No wishes means that the reply made no sense."""
    route = await ctx.model.structured(_prompt(ctx, message, cards), Route, role="route", max_tokens=_REPLY_TOKENS)
    facts = [fact for each in route.facts[: memory.MAX_FACTS] if (fact := _confirmed(ctx, each, message.own))]
    names = [step.agent.strip() for step in route.steps]
    if not all(name in cards for name in names):
        return [], []
    # A small model that loops repeats a step.
    steps = [step for at, step in enumerate(route.steps) if step not in route.steps[:at]]
    earlier = await last_step(ctx)
    wishes = [_wish(ctx, step, cards[step.agent.strip()], message, earlier) for step in steps]
    if len(wishes) == 1 and wishes[0].card.name == CHAT:
        wishes[0].values = {}
    return wishes, facts


def _prompt(ctx: Context, message: Message, cards: Mapping[str, AgentCard]) -> Prompt:
    """The fullest that fits the model's context."""
    pasted = message.pasted if len(message.pasted) < 700 else f"{message.pasted[:400]} … {message.pasted[-300:]}"
    for examples, turns, facts in ((5, 6, 20), (2, 2, 6), (0, 1, 0)):
        prompt = ctx.prompt(
            "route",
            agents="\n\n".join(_described(card, examples) for card in cards.values()),
            memory="\n".join(f"- {fact.text[:200]}" for fact in ctx.memory[::-1][:facts]),
            thread="\n".join(_recalled(turn) for turn in ctx.turns[-turns:]),
            request=message.own,
            pasted=pasted,
        )
        if ctx.model.room(prompt, _REPLY_TOKENS) >= 0:
            break
    return prompt


def _described(card: AgentCard, examples: int) -> str:
    lines = [f"## {card.name}", card.description[:600]]
    for name, field in task_fields(card).items():
        if name != "content":
            shown = {key: field[key] for key in _SHOWN if field.get(key) not in (None, [])}
            if field.get("format") == "date":
                shown["format"] = "the learner's phrase for the date"
            lines.append(f"- {name}: {json.dumps(shown, ensure_ascii=False)[:400]}")
    return "\n".join([*lines, *(f"Example: {example[:200]}" for example in card.examples[:examples])])


def _recalled(turn: Turn) -> str:
    steps = [{"agent": step.agent} | {key: str(value)[:200] for key, value in step.task.items()} for step in turn.steps]
    recalled: dict[str, Any] = {"learner": (turn.text or "")[:400], "steps": steps}
    if turn.artifacts:
        recalled["made"] = [f"{made.title}: {made.text[:200]}" for made in turn.artifacts]
    if turn.error:
        recalled["asked" if turn.error.code == "needs_input" else "error"] = turn.error.message[:300]
    return json.dumps(recalled, ensure_ascii=False)


def _wish(ctx: Context, step: ProposedStep, card: AgentCard, message: Message, earlier: Step | None) -> Wish:
    fields, values = task_fields(card), dict[str, Any]()
    for setting in step.fields:
        if setting.name == "content" or setting.value.strip().lower() in ("", "null", "none"):
            continue
        if fields.get(setting.name, {}).get("type") == "array":
            values.setdefault(setting.name, []).append(setting.value)
        else:
            values[setting.name] = setting.value
    for name in date_fields(card)[:1]:
        if phrase := _date_phrase(values.pop(name, None), message.own, ctx.today):
            values[name] = phrase
    if "hours_per_day" in fields and (minutes := daily_minutes(message.own, only_daily=True)):
        values["hours_per_day"] = minutes / 60
    if step.follows_up and "content" in fields and earlier and "content" in earlier.task and "topic" not in values:
        values["content"] = earlier.task["content"]
    return Wish(card, values, step.follows_up)


def _date_phrase(proposed: str | None, own: str, today: dt.date) -> str | None:
    """Code reads the learner's own words where it can, and else the model's English for them."""
    if find_date(own, today):
        return own
    if proposed is None or (re.search(r"\d{4}-\d\d-\d\d", proposed) and not find_quote(proposed, own)):
        return None  # The model worked a date out, or took it from memory, which code fills in.
    return f"exam {proposed}" if find_date(f"exam {proposed}", today) and not find_date(proposed, today) else proposed


def _confirmed(ctx: Context, fact: ProposedFact, own: str) -> Fact | None:
    words = find_quote(fact.quote, own)
    if words is None or len(words) < 4:
        return None
    match fact.kind:
        case "level":
            return memory.level_fact(words, fact.value if fact.value in _LEVELS else None)
        case "goal":
            return memory.goal_fact(words)
        case "exam":
            subject, _, proposed = fact.value.rpartition("|")
            phrase = _date_phrase(proposed.strip(), words, ctx.today)
            found = find_date(phrase, ctx.today) if phrase else None
            named = find_quote(subject, own) or ""
            return memory.exam_fact(named, found.date, ctx.request.course) if found and found.date else None
    if minutes := re.fullmatch(r"(\d{1,3}) minutes", fact.value):
        return memory.preference_fact(words, "minutes-per-day", minutes[1])
    return memory.preference_fact(words, "approach", read_choice("approach", fact.value))
