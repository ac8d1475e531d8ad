"""Messages that mean nothing without the thread: an answer, a turn of a lesson, "go on", "five more"."""

import re
from typing import Any

from studybus.agents.context import Context
from studybus.text.dates import find_date
from studybus.text.numbers import ORDINALS, whole_number
from studybus.text.words import words
from studybus_services.router.offline.grammar import NUMBER, command, is_question, pattern
from studybus_services.router.offline.matching import Match, Matcher
from studybus_services.router.offline.parameters import read_parameters
from studybus_services.router.offline.topics import asks_outright, find_question, find_subject, own_words
from studybus_services.router.schemas import date_fields, missing_fields, subject_field, task_fields
from studybus_services.router.steps import CHAT, PLANNER, QUIZ, TUTOR
from studybus_services.router.thread import BY_TURNS, Thread
from studybus_services.router.wishes import Wish

_SURE = 0.7
_ON_THE_SUBJECT = ("more", "example", "simpler", "mistake")
_WITHDRAWS = pattern(r"\W*(?:no|nope|never ?mind|cancel|forget it|thanks|thank you|bye|hi|hello)\W*")
_SAME_FOR = pattern(r"(?:what about|how about|(?:do )?(?:the )?same (?:thing )?(?:for|with|on)) ([^?.!]+)\W*")
_OTHER_CASE = pattern(
    r"(?:(?:ok(?:ay)?|and|but|what about|how about),? )+"
    r"(?P<case>(?P<preposition>in|for|at|on|with|without|under|during|after|before|inside|outside)(?: [\w-]+){1,5})\W*"
)
_REMARK = pattern(r"(?:that|this|it)(?:'s| is| was| seems| sounds| \w+n't)\b")
_OPEN_QUESTION = pattern(r"(?:wh(?:at|y|o|ere|en|ich)|how)(?!.*\b(?:i|me|my|about)\b)")
_OBJECTS = pattern(r"(?:why|how)(?: \w+){1,4} (?:question|q) ?([1-9]\d?) (?:marked )?(?:wrong|incorrect)\b")
_QUESTION_NUMBER = pattern(rf"(?:\b(?:question|number|no|q)\.? ?|#)({NUMBER})|\b({'|'.join(ORDINALS)})\b|\b(\d\d?)\b")


def answer(ctx: Context, text: str, match: Match, thread: Thread, matcher: Matcher) -> list[Wish]:
    """The steps that wait, where `text` answers the question that the last turn ended with."""
    agents = [step.agent for step in thread.waiting]
    if not agents or not matcher.cards.keys() >= set(agents) or _WITHDRAWS.fullmatch(text) or match.intent == "leave":
        return []
    if is_question(text) or asks_outright(text) or _asks_another(match, *agents):
        return []
    wishes = [Wish(matcher.cards[step.agent], step.task, step.options.history) for step in thread.waiting]
    for wish in wishes:
        given = read_parameters(text, task_fields(wish.card))
        if wish.card.name == PLANNER:
            given = {"message": f"{wish.values.get('message', '')}\n{text}".strip()}
        elif dated := date_fields(wish.card):
            given |= {dated[0]: text} if find_date(text, ctx.today) else {}
        if missing := missing_fields(wish.card, wish.values | given):
            given[missing[0]] = text
        if given:
            wish.values |= given
            return wishes
    return []


def lesson_turn(text: str, match: Match, thread: Thread, matcher: Matcher) -> list[Wish]:
    """Within a lesson or hints, whatever does not plainly ask for something else is the learner's reply.

    So is the text that follows a bare "mark my essay".
    """
    if (last := thread.last) and last.task.get("approach") == "feedback" and "work" not in last.task:
        is_work = len(text.split()) > 7 and not is_question(text) and not _asks_another(match) and not match.intent
        return [Wish(matcher.cards[TUTOR], last.task | {"work": text})] if is_work and TUTOR in matcher.cards else []
    if thread.lesson is None or TUTOR not in matcher.cards or _asks_another(match):
        return []
    if match.intent == "leave" or (match.agent == CHAT and match.score >= _SURE and _is_farewell_or_errand(text)):
        return [Wish(matcher.cards[CHAT])] if CHAT in matcher.cards else []
    if match.agent == TUTOR and _names_a_subject(text, match.intent, match, thread, matcher):
        if asks_outright(text) or match.intent in BY_TURNS:
            return []
        if _OPEN_QUESTION.match(command(text)) and not find_question(text).refers:
            return [Wish(matcher.cards[TUTOR], {"topic": text, "approach": "plain"}, follows_up=True)]
    kept = {name: value for name, value in thread.lesson.task.items() if name in ("topic", "approach")}
    return [Wish(matcher.cards[TUTOR], kept | {"work": text}, follows_up=True)]


