"""Routing by one small model call. The model reads; code copies the learner's text, and settles dates and limits."""

import datetime as dt
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.agents.turns import latest_quiz
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.documents import LIST_DOCUMENTS, DocumentQuery
from studybus.contracts.history import Fact, Turn
from studybus.errors import Failed, Unavailable
from studybus.models.engine import Prompt
from studybus.text.dates import find_date
from studybus.text.quotes import find_quote
from studybus_services.router import memory
from studybus_services.router.schemas import date_fields, task_fields
from studybus_services.router.steps import CHAT, PLANNER, QUIZ, REVIEWER, TUTOR
from studybus_services.router.thread import BY_TURNS, Thread
from studybus_services.router.wishes import MAX_OWN_CHARACTERS, PLANNER_READS, Message, Reading, Wish, mostly_pasted

_REPLY_TOKENS = 1000
_SHOWN = ("type", "enum", "minimum", "maximum", "default", "format", "description")
_SET_BY_CODE = {TUTOR: ("work",), PLANNER: ("message", *PLANNER_READS), QUIZ: ("sections",)}
_LEVELS = ("beginner", "basics", "intermediate", "advanced")
_APPROACHES = ("plain", "analogy", "step-by-step", "technical", "hints")


class Setting(BaseModel):
    name: str
    value: str
    from_thread: bool = Field(default=False, description="The value comes from an earlier turn")


class ProposedStep(BaseModel):
    agent: str
    fields: list[Setting] = Field(json_schema_extra={"maxItems": 12})
    verbatim: bool = Field(default=False, description="The tutor needs the whole request, word for word")
    follows_up: bool = Field(default=False, description="The agent needs the earlier turns to do this step")


class ProposedFact(BaseModel):
    kind: Literal["level", "goal", "exam", "preference"]
    quote: str = Field(description="The learner's exact words")
    value: str = ""


class Route(BaseModel):
    pasted_from: str = Field(default="", description="The first five words of pasted text or an essay, if any")
    pasted_to: str = Field(default="", description="Its last five words")
    # The bounds stop a small local model from listing for ever.
    steps: list[ProposedStep] = Field(json_schema_extra={"maxItems": 10})
    facts: list[ProposedFact] = Field(default=[], json_schema_extra={"maxItems": memory.MAX_FACTS})


async def read_with_model(ctx: Context, cards: Mapping[str, AgentCard], thread: Thread) -> Reading | None:
    """None where the reply makes no sense."""
    text = (ctx.request.text or "").strip()
    prompt = _prompt(ctx, text, cards, await _documents(ctx))
    route = await ctx.model.structured(prompt, Route, role="route", max_tokens=_REPLY_TOKENS)
    if not route.steps or not all(step.agent.strip() in cards for step in route.steps):
        return None
    message = _split(text, route)
    facts = [fact for each in route.facts[: memory.MAX_FACTS] if (fact := _confirmed(ctx, each, message.own))]
    # A small model that loops repeats a step.
    steps = [step for at, step in enumerate(route.steps) if step not in route.steps[:at]]
    wishes = [_wish(ctx, step, cards[step.agent.strip()], message, thread) for step in steps]
    if len(wishes) == 1 and wishes[0].card.name == CHAT:
        wishes[0].values = {}
    return Reading(message, wishes, facts)


async def _documents(ctx: Context) -> list[str]:
    with suppress(Unavailable, Failed):
        listed = await ctx.call(LIST_DOCUMENTS, DocumentQuery(course=ctx.request.course), wait_seconds=1)
        return [f"- {each.name[:100]} ({each.role})" for each in listed.documents]
    return []


def _prompt(ctx: Context, text: str, cards: Mapping[str, AgentCard], documents: list[str]) -> Prompt:
    """The fullest that fits the model's context. Its system part is the same for every request, and so is cached."""
    for examples, turns, listed, end in ((5, 6, 30, 1500), (2, 2, 6, 600), (0, 1, 0, 300)):
        is_cut = len(text) > 2 * end
        prompt = ctx.prompt(
            "route",
            agents="\n\n".join(_described(card, examples) for card in cards.values()),
            documents="\n".join(documents[:listed]),
            memory="\n".join(f"- {fact.text[:200]}" for fact in ctx.memory[::-1][:listed]),
            thread="\n".join(_recalled(turn, turns > 2 and turn is ctx.turns[-1]) for turn in ctx.turns[-turns:]),
            pictures=len(ctx.request.images),
            request=f"{text[:end]} […] {text[-end:]}" if is_cut else text,
            pasted=text[end : end + 200] if is_cut else "",
        )
        if ctx.model.room(prompt, _REPLY_TOKENS) >= 0:
            break
    return prompt


def _open_fields(card: AgentCard) -> dict[str, dict[str, Any]]:
    hidden = ("content", *_SET_BY_CODE.get(card.name, ()))
    return {name: field for name, field in task_fields(card).items() if name not in hidden}


def _described(card: AgentCard, examples: int) -> str:
    lines = [f"## {card.name}", card.description[:600]]
    for name, field in _open_fields(card).items():
        shown = {key: each[key] for each in (field.get("items", {}), field) for key in _SHOWN if each.get(key)}
        if field.get("format") == "date":
            shown["format"] = "the learner's phrase for the date"
        lines.append(f"- {name}: {json.dumps(shown, ensure_ascii=False)[:500]}")
    return "\n".join([*lines, *(f"Example: {example[:200]}" for example in card.examples[:examples])])


