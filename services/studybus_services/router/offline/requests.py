"""Routing with no language model."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.library import SEARCH, Search
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.errors import Failed, Unavailable
from studybus.text.dates import find_date
from studybus.text.grammar import is_english
from studybus.text.phrases import phrase
from studybus_services.router.offline import follow_ups
from studybus_services.router.offline.classifier import Classifier
from studybus_services.router.offline.clauses import Clause, split_clauses
from studybus_services.router.offline.facts import stated_facts
from studybus_services.router.offline.grammar import command, is_question
from studybus_services.router.offline.matching import Matcher
from studybus_services.router.offline.narrowing import narrow
from studybus_services.router.offline.parameters import read_action, read_parameters
from studybus_services.router.offline.pasted import split_message
from studybus_services.router.offline.topics import Subject, find_question, find_subject, own_words
from studybus_services.router.schemas import date_fields, missing_fields, subject_field, task_fields
from studybus_services.router.steps import CHAT, PLANNER, REVIEWER, TUTOR
from studybus_services.router.thread import BY_TURNS, Thread, carrying, named_subject
from studybus_services.router.wishes import Message, Reading, Wish

_WHOLE_CLAUSE = ("message", "question", "request", "prompt")
_PLAINLY_NAMED = phrase(
    r"\b(?:(?:plan|schedule|timetable) (?:for|on)|(?:doing|ready) (?:in|on)|learn|review|revise) "
    r"(“.+”|(?:(?!(?:i[ns]|by|on|for|with|from|over|before|until|next|this|so|and|that)\b)[^\W\d][\w\x27’-]* ?)+)"
)
_PERSONAL = phrase(r"\b(?:i|i'm|me|my|your?|u|this|today|tomorrow|next|the (?:plan|schedule))\b")
_ANYONE = phrase(r"\bhow (?:do|can|would|should) (?:i|you|u)\b")
_COMPARED = phrase(r"\b(?:it|that|this)(?= (?:differ|compare|similar|relate))")


async def read_offline(ctx: Context, cards: Sequence[AgentCard], thread: Thread, classifier: Classifier) -> Reading:
    matcher = await classifier.matcher(cards)
    classify = partial(classifier.match, ctx, matcher)
    said = (ctx.request.text or "").strip()
    message = await split_message(said, matcher, classify)
    facts = stated_facts(message.own, ctx.today, ctx.request.course)
    if thread.last or thread.waiting:
        turn = said, await classify(message.own or said), thread, matcher
        if TUTOR in matcher.cards and (wishes := follow_ups.lesson_turn(*turn)):
            return Reading(Message(said), wishes)
        if not message.pasted and not ctx.request.images:
            wishes = follow_ups.answer(ctx, *turn) or (follow_ups.follow_up(*turn) if TUTOR in matcher.cards else [])
            if wishes:
                return Reading(message, wishes, facts)
    if not message.own:
        return Reading(message, [Wish(card) for card in cards if "content" in task_fields(card)][:1])
    clauses = await split_clauses(message.own, classify)
    agents = [matcher.cards[await _agent(ctx, clause, matcher, is_fact=bool(facts))] for clause in clauses]
    subjects = [_subject(clause.text, card, matcher) for clause, card in zip(clauses, agents, strict=True)]
    wishes = []
    for at, (clause, card, subject) in enumerate(zip(clauses, agents, subjects, strict=True)):
        wish, field = Wish(card, _values(ctx, clause, card, subject, message)), subject_field(card)
        if field in _WHOLE_CLAUSE:
            wish.values |= {field: clause.text} if card.name != CHAT else {}
        elif wish.values.get("approach") == "feedback":
            wish.values |= {"topic": clause.text} if message.pasted and len(own_words(clause.text)) > 3 else {}
        elif field and (message.pasted or subject.everything or (subject.topic and not subject.refers)):
            wish.values[field] = subject.topic
        elif field:
            _lend_topic(wish, field, clause, subjects, at, Thread() if ctx.request.images else thread)
        wishes.append(wish)
    if not message.pasted:
        await narrow(ctx, wishes, message.own)
    return Reading(message, wishes, facts)


async def _agent(ctx: Context, clause: Clause, matcher: Matcher, *, is_fact: bool) -> str:
    """A message that may be about a subject is the tutor's, which can say that the material does not cover it."""
    text, match, name = clause.text, clause.match, clause.match.agent
    if TUTOR not in matcher.cards or CHAT not in matcher.cards:
        return name
    if match.score < 0.8 and not is_english(text):  # Neither the examples nor the embeddings know it.
        return TUTOR if len(text.split()) > 3 or await _is_treated(ctx, text) else CHAT
    if ctx.request.images and match.score < 0.6:
        return TUTOR
    if is_fact or not own_words(text) or name == TUTOR or name not in BUILT_IN_TASKS:
        return name
    is_impersonal = is_question(text) and (match.score < 0.5 or not _PERSONAL.search(_ANYONE.sub("", text)))
    if name == CHAT:
        is_new = match.score < 0.8 and not matcher.vocabulary[CHAT].keys() >= set(own_words(text))
        in_doubt = match.score - match.agents[TUTOR] < 0.1
        return TUTOR if in_doubt or ((is_new or is_impersonal) and await _is_treated(ctx, text)) else name
    if match.score >= (0.8 if name in (PLANNER, REVIEWER) and is_impersonal else 0.6):
        return name
    # In "Dawes plan" and "test for starch", the word that seems to ask for something is the material's own.
    return TUTOR if await _is_treated(ctx, text, word_for_word=not is_impersonal) else name


