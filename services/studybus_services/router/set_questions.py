"""Messages about a question that has been set already. They are the tutor's, whichever engine read them."""

import re
from contextlib import suppress
from dataclasses import replace

from studybus.agents.assigned import name_of, open_questions
from studybus.agents.context import Context
from studybus.contracts.artifacts import Artifact, Explanation
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.errors import NotFound, Unavailable
from studybus.text.pointers import find_pointer
from studybus.text.words import query_terms, terms
from studybus_services.router.steps import CHAT, PLANNER, QUIZ, TUTOR
from studybus_services.router.thread import Thread, named_subject
from studybus_services.router.wishes import Message, Reading, Wish

_LONGEST_POINTER = 300
_GOES_ON = re.compile(r"(?i)\b(?:then|afterwards|after that|and (?:\w+ me|make))\b")


def to_numbered_question(ctx: Context, reading: Reading, thread: Thread, tutor: AgentCard, *, offline: bool) -> Reading:
    """ "Help with question 6 of the quiz" never makes a quiz. Any other reading by a model stands."""
    text, wishes = (ctx.request.text or "").strip(), reading.wishes
    if chosen := _which_was_meant(ctx, text, thread):
        return Reading(Message(text), [Wish(tutor, {"topic": chosen}, follows_up=True)])
    pointer, agents = find_pointer(reading.message.own), [wish.card.name for wish in wishes]
    if pointer is None or not pointer.is_plain:
        return reading
    if TUTOR in agents and len(agents) > 1 and _GOES_ON.search(text):
        return replace(reading, wishes=[replace(w, follows_up=w.follows_up or w.card.name == TUTOR) for w in wishes])
    asked = wishes[0].values if agents == [TUTOR] else {}
    is_read_well = (
        asked.get("approach") == "feedback"
        or asked.get("number") == pointer.number
        or (pointer.kind in (None, "paper") and agents != [CHAT] and len(agents) == 1)
    )
    # "A hint for 2" is on that question, and not on the whole subject of its quiz.
    is_on_the_quiz = thread.last is not None and thread.last.agent == QUIZ and asked.get("approach") == "hints"
    is_on_the_quiz = is_on_the_quiz and pointer.kind != "paper" and not find_pointer(asked.get("topic"))
    if "quiz" not in agents and not is_on_the_quiz and (is_read_well or not offline):
        # The tutor needs the thread to tell which quiz is meant.
        return replace(reading, wishes=[replace(wishes[0], follows_up=True)]) if agents == [TUTOR] else reading
    # A title's colon may have been taken for the start of pasted text.
    message = Message(text) if len(text) <= _LONGEST_POINTER else reading.message
    hints = {"approach": "hints"} if asked.get("approach") == "hints" and "work" not in asked else {}
    return Reading(message, [Wish(tutor, {"topic": message.own} | hints, follows_up=True)], reading.facts)


async def kept_to_hints(ctx: Context, reading: Reading, thread: Thread, tutor: AgentCard) -> Reading:
    """After a hint on an assigned question, cards or key points on "that" would hand its answer out."""
    subjects = (thread.subject, named_subject(thread.subject)) if thread.subject else ()
    leaning = [
        wish
        for wish in reading.wishes
        if wish.card.name not in (TUTOR, CHAT, PLANNER) and (wish.follows_up or wish.values.get("topic") in subjects)
    ]
    if not leaning:
        return reading
    if not (thread.explanation and await _is_held(ctx, thread.explanation.id)):
        if (pointer := find_pointer(thread.subject)) and (pointer.is_plain or thread.explanation):
            # "Question 4 of the quiz" is no topic, but the reply's title is that question.
            for wish in (each for each in leaning if each.values.get("topic") in subjects):
                wish.values["topic"] = thread.explanation.title if thread.explanation else None
        return reading
    hint = Wish(tutor, {"topic": thread.subject, "follow_up": "more"}, follows_up=True)
    return replace(reading, wishes=[hint, *(wish for wish in reading.wishes if wish not in leaning)])


def assigned_in(reply: Artifact | None) -> str | None:
    """Names the assigned question on which the reply gave only a hint."""
    return reply.lesson.assigned if isinstance(reply, Explanation) and reply.lesson else None


async def _is_held(ctx: Context, explanation: str) -> bool:
    with suppress(NotFound, Unavailable):
        if name := assigned_in((await ctx.call(GET_ARTIFACT, ById(id=explanation))).artifact):
            return name in map(name_of, await open_questions(ctx, hints_only=True))
    return False


def _which_was_meant(ctx: Context, text: str, thread: Thread) -> str | None:
    """The pointer in full, where the tutor asked which quiz, and the text is made of a title that it offered."""
    if not thread.waiting or thread.waiting[0].agent != TUTOR or not (asked := ctx.turns[-1].error):
        return None
    pointer = find_pointer(ctx.turns[-1].text) or find_pointer(thread.waiting[0].task.get("topic"))
    said = set(query_terms(text)) - set(terms("one please"))
    is_offered = (
        said and "me" not in text.split() and said <= set(terms(" ".join(re.findall("“(.+?)”", asked.message))))
    )
    return f"Question {pointer.number} of {text}" if pointer and is_offered else None
