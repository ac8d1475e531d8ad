"""What the learner has, and which exam, plan or material their words mean."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from studybus.contracts.agenda import ANY_KIND, Agenda, Exam, same_subject
from studybus.contracts.courses import course_key
from studybus.contracts.documents import Document
from studybus.text.words import words
from studybus_services.planner.material import Sources
from studybus_services.planner.sharing import exam_of, linked
from studybus_services.planner.store import Kept


class Scope(NamedTuple):
    course: str | None
    topic: str | None


@dataclass
class Situation:
    today: dt.date
    course: str | None
    """The request's."""
    agenda: Agenda
    plans: list[Kept]
    documents: Sequence[Document]
    sources: Sources

    def __post_init__(self) -> None:
        """A plan of release 0.1.0 may hold a date that no fact has. That counts as an exam, over an older one."""
        plans = []
        for kept in self.plans:
            basis = linked(kept.basis, self.agenda)
            if basis.exam is None and basis.exam_date:
                exam = Exam.new(basis.exam_date, basis.topic or basis.course or "")
                self.agenda, basis = self.agenda.with_exam(exam), basis.model_copy(update={"exam": exam.id})
            if (followed := exam_of(basis, self.agenda)) is not None:
                basis = basis.model_copy(update={"exam": followed.id})
            plans.append(kept.model_copy(update={"basis": basis}))
        self.plans = plans

    def plan_for(self, exam: Exam) -> Kept | None:
        """The one on the whole course, where there are several."""
        leading = (kept for kept in self.plans if kept.basis.exam == exam.id)
        return min(leading, key=lambda kept: kept.basis.topic is not None, default=None)

    def plan_on(self, scope: Scope) -> Kept | None:
        return next((kept for kept in self.plans if kept.basis.is_on(*scope)), None)

    def plans_about(self, subject: str) -> list[Kept]:
        """With no subject, those of the request's course."""
        if not subject:
            here = (None, course_key(self.course))
            return [kept for kept in self.plans if not self.course or (course_key(kept.basis.course) or None) in here]

        def names(kept: Kept) -> list[str]:
            exam = self.agenda.exam(kept.basis.exam)
            return [kept.basis.topic or "", kept.basis.course or "", exam.subject if exam else ""]

        if named := [kept for kept in self.plans if any(same_subject(subject, name) for name in names(kept))]:
            return named
        scope = self.scope_named(subject)
        return [kept for kept in self.plans if scope and kept.basis.is_on(*scope)]

    def exams_about(self, subject: str, kind: str = ANY_KIND) -> list[Exam]:
        """The coming exams of that subject, by their own name or their plan's. With none, of the request's course."""
        of_kind = self.agenda.coming(self.today, "", kind)
        if not (subject or self.course):
            return of_kind
        planned = {kept.basis.exam for kept in self.plans_about(subject)}
        if named := self.agenda.coming(self.today, subject or self.course or "", kind):
            return named
        # Another subject's exam is no deadline for this one.
        return [
            exam
            for exam in of_kind
            if (exam.id in planned and not (subject and exam.subject and not self._same_scope(subject, exam.subject)))
            or (not subject and not exam.subject and not self.plan_for(exam))
        ]

    def scope_named(self, subject: str) -> Scope | None:
        """The course, or the documents, whose names hold the subject."""
        courses = list(dict.fromkeys(each.course for each in self.documents if each.course))
        named = [course for course in courses if same_subject(subject, course)]
        if (
            exact := [course for course in named if course_key(course) in map(course_key, (subject, self.course))]
            or named
        ):
            return Scope(exact[0], None)
        here = [each for each in self.material if not self.course or course_key(each.course) == course_key(self.course)]
        meant = [
            each for each in here if same_subject(subject, each.name) and len(words(subject)) < len(words(each.name))
        ]
        if len(meant) in (0, len(here)):
            return Scope(self.course, None) if meant else None
        # The library looks for a name as it is spelt, so "psych" becomes the documents' "psychology".
        spelt = [word for word in words(meant[0].name) if any(same_subject(word, each) for each in words(subject))]
        return Scope(self.course, " ".join(spelt))

    async def scope_of_exam(self, subject: str, *, alone: bool) -> Scope | None:
        """Material with no telling name is taken for the one exam's. Among several, it must treat the subject."""
        if not subject:
            return Scope(self.course, None)
        if named := self.scope_named(subject):
            return named
        if alone and (self.course or len({course_key(each.course) for each in self.material}) <= 1):
            return Scope(self.course, None)
        return Scope(self.course, subject) if await self.sources.outline(self.course, subject) else None

    @property
    def material(self) -> list[Document]:
        return [each for each in self.documents if each.role == "material"]

    def _same_scope(self, one: str, other: str) -> bool:
        return self.scope_named(one) is not None and self.scope_named(one) == self.scope_named(other)