def follow_up(text: str, match: Match, thread: Thread, matcher: Matcher) -> list[Wish]:
    last, intent = thread.last, match.intent
    if last is None or last.agent not in matcher.cards or TUTOR not in matcher.cards:
        return []
    card, tutor = matcher.cards[last.agent], matcher.cards[TUTOR]
    unsaid = ("follow_up", "number", "work", "message", *date_fields(card))
    values = {name: value for name, value in last.task.items() if name not in unsaid}
    same, field = _SAME_FOR.fullmatch(command(text)), subject_field(card)
    if (case := _OTHER_CASE.fullmatch(text)) and field and thread.subject and own_words(case["case"]):
        # It takes the place of the subject's own last phrase with that preposition, if it has one.
        common = re.sub(
            rf"(?i) {case['preposition']} (?!.* {case['preposition']} ).*", "", thread.subject.rstrip("?. ")
        )
        return [Wish(card, values | {field: f"{common} {case['case']}"}, follows_up=True)]
    if same and field and match.agent in (TUTOR, CHAT, card.name) and own_words(same[1]):
        values = {name: value for name, value in values.items() if name not in ("content", "document", "sections")}
        return [Wish(card, values | {field: find_subject(f"explain {same[1]}").topic}, follows_up=True)]
    if last.agent in (QUIZ, TUTOR) and (objected := _OBJECTS.match(command(text))):
        asked: dict[str, Any] = {"topic": thread.subject, "follow_up": "mistake", "number": int(objected[1])}
        return [Wish(tutor, asked, follows_up=True)]
    nearest = max((*_ON_THE_SUBJECT, "again"), key=match.intents.__getitem__)
    is_remark = _REMARK.match(command(text)) and match.agent == TUTOR and len(text.split()) < 9 and "?" not in text
    is_near = not intent and match.intents[nearest] >= 0.25 and (match.agent == TUTOR or match.score < 0.4)
    if not is_remark and (
        (intent != nearest and not is_near) or _names_a_subject(text, nearest, match, thread, matcher)
    ):
        return []
    intent = nearest
    if intent == "again" and card.name != TUTOR:
        return [Wish(card, values | read_parameters(text, task_fields(card)), follows_up=True)]
    if intent in ("more", "simpler") and not thread.subject and "length" in task_fields(card):
        return [Wish(card, values | {"length": "detailed" if intent == "more" else "brief"}, follows_up=True)]
    if intent == "again":
        is_simpler = {"again", "easier", "shorter"}.intersection(words(text))
        intent = "simpler" if is_simpler else last.task.get("follow_up") if "another" in words(text) else None
    asked = {"topic": thread.subject, "follow_up": intent or "more"}
    if intent == "mistake" and (number := _QUESTION_NUMBER.search(text)):
        asked["number"] = whole_number(number[number.lastindex or 0])
    approach = read_parameters(text, {"approach": {}})
    if approach.get("approach") in ("analogy", "step-by-step"):
        asked = {"topic": thread.subject} | approach
    return [Wish(tutor, asked, follows_up=True)]


def _asks_another(match: Match, *besides: str) -> bool:
    return match.agent not in (TUTOR, CHAT, *besides) and match.score >= _SURE


def _is_farewell_or_errand(text: str) -> bool:
    return bool(re.search(r"(?i)bye\b|night\b|\bsee you", text) or (is_question(text) and own_words(text)))


def _names_a_subject(text: str, intent: str | None, match: Match, thread: Thread, matcher: Matcher) -> bool:
    """It has a word that is neither the thread's subject's nor one that messages of that intent are made of."""
    usual = {*matcher.vocabulary.get(f"/{intent}", ()), *words(thread.subject or "")}
    strange = [word for word in own_words(text) if word not in usual and not re.fullmatch(r"q?\d+|\w", word)]
    if intent in BY_TURNS:
        return len(own_words(text)) > 2 or bool(strange)
    led_in = re.search(
        rf"(?i)\b(?:about|on|of|after|explain|get|understand)\s+(?:\w+\s+)?(?:{'|'.join(strange)})", text
    )
    return bool(strange) and (match.intents.get(intent or "", 0) < 0.2 + 0.12 * len(strange) or bool(led_in))
