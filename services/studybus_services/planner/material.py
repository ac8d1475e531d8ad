"""What a plan is made from: the sections, which of them are worth a task, and the learner's results."""

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from studybus.agents.host import Host, OnWait
from studybus.contracts.agenda import same_subject
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.documents import LIST_DOCUMENTS, Document, DocumentQuery
from studybus.contracts.library import GATHER, OUTLINE, SEARCH, Gather, OutlineQuery, Passage, Passages, Search, Section
from studybus.contracts.parts import READ_PARTS, BackMatter, Formula, Heading, Part, Sentence, Term
from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import READINESS, Readiness, ReadinessQuery
from studybus.errors import StudybusError
from studybus.text.back_matter import is_back_matter
from studybus.text.syllabus import Dated, dated, left_out, sections_named
from studybus.text.words import count_words
from studybus_services.planner.basis import Basis
from studybus_services.planner.lessons import keyed

WAIT_SECONDS = 2
"""A plan is still made without the reviewer, and still shown without the library."""
_SAMPLE_WORDS = 30_000
_NOTES_SEARCHED, _JOTTED_WORDS = 10, 20


@dataclass(frozen=True)
class Material:
    sections: Sequence[Section]
    readiness: Readiness | None = None
    """None where the reviewer gave no word, so that the old results stand."""
    library: str = ""
    passages: Sequence[Passage] = ()
    unexamined: Sequence[Section] = ()
    parts: dict[str, list[Part]] = field(default_factory=dict)
    """By key, of the sections that were read whole."""
    has_model: bool = False


@dataclass(frozen=True)
class Sources:
    """The other services, as one learner's plans use them."""

    host: Host
    learner: str
    wait_seconds: float = WAIT_SECONDS
    on_wait: OnWait | None = None

    @classmethod
    def patient(cls, host: Host, learner: str, on_wait: OnWait) -> "Sources":
        """For a request, which waits until its deadline."""
        return cls(host, learner, math.inf, on_wait)

    async def call(self, call: Call[Question, Answer], question: Question) -> Answer:
        return await self.host.call(call, self.learner, question, wait_seconds=self.wait_seconds, on_wait=self.on_wait)

    async def documents(self, course: str | None = None) -> list[Document]:
        return (await self.call(LIST_DOCUMENTS, DocumentQuery(course=course))).documents

    async def digest(self, course: str | None) -> str:
        documents = await self.documents(course)
        return derived_id(
            *sorted((each.id, each.version, each.role, each.name, each.course or "") for each in documents)
        )

    async def outline(self, course: str | None, topic: str | None) -> list[Section]:
        return (await self.call(OUTLINE, OutlineQuery(topic=topic, course=course))).sections

    async def syllabus(self, course: str | None) -> list[Passage]:
        return (await self.call(GATHER, Gather(course=course, roles=["syllabus"]))).passages

    async def exam_dates(self, course: str | None, today: dt.date) -> list[Dated]:
        return [each for each in dated(await self.syllabus(course), today) if each.kind]

    async def noted_exam_dates(self, course: str | None, subject: str, kind: str, today: dt.date) -> list[Dated]:
        """Those jotted in the material, which only answer a question and never date a plan."""
        found = await self.call(SEARCH, Search(query=kind, course=course, limit=_NOTES_SEARCHED))
        passages = [
            hit.passage for hit in found.hits if course or same_subject(subject, hit.passage.document) or not subject
        ]
        return [each for each in dated(passages, today) if each.kind and count_words(each.text) <= _JOTTED_WORDS]

    async def material(self, basis: Basis, exam_kind: str) -> Material:
        library, sections = await self.digest(basis.course), await self.outline(basis.course, basis.topic)
        if not sections:
            return Material(basis.syllabus, library=library, has_model=True)
        sample = Gather(topic=basis.topic, course=basis.course, max_words=_SAMPLE_WORDS)
        passages, readiness = (await self.call(GATHER, sample)).passages, None
        with suppress(StudybusError):
            query = ReadinessQuery(course=basis.course)
            readiness = await self.host.call(READINESS, self.learner, query, wait_seconds=WAIT_SECONDS)
        unexamined = left_out(await self.syllabus(basis.course), sections, exam_kind)
        parts = await self._parts(sections, passages)
        return Material(sections, readiness, library, passages, unexamined, parts, self.host.engine is not None)

    async def _parts(self, sections: Sequence[Section], passages: Sequence[Passage]) -> dict[str, list[Part]]:
        read = await self.call(READ_PARTS, Passages(passages=list(passages)))
        words, parts = Counter[tuple[str, str | None]](), defaultdict[tuple[str, str | None], list[Part]](list)
        for passage in passages:
            words[passage.document_id, passage.section] += count_words(passage.text)
            parts[passage.document_id, passage.section] += read.within(passage.id)
        places = ((span, (span.section.document_id, span.section.section)) for span in keyed(sections))
        return {span.key: parts[place] for span, place in places if words[place] >= span.section.words * 0.8}


def informed(basis: Basis, material: Material) -> Basis:
    """`basis` with the material and results as they are now."""
    sections, spans = material.sections, keyed(material.sections)

    def keys_of(chosen: Sequence[Section]) -> list[str]:
        places = set(map(id, chosen))
        return [span.key for span in spans if id(span.section) in places]

    def named(names: Sequence[str]) -> list[Section]:
        return [section for name in names for section in sections_named(name, sections)]

    back_matter = [
        span.section
        for span in spans
        if is_back_matter(span.section.section) or _is_back_matter(material.parts.get(span.key, []))
    ]
    paths = [section.section or section.document for section in material.unexamined]
    update: dict[str, object] = {
        "outline": derived_id(*((s.key, s.section.words, s.pages) for s in spans)),
        "library": material.library,
        "words": sum(section.words for section in sections) if not basis.syllabus else None,
        "left_out": keys_of([*back_matter, *material.unexamined, *named(basis.skip)]),
        "unexamined": [path for path in dict.fromkeys(paths) if path.rpartition(" > ")[0] not in paths],
        "first": keys_of(named(basis.hard)),
        # A model can ask about a table or a proof, where the offline engine needs a statement.
        "barren": [key for key, parts in material.parts.items() if not material.has_model and not _yields(parts)],
    }
    if material.readiness is not None:
        standings = {(each.course, each.document, each.section): each.standing for each in material.readiness.sections}
        found = {s.key: standings.get((s.section.course, s.section.document, s.section.section)) for s in spans}
        update |= {standing: [key for key in found if found[key] == standing] for standing in ("weak", "strong")}
    return basis.model_copy(update=update)


def _is_back_matter(parts: Sequence[Part]) -> bool:
    """Or a list of what the reader will learn elsewhere."""
    only_aims = any(isinstance(part, Sentence) and part.role == "objective" for part in parts) and not _yields(parts)
    return only_aims or {type(part) for part in parts} - {Heading} == {BackMatter}


def _yields(parts: Sequence[Part]) -> bool:
    return any(
        isinstance(part, Term)
        or (isinstance(part, Sentence) and part.stands_alone)
        or (isinstance(part, Formula) and part.is_general)
        for part in parts
    )