async def _is_treated(ctx: Context, text: str, *, word_for_word: bool = False) -> bool:
    """A question needs less than a search does, as a page of notes is only a little like any one of its lines."""
    with suppress(Unavailable, Failed):
        found = await ctx.call(SEARCH, Search(query=text[:1000], course=ctx.request.course, limit=1), wait_seconds=2)
        if word_for_word:
            return any(hit.coverage > 0.99 for hit in found.hits)
        is_near = any(hit.coverage + (hit.similarity or 0.1) > 0.6 for hit in found.hits)
        return found.on_topic or (is_near and is_question(text))
    return False


def _subject(text: str, card: AgentCard, matcher: Matcher) -> Subject:
    if card.name == TUTOR:
        return find_question(text)
    if card.name == PLANNER or (card.name == REVIEWER and read_action(command(text)) != "make-cards"):
        # These are about the whole course, unless a topic is plainly named.
        named = _PLAINLY_NAMED.search(text)
        subject = find_subject(f"explain {named[1]}" if named else "")
        if subject.topic and own_words(subject.topic):
            return Subject(subject.topic, text.replace(subject.topic, "…"))
        refers = subject.refers and not is_question(text)
        return Subject(None, command(text), refers=refers, everything=not refers)
    if card.name not in BUILT_IN_TASKS:
        for choice in (each for field in task_fields(card).values() for each in field.get("enum", ())):
            text = re.sub(rf"(?i)\s(?:in|into|to|as|from) {re.escape(str(choice))}\b", "", text)
    return find_subject(text, matcher.cues.get(card.name, ()))


def _values(ctx: Context, clause: Clause, card: AgentCard, subject: Subject, message: Message) -> dict[str, Any]:
    fields = task_fields(card)
    values = read_parameters(
        message.own.replace(subject.topic or "…", "") if card.name == PLANNER else subject.frame, fields
    )
    if card.name == TUTOR:
        values.pop("follow_up", None)
        if (intent := clause.match.intent) in (*BY_TURNS, "feedback"):
            values["approach"] = intent
    elif card.name not in BUILT_IN_TASKS:
        values = read_parameters(clause.text, fields) | values
        numbers = [name for name in missing_fields(card, values) if fields[name].get("type") in ("integer", "number")]
        values |= dict(zip(numbers, re.findall(r"-?\d+(?:\.\d+)?", clause.text), strict=False))
        values |= dict.fromkeys(date_fields(card)[:1] if find_date(message.own, ctx.today) else (), message.own)
    return values


def _lend_topic(wish: Wish, field: str, clause: Clause, subjects: Sequence[Subject], at: int, thread: Thread) -> None:
    """From the nearest clause that names one, else from an aside such as "I read about tides", else from the thread."""
    subject, mention = subjects[at], phrase(r"\babout ([^,.;?!]+)").search(clause.context)
    others = [*reversed(subjects[:at]), *(() if subject.refers and thread.last else subjects[at + 1 :])]
    others += [find_subject(f"explain {mention[1]}")] if mention else []
    lender = next((other for other in others if other.everything or (other.topic and not other.refers)), None)
    meant = lender.topic if lender else None
    # A mock exam is on the course, unless it points to the subject.
    if not lender and thread.last and (subject.refers or "minutes" not in wish.values):
        if thread.pasted and "content" in task_fields(wish.card):
            wish.values["content"] = thread.pasted
            return
        meant, wish.follows_up = thread.subject or thread.pasted, subject.refers or wish.card.name == TUTOR
    if subject.topic and meant:
        compared = _COMPARED.sub(lambda _: named_subject(meant)[:300], subject.topic, count=1)
        wish.values[field] = compared if compared != subject.topic else carrying(subject.topic, named_subject(meant))
    else:
        wish.values[field] = subject.topic or (named_subject(meant) if meant and wish.card.name != TUTOR else meant)
