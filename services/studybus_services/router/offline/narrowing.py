"""Giving a step with no topic the documents that the learner plainly meant: "the PDF", or "my biology exam"."""

from collections.abc import Sequence
from contextlib import suppress

from studybus.agents.context import Context
from studybus.contracts.documents import LIST_DOCUMENTS, DocumentQuery
from studybus.errors import Failed, Unavailable
from studybus.text.exam_dates import read_exams
from studybus.text.phrases import phrase
from studybus.text.words import terms, words
from studybus_services.router.schemas import subject_field
from studybus_services.router.steps import PLANNER, QUIZ
from studybus_services.router.wishes import Wish

_SUFFIXES = {"pdf": ".pdf", "powerpoint": ".pptx", "slides": ".pptx"}
_KIND = phrase(rf"\b(?:the|this|that|my|these) ({'|'.join(_SUFFIXES)})\b")
_MISSED = phrase(r"\b(?:i (?:got|get) wrong|i missed|my mistakes)\b")


async def narrow(ctx: Context, wishes: Sequence[Wish], own: str) -> None:
    on_material = [wish for wish in wishes if subject_field(wish.card) == "topic" and wish.card.name != PLANNER]
    unnamed = [wish for wish in on_material if not wish.values.get("topic") and "content" not in wish.values]
    for wish in (each for each in unnamed if each.card.name == QUIZ and _MISSED.search(own)):
        wish.notices.append("These are new questions. Those that you got wrong are among your cards for today.")
    kind, exams = _KIND.search(own), [] if ctx.request.course else read_exams(own, ctx.today)
    subject = next((exam.subject for exam in exams if exam.subject), "")
    if not unnamed or not (kind or subject) or "everything" in own.lower():
        return
    with suppress(Unavailable, Failed):
        listed = await ctx.call(LIST_DOCUMENTS, DocumentQuery(course=ctx.request.course), wait_seconds=2)
        names = [document.name for document in listed.documents]
        of_kind = [name for name in names if kind and name.lower().endswith(_SUFFIXES[kind[1].casefold()])]
        on_subject = [name for name in names if set(terms(subject)) <= set(terms(name))]
        courses = {x.course for x in listed.documents if x.course and subject and _is_short_for(subject, x.course)}
        if len(courses) == 1:
            subject = courses.pop()
            on_subject = [document.name for document in listed.documents if document.course == subject]
        for wish in unnamed:
            if len(of_kind) == 1 < len(names):
                wish.values["topic"] = of_kind[0]
            elif not kind and 0 < len(on_subject) < len(names):
                wish.values["topic"] = subject
                wish.notices.append(f"This keeps to your material on {subject}. Ask for “everything” to cover it all.")


def _is_short_for(subject: str, course: str) -> bool:
    return all(any(whole.startswith(word) for whole in words(course)) for word in words(subject))