def _recalled(turn: Turn, at_length: bool) -> str:
    steps = [{"agent": step.agent} | {key: str(value)[:200] for key, value in step.task.items()} for step in turn.steps]
    recalled: dict[str, Any] = {"learner": (turn.text or "")[:400], "steps": steps}
    if turn.artifacts:
        # A turn of a lesson ends with its question.
        room = 1000 if at_length else 200
        shown = [(made.title, made.text[:room], made.text[room:][-200:]) for made in turn.artifacts]
        recalled["made"] = [f"{title}: {start}{end and ' … '}{end}" for title, start, end in shown]
    if turn.error:
        recalled["asked" if turn.error.code == "needs_input" else "error"] = turn.error.message[:300]
    return json.dumps(recalled, ensure_ascii=False)


def _split(text: str, route: Route) -> Message:
    opens, closes = (find_quote(words, text) for words in (route.pasted_from, route.pasted_to))
    start, end = text.find(opens) if opens else len(text), text.rfind(closes) + len(closes) if closes else 0
    end = end if end > start else len(text)
    closing = len(text[end:]) - len(text[end:].lstrip(".!?。)"))
    own = f"{text[:start].strip()} {text[end + closing :].strip()}".strip()
    return Message(own, text[start : end + closing]) if len(own) <= MAX_OWN_CHARACTERS else mostly_pasted(text)


def _wish(ctx: Context, step: ProposedStep, card: AgentCard, message: Message, thread: Thread) -> Wish:
    fields, values, text = _open_fields(card), dict[str, Any](), (ctx.request.text or "").strip()
    for setting in step.fields:
        if setting.name in fields and setting.value.strip().lower() not in ("", "null", "none"):
            is_list = fields[setting.name].get("type") == "array"
            values[setting.name] = [*values.get(setting.name, ()), setting.value] if is_list else setting.value
    for name in fields.keys() & date_fields(card):
        values[name] = _date_phrase(values.get(name), ctx.today, message.own)
    if card.name == QUIZ and "forms" in values:
        values = _with_shares(values)
    follows_up = step.follows_up or "follow_up" in values or any(each.from_thread for each in step.fields)
    if card.name == PLANNER and step.follows_up:
        earlier = next((each.task.get("message") for each in thread.waiting if each.agent == PLANNER), None)
        values["message"] = earlier and f"{earlier}\n{message.own}"
    elif card.name == REVIEWER and values.get("action") == "grade":
        given = str(values.get("answer", "")).strip()
        # What is marked is the learner's own wording, and never the model's account of it.
        values |= {"quiz": latest_quiz(ctx), "card": None, "answer": find_quote(given, text) or text}
    elif card.name == TUTOR and step.follows_up and thread.lesson and values.get("approach") in BY_TURNS:
        values |= {"topic": thread.lesson.task.get("topic"), "work": text}
    elif card.name == TUTOR and step.verbatim and values.get("approach") != "feedback":
        values["topic"] = message.own if message.pasted else text
    elif follows_up and "topic" not in values and not message.pasted:
        has_content = thread.pasted and "content" in task_fields(card)
        values |= {"content": thread.pasted} if has_content else {"topic": thread.subject} if card.name == TUTOR else {}
    return Wish(card, values, follows_up)


def _with_shares(values: dict[str, Any]) -> dict[str, Any]:
    """A quiz step repeats a form for its share. A model gives the number instead, as it miscounts long lists."""
    counted = [re.findall(r"(\d{0,3})\s*(.+)", each.strip())[0] for each in values["forms"]]
    forms = [form for number, form in counted for _ in range(int(number or 1))]
    if forms and all(number for number, _ in counted):
        total = re.fullmatch(r"\d{1,3}", values.get("count", "").strip())
        # In "ten questions, two of them written", the rest are of the usual form.
        forms += ["choice"] * (int(total[0]) - len(forms) if total else 0)
        values = values | {"count": len(forms)}
    return values | {"forms": forms if len(set(forms)) > 1 else forms[:1]}


def _date_phrase(proposed: str | None, today: dt.date, own: str) -> str | None:
    """The model's English for the learner's words, unless it worked a date out itself."""
    if proposed is None or (re.search(r"\d{4}-\d\d-\d\d", proposed) and not find_quote(proposed, own)):
        return own if proposed and find_date(own, today) else None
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
            phrase = _date_phrase(proposed.strip(), ctx.today, words)
            found = find_date(phrase, ctx.today) if phrase else None
            named = find_quote(subject, own) or ""
            return memory.exam_fact(named, found.date, ctx.request.course) if found and found.date else None
    if minutes := re.fullmatch(r"(\d{1,3}) minutes", fact.value):
        return memory.preference_fact(words, "minutes-per-day", minutes[1])
    field, _, value = fact.value.rpartition(":")
    if field in ("difficulty", "length"):
        return memory.preference_fact(words, field, value.strip())
    return memory.preference_fact(words, "approach", fact.value if fact.value in _APPROACHES else None)
