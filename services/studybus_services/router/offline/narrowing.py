"""Giving a step with no topic the documents that the learner plainly meant: "the PDF", or "my biology exam"."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from studybus.agents.context import Context
from studybus.contracts.documents import LIST_DOCUMENTS, Document, DocumentQuery
from studybus.errors import Failed, Unavailable
from studybus.text.exam_dates import read_exams
from studybus.text.words import terms
from studybus_services.router.offline.grammar import pattern
from studybus_services.router.schemas import subject_field
from studybus_services.router.steps import PLANNER, QUIZ
from studybus_services.router.wishes import Wish

_WAIT_SECONDS = 2
_SUFFIXES = {"pdf": ".pdf", "powerpoint": ".pptx", "slides": ".pptx", "word doc": ".docx", "epub": ".epub"}
_KIND = pattern(rf"\b(?:the|this|that|my|these) ({'|'.join(_SUFFIXES)})(?:ument| file)?\b")
_PAST_PAPER = pattern(r"\b(?:with|using|from) (my (?:\w+ )?past (?:\w+ )?(?:paper|exam|test)s?)\b")
_MISSED = pattern(r"\bi (?:got|get|answered) wrong\b|\bi missed\b|\bmy mistakes\b")
_NEW_QUESTIONS = "These are new questions. Those that you got wrong are among your cards for today."
_EVERYTHING = pattern(r"\b(?:everything|all (?:of )?(?:my|the))\b")


async def narrow(ctx: Context, wishes: Sequence[Wish], own: str) -> None:
    kind, exams = _KIND.search(own), [] if ctx.request.course else read_exams(own, ctx.today)
    subject = next((exam.subject for exam in exams if exam.subject), None)
    unnamed = [
        wish
        for wish in wishes
        if subject_field(wish.card) == "topic"
        and wish.card.name != PLANNER
        and "content" not in wish.values
        and (not wish.values.get("topic") or _KIND.fullmatch(str(wish.values["topic"])))
    ]
    for wish in (each for each in unnamed if each.card.name == QUIZ and "minutes" not in each.values):
        wish.notices += [_NEW_QUESTIONS] if _MISSED.search(own) else []
        if paper := _PAST_PAPER.search(own):
            wish.values["topic"] = paper[1]
            return
    if not unnamed or not (kind or subject) or _EVERYTHING.search(own):
        return
    documents: list[Document] = []
    with suppress(Unavailable, Failed):
        query = DocumentQuery(course=ctx.request.course)
        documents = (await ctx.call(LIST_DOCUMENTS, query, wait_seconds=_WAIT_SECONDS)).documents
    topic = _of_kind(kind[1], documents) if kind else _named_for(subject or "", documents)
    for wish in unnamed if topic else ():
        wish.values["topic"] = topic
        if not kind:
            wish.notices.append(f"This keeps to your material on {topic}. Ask for “everything” to cover it all.")


def _of_kind(kind: str, documents: Sequence[Document]) -> str | None:
    """The one document of that kind, where there are others."""
    suffix = _SUFFIXES.get(" ".join(kind.casefold().split()))
    meant = [each.name for each in documents if PurePosixPath(each.name).suffix.lower() == suffix]
    return meant[0] if len(meant) == 1 < len(documents) else None


def _named_for(subject: str, documents: Sequence[Document]) -> str | None:
    """The subject, where the names of some documents hold it and the others' do not."""
    wanted = set(terms(subject))
    meant = [each for each in documents if wanted <= set(terms(each.name))]
    return subject if 0 < len(meant) < len(documents) else None
