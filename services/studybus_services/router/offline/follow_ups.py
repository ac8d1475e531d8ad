"""Messages that mean nothing without the thread: an answer, a turn of a lesson, "go on", "five more"."""

import re
from typing import Any

from studybus.agents.context import Context
from studybus.text.dates import find_date
from studybus.text.numbers import whole_number
from studybus.text.phrases import phrase
from studybus.text.words import words
from studybus_services.router.offline.grammar import command, is_question
from studybus_services.router.offline.matching import Match, Matcher
from studybus_services.router.offline.parameters import read_parameters
from studybus_services.router.offline.topics import asks_outright, find_question, find_subject, own_words
from studybus_services.router.schemas import date_fields, missing_fields, subject_field, task_fields
from studybus_services.router.steps import CHAT, PLANNER, TUTOR
from studybus_services.router.thread import BY_TURNS, Thread
from studybus_services.router.wishes import Wish

_SURE, _NEAR = 0.7, 0.25
_FOLLOW_UPS = ("more", "example", "simpler", "mistake", "again")
_SAME_FOR = phrase(
    r"(?:(?:and|what about|how about) (?=(in|on|at|with|under) )|what about |how about |same for )([^?.!]+)\W*"
)


def answer(ctx: Context, text: str, match: Match, thread: Thread, matcher: Matcher) -> list[Wish]:
    """The steps that wait, where `text` answers the question that the last turn ended with."""
    agents = [step.agent for step in thread.waiting]
    withdraws = match.intent == "leave" or words(text) in (["no"], ["thanks"])
    if (
        withdraws
        or set(agents) - set(matcher.cards)
        or is_question(text)
        or asks_outright(text)
        or _asks_another(match, *agents)
    ):
        return []
    wishes = [Wish(matcher.cards[step.agent], step.task, step.options.history) for step in thread.waiting]
    for wish in wishes:
        given = read_parameters(text, task_fields(wish.card))
        if wish.card.name == PLANNER:
            given = {"message": f"{wish.values.get('message', '')}\n{text}".strip()}
        elif find_date(text, ctx.today):
            given |= dict.fromkeys(date_fields(wish.card)[:1], text)
        if given := given | dict.fromkeys(missing_fields(wish.card, wish.values | given)[:1], text):
            wish.values |= given
            return wishes
    return []


def lesson_turn(text: str, match: Match, thread: Thread, matcher: Matcher) -> list[Wish]:
    """Whatever does not plainly ask for something else is a reply in a lesson, or the essay after "mark my essay"."""
    tutor = matcher.cards[TUTOR]
    if (last := thread.last) and last.task.get("approach") == "feedback" and "work" not in last.task:
        is_work = len(text.split()) > 7 and not is_question(text) and not _asks_another(match) and not match.intent
        return [Wish(tutor, last.task | {"work": text})] if is_work else []
    if thread.lesson is None or _asks_another(match):
        return []
    if match.intents["leave"] >= _NEAR or (
        match.agent == CHAT and match.score >= _SURE and is_question(text) and own_words(text)
    ):
        return [Wish(matcher.cards[CHAT])] if CHAT in matcher.cards else []
    if match.agent == TUTOR and _names_a_subject(text, match.intent, match, thread, matcher):
        if asks_outright(text) or match.intent in BY_TURNS:
            return []
        if phrase(r"(?:wh|how)(?!.*\b(?:i|me|my|about)\b)").match(command(text)) and not find_question(text).refers:
            return [Wish(tutor, {"topic": text, "approach": "plain"}, follows_up=True)]
    kept = {name: value for name, value in thread.lesson.task.items() if name in ("topic", "approach")}
    return [Wish(tutor, kept | {"work": text}, follows_up=True)]


def follow_up(text: str, match: Match, thread: Thread, matcher: Matcher) -> list[Wish]:
    if thread.last is None or (card := matcher.cards.get(thread.last.agent)) is None:
        return []
    unsaid = ("follow_up", "number", "work", "message", *date_fields(card))
    values = {name: value for name, value in thread.last.task.items() if name not in unsaid}
    if (same := _SAME_FOR.fullmatch(text)) and (field := subject_field(card)) and own_words(same[2]):
        # "And in parallel?" takes the place of the subject's own last phrase with that preposition, if it has one.
        common = re.sub(rf"(?i) {same[1]} (?!.* {same[1]} ).*|[?.]$", "", thread.subject or "")
        topic = f"{common} {same[2]}" if same[1] else find_subject(f"explain {same[2]}").topic
        values = {name: value for name, value in values.items() if name not in ("content", "document", "sections")}
        return [Wish(card, values | {field: topic}, follows_up=True)]
    intent = max(_FOLLOW_UPS, key=match.intents.__getitem__)
    is_near = not match.intent and match.intents[intent] >= _NEAR and (match.agent == TUTOR or match.score < 0.4)
    if (intent != match.intent and not is_near) or _names_a_subject(text, intent, match, thread, matcher):
        return []
    if intent == "again" and card.name != TUTOR:
        return [Wish(card, values | read_parameters(text, task_fields(card)), follows_up=True)]
    if intent in ("more", "simpler") and not thread.subject and "length" in task_fields(card):
        return [Wish(card, values | {"length": "detailed" if intent == "more" else "brief"}, follows_up=True)]
    if intent == "again":
        is_simpler = {"again", "easier", "shorter"}.intersection(words(text))
        intent = "simpler" if is_simpler else thread.last.task.get("follow_up", "more")
    asked: dict[str, Any] = read_parameters(text, {"approach": {}})
    if asked.get("approach") not in ("analogy", "step-by-step"):
        numbers = (whole_number(word.lstrip("q")) for word in words(text) if word != "one" and intent == "mistake")
        asked = {"follow_up": intent, "number": next(filter(None, numbers), None)}
    return [Wish(matcher.cards[TUTOR], {"topic": thread.subject} | asked, follows_up=True)]


def _asks_another(match: Match, *besides: str) -> bool:
    return match.agent not in (TUTOR, CHAT, *besides) and match.score >= _SURE


def _names_a_subject(text: str, intent: str | None, match: Match, thread: Thread, matcher: Matcher) -> bool:
    """It has a word that is neither the thread's subject's nor one that messages of that intent are made of."""
    usual = {*matcher.vocabulary.get(f"/{intent}", ()), *words(thread.subject or "")}
    strange = [
        word
        for word in own_words(text.partition("?")[0])
        if word not in usual and not re.fullmatch(r"q?\d\d?|\w", word)
    ]
    led_in = phrase(rf"\b(?:about|on|of|explain|get|understand) (?:\w+ )?(?:{'|'.join(strange)})").search(text)
    is_weak = intent in BY_TURNS or match.intents.get(intent or "", 0) < 0.2 + 0.12 * len(strange)
    # It is more like a new question than a follow-up, and has two words or a year of its own.
    is_weak |= intent != match.intent and (len(strange) > 1 or any(map(str.isdigit, strange)))
    return bool(strange and (is_weak or led_in))
