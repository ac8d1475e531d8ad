"""Routing with no language model."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.requests import Step
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.text.dates import find_date
from studybus_services.router.clauses import Clause, split_clauses
from studybus_services.router.grammar import command, is_question, is_statement, pattern
from studybus_services.router.matching import Matcher
from studybus_services.router.offline.classifier import Classifier
from studybus_services.router.parameters import DAILY_TIME, DURATION, read_parameters
from studybus_services.router.pasted import Message
from studybus_services.router.schemas import missing_fields, subject_field, takes_whole_clause, task_fields
from studybus_services.router.steps import CHAT, TUTOR
from studybus_services.router.thread import last_step
from studybus_services.router.topics import (
    Subject,
    find_question,
    find_subject,
    mentioned_topic,
    named_subject,
    with_compared,
    without_follow_up,
)
from studybus_services.router.wishes import Wish, date_fields

_SAME_FOR = pattern(r"(?:what about|how about|(?:do )?(?:the )?same (?:thing )?(?:for|with|on)) (?P<topic>[^?.!]+)\W*")
_VARIES = pattern(
    r"(?:\W*\b(?:\d+|a|few|some|bit|little|much|even|one|ones|two|three|four|five|ten|it|that|them|those|this|time|do|"
    r"make|try|go|give|me|but|and|with|in|the|please|pls|too|was|were|more|less|again|another|same|harder|easier|tougher|"
    r"simpler|shorter|longer|hard|easy|long|short|detail|detailed|instead)\b)+\W*"
)
_OF_THE_COURSE = ("planner", "reviewer")
"""These are asked about the whole course unless a topic is plainly named."""
_LEADS_IN = pattern(
    r"(?:\b(?:in|on|about|for|of|from|covering|learn\w*|master|study\w*|revis[ei]\w*|review|memori[sz]e|plan|turn|"
    r"convert|through)|[,:])\s*$"
)
_NAMES_AFTER = pattern(r"\s*(?:into|study|revision|plan|schedule|flash|cards)")
_CHANGES = pattern(r"\b(?:more|less|again|another|same|too|harder|easier|tougher|simpler|shorter|longer)\b")


async def read_offline(ctx: Context, message: Message, matcher: Matcher, classifier: Classifier) -> list[Wish]:
    earlier = await last_step(ctx)
    if not message.own:
        readers = [card for card in matcher.cards.values() if "content" in task_fields(card)]
        return [Wish(card) for card in readers[:1]]
    text = matcher.speller.mend(message.own)
    if not message.pasted and earlier and (repeated := _repeat(text, earlier, matcher)):
        return [repeated]
    clauses = await _settled_clauses(ctx, text, matcher, classifier)
    cards = [matcher.cards[clause.agent or CHAT] for clause in clauses]
    subjects = [_subject(ctx, clause, card, matcher) for clause, card in zip(clauses, cards, strict=True)]
    wishes: list[Wish] = []
    for at, (clause, card, subject) in enumerate(zip(clauses, cards, subjects, strict=True)):
        wish = Wish(card, _values(ctx, clause, card, subject, text), follows_up=subject.refers and at == 0)
        field = subject_field(card)
        if card.name == CHAT:
            wish.values = {"message": clause.text} if len(clauses) > 1 else {}
        elif field and takes_whole_clause(field):
            wish.values[field] = clause.text
        elif field and not message.pasted:
            wish.values |= _topic(field, wish, clause, subjects, at, earlier, ctx.today)
        elif field and subject.topic:
            wish.values[field] = subject.topic
        wishes.append(wish)
    return wishes


async def _settled_clauses(ctx: Context, text: str, matcher: Matcher, classifier: Classifier) -> list[Clause]:
    """Each with its agent. One that turns out to be small talk, or more of the one before, is no step."""
    found = split_clauses(text, matcher)
    settled: list[Clause] = []
    for at, clause in enumerate(found):
        if clause.sure or at > ctx.limits.steps:
            settled.append(clause)
            continue
        with_context = len(found) == 1 and (is_question(clause.text) or not is_statement(clause.context))
        agent = await classifier.agent_for(ctx, matcher, (clause.whole if with_context else clause.text)[:1000])
        if settled and agent != clause.agent and agent in (CHAT, settled[-1].agent):
            continue
        settled.append(replace(clause, agent=agent))
    first, *rest = settled
    if rest and first.agent != found[0].agent and found[0].agent and first.agent in (CHAT, rest[0].agent):
        return [replace(clause, context=first.whole) for clause in rest]
    return settled


def _repeat(text: str, last: Step, matcher: Matcher) -> Wish | None:
    """The last agent again, for "five more, but harder" or "same for meiosis"."""
    card = matcher.cards.get(last.agent)
    if card is None:
        return None
    values = {name: value for name, value in last.task.items() if name not in date_fields(card)}
    if (same := _SAME_FOR.fullmatch(command(text))) and (field := subject_field(card)):
        topic = find_subject(f"explain {same['topic']}").topic
        if topic and not any(matcher.has_cue(topic, agent) for agent in matcher.cards if agent != TUTOR):
            values.pop("content", None)
            return Wish(card, values | {field: topic}, follows_up=True)
    if len(text) < 80 and _VARIES.fullmatch(command(text)) and _CHANGES.search(text):
        changes = read_parameters(text, task_fields(card))
        if changes or matcher.best(text)[0] in (CHAT, TUTOR, card.name) or len(text.split()) < 3:
            return Wish(card, values | changes, follows_up=True)
    return None


def _subject(ctx: Context, clause: Clause, card: AgentCard, matcher: Matcher) -> Subject:
    if card.name == TUTOR:
        # "My teacher said that heat rises. Why?" is one question.
        told = clause.context and is_question(clause.text) and len(command(clause.context).split()) > 3
        return find_question(clause.whole if told else clause.text)
    text = clause.text
    if date_fields(card):
        if found := find_date(text, ctx.today):
            text = f"{text[: found.span[0]]}, {text[found.span[1] :]}"
        text = re.sub(r"(?i)\b(?:by|on|before|until|with|at|for|is)(?: the)?\s*,", ",", _without_times(text))
    if card.name not in BUILT_IN_TASKS:
        for choice in (each for field in task_fields(card).values() for each in field.get("enum", ())):
            text = re.sub(rf"(?i)\s(?:in|into|to|as|from) {re.escape(str(choice))}\b", "", text)
    subject = find_subject(text, () if card.name in BUILT_IN_TASKS else matcher.cues[card.name])
    if card.name in _OF_THE_COURSE and subject.topic and not _names_topic(subject, text):
        return Subject(None, text, everything=True)
    return subject


def _without_times(text: str) -> str:
    return DURATION.sub(" ", DAILY_TIME.sub(", ", text))


def _names_topic(subject: Subject, text: str) -> bool:
    """In "how am I doing in biology?" a topic is led in; in "which areas need work?" there is none."""
    before, _, after = subject.frame.partition("…")
    if is_question(text) or is_statement(text):
        return bool(re.search(r"(?i)\b(?:in|on|about|learn|master)\s*$", before))
    return bool(_LEADS_IN.search(before) or _NAMES_AFTER.match(after))


def _values(ctx: Context, clause: Clause, card: AgentCard, subject: Subject, text: str) -> dict[str, Any]:
    fields = task_fields(card)
    if not (dated := date_fields(card)):
        values = read_parameters(subject.frame, fields)
        if card.name not in BUILT_IN_TASKS:
            values = read_parameters(clause.text, fields) | values
            numbers = [
                name for name in missing_fields(card, values) if fields[name].get("type") in ("integer", "number")
            ]
            values |= dict(zip(numbers, re.findall(r"-?\d+(?:\.\d+)?", clause.text), strict=False))
        return values
    # Days, minutes and the exam may be told anywhere in the request.
    values = read_parameters(text.replace(subject.topic, "") if subject.topic else text, fields)
    values |= {name: value for name, value in read_parameters(text, fields).items() if name != "level"}
    return values | ({dated[0]: text} if find_date(text, ctx.today) else {})


def _topic(
    field: str,
    wish: Wish,
    clause: Clause,
    subjects: Sequence[Subject],
    at: int,
    earlier: Step | None,
    today: dt.date,
) -> dict[str, str]:
    subject = subjects[at]
    if subject.topic and at == 0 and earlier and isinstance(last := earlier.task.get("topic"), str):
        compared = with_compared(subject.topic, named_subject(_core(last)))
        if compared != subject.topic:
            return {field: compared}
    if subject.everything or (subject.topic and not subject.refers):
        return {field: subject.topic} if subject.topic else {}
    # The nearest clause that names a subject lends it: "explain tides, then quiz me", "a summary and a quiz on tides".
    others = [*reversed(subjects[:at]), *(() if subject.refers and earlier else subjects[at + 1 :])]
    lender = next((other for other in others if other.everything or (other.topic and not other.refers)), None)
    meant = lender.topic if lender else mentioned_topic(clause.context)
    if meant and not lender and find_date(f"exam on {meant}", today):
        meant = None
    stands_alone = not subject.refers and (date_fields(wish.card) or wish.values.get("action", "review") == "review")
    if not lender and not meant and earlier and not (stands_alone and wish.card.name in _OF_THE_COURSE):
        before = earlier.task
        if "content" in before and "content" in task_fields(wish.card):
            return {"content": before["content"]}
        meant = before.get("topic") or before.get("content")
        wish.follows_up = wish.follows_up or wish.card.name == TUTOR
    if subject.topic and meant:
        return {field: f"{subject.topic} ({_core(meant)})"}
    if meant and wish.card.name != TUTOR:
        meant = named_subject(meant if lender else without_follow_up(meant))
    return {field: topic} if (topic := subject.topic or meant) else {}


def _core(topic: str) -> str:
    """A run of follow-ups keeps the topic that began it, and does not pile up."""
    inherited = re.search(r"\s\((.+)\)$", topic)
    return (inherited[1] if inherited else topic)[:300]
