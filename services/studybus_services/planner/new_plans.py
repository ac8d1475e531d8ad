"""Which plans a request makes: each one's material, exam and days, and the plan that it replaces."""

import datetime as dt
from collections.abc import Sequence

from studybus.contracts.agenda import ANY_KIND, Agenda, Exam, same_subject
from studybus.contracts.records import derived_id
from studybus.contracts.tasks import PlannerTask
from studybus.errors import Declined
from studybus.text.dates import spoken
from studybus_services.planner.agenda_changes import new_exam
from studybus_services.planner.basis import LONGEST_PLAN, Basis
from studybus_services.planner.markdown import counted
from studybus_services.planner.situation import Scope, Situation
from studybus_services.planner.store import Kept
from studybus_services.planner.wishes import Wishes

DEFAULT_DAYS = 14
MOST_PLANS = 12
_MOST_DAYS = 366


class NewPlans:
    """What is left unsaid comes from the replaced plan, then from the agenda, then from a syllabus."""

    def __init__(self, now: Situation, wishes: Wishes, task: PlannerTask, series: str, notes: list[str]) -> None:
        self._now, self._wishes, self._task, self._series, self._notes = now, wishes, task, series, notes
        self.bases: list[Basis] = []
        self.replaced: list[Kept] = []

    async def choose(self, named: Sequence[tuple[str, Exam | None]]) -> None:
        """`named` has the subject of each exam that was mentioned, and the exam where its date is known."""
        now, wishes = self._now, self._wishes
        topic = self._task.topic or wishes.subject
        if self._task.message is None:
            scope, plans = Scope(now.course, self._task.topic), now.plans_about("")
            if wishes.asks == "redo" and not topic and not now.plan_on(scope) and len(plans) == 1:
                scope = Scope(plans[0].basis.course, plans[0].basis.topic)
            await self._add(scope, named[0][1] if named else None)
        elif not self._is_asked_for():
            if wishes.days and wishes.asks == "change":
                self._notes.append("Your plan still runs up to your exam. If that has moved, tell me its new date.")
            await self._for_new_exams([exam for _, exam in named if exam])
        elif len(named) > 1:
            await self._for_each([exam for _, exam in named if exam])
            undated = (subject for subject, exam in named if not exam)
            self._notes += [f"Tell me when your {subject} exam is, and I will plan for it too." for subject in undated]
        elif named and (not topic or same_subject(topic, named[0][0])):
            await self._for_one(*named[0])
        elif topic:
            await self._add(now.scope_named(topic) or Scope(now.course, topic), named[0][1] if named else None)
        elif not wishes.days and (coming := [exam for exam in now.exams_about("") if exam.date > now.today]):
            await (self._for_each(coming) if coming[1:] else self._for_one(coming[0].subject, coming[0]))
        if self._is_asked_for() and not self.bases:
            await self._add(Scope(now.course, None), None)
        if len(now.plans) - len(self.replaced) + len(self.bases) > MOST_PLANS:
            raise Declined(f"You already follow {MOST_PLANS} plans. Drop one, then ask again.", code="needs_input")

    def _is_asked_for(self) -> bool:
        wishes = self._wishes
        if wishes.asks in ("make", "what-next") or (wishes.days and wishes.asks == "change" and not self._is_bound()):
            return True
        if wishes.asks == "drop" or any(exam.forget for exam in wishes.exams):
            return False
        is_bare = not wishes.changes_terms and not wishes.unkept
        return not self._now.plans_about(self._task.topic or "") and (wishes.asks == "redo" or is_bare)

    def _is_bound(self) -> bool:
        """A length that is only mentioned does not take a plan from its exam."""
        return any(kept.basis.exam for kept in self._now.plans_about(self._task.topic or ""))

    async def _for_new_exams(self, exams: Sequence[Exam]) -> None:
        """To tell of an exam is to ask for a plan, where there is material for one."""
        is_new = not any(said.moved for said in self._wishes.exams)
        awaited = any(not kept.basis.exam for kept in self._now.plans)
        if self._now.material and (is_new or awaited) and self._wishes.asks != "drop":
            await self._for_each([exam for exam in exams if not self._now.plan_for(exam)])

    async def _for_each(self, exams: Sequence[Exam]) -> None:
        now = self._now
        for exam in sorted(exams, key=lambda exam: (not now.plan_for(exam), exam.date)):
            scope = await self._scope(exam.subject, exam)
            other = scope and now.plan_on(scope)
            if scope is None:
                self._notes.append(f"I found no material on {exam.subject}, so that exam has no plan yet.")
            elif any(basis.is_on(*scope) for basis in self.bases) or (
                other and other.basis.exam not in (None, exam.id)
            ):
                self._notes.append(f"Your {exam.name} has no plan yet: its material is in the plan for another exam.")
            else:
                await self._add(scope, exam)

    async def _for_one(self, subject: str, exam: Exam | None) -> None:
        subject = subject or (exam.subject if exam else "")
        await self._add(await self._scope(subject, exam) or Scope(self._now.course, subject), exam)

    async def _scope(self, subject: str, exam: Exam | None) -> Scope | None:
        now = self._now
        if planned := exam and now.plan_for(exam):
            return Scope(planned.basis.course, planned.basis.topic)
        others = (each.subject for each in now.exams_about("") if each.subject)
        scope = await now.scope_of_exam(subject, alone=all(same_subject(subject, other) for other in others))
        if scope == (None, None) and subject and now.material and not now.scope_named(subject):
            self._notes.append(f"No course or document is named for {subject}, so I took all of your material for it.")
        return scope

    async def _add(self, scope: Scope, exam: Exam | None) -> None:
        now, task, days = self._now, self._task, self._wishes.days
        old = now.plan_on(scope)
        if days and days > _MOST_DAYS:
            self._notes.append(f"You asked for {days} days, but with no exam a plan runs for at most {_MOST_DAYS}.")
        last_day = (self._wishes.start or now.today) + dt.timedelta(days=min(days or DEFAULT_DAYS, _MOST_DAYS) - 1)
        if days and not any(said.is_news for said in self._wishes.exams):
            exam = None
        elif not days:
            exam = exam or await self._known_exam(scope, old)
            if not exam and old and not old.basis.exam_date and not old.basis.exam_forgotten:
                last_day = old.plan.last_day
        unsaid = {"level", "goals"} - task.model_fields_set
        basis = Basis(
            series=derived_id(self._series, len(self.bases)) if self.bases else self._series,
            course=scope.course,
            topic=scope.topic,
            level=old.basis.level if old and "level" in unsaid else task.level,
            goals=old.basis.goals if old and "goals" in unsaid else task.goals,
            first_day=now.today,
            last_day=last_day,
            exam=exam and exam.id,
            has_length=bool(days) and exam is None,
            time=Agenda(minutes=now.agenda.minutes),
        )
        self.bases.append(self._after(old, basis) if old else basis)

    def _after(self, old: Kept, basis: Basis) -> Basis:
        done = old.basis.work_done(old.plan.tasks)
        ticked = f" The {counted(len(done), 'task')} that you ticked will not be set again." if done else ""
        self._notes.append(f"This replaces your plan of {spoken(old.plan.first_day)}.{ticked}")
        self.replaced.append(old)
        inherited = ("series", "course", "topic", "syllabus", "own", "time", "skip", "hard")
        update = {name: getattr(old.basis, name) for name in inherited}
        if self._task.message is None or not done:
            return basis.model_copy(update=update | {"earlier": done})
        # Asked for in words, it goes on showing the learner's progress.
        update |= {name: getattr(old.basis, name) for name in ("first_day", "covers", "earlier")}
        shelved = [task for task in (*old.basis.shelved, *old.plan.tasks) if task.completed]
        return basis.model_copy(update=update | {"shelved": shelved})

    async def _known_exam(self, scope: Scope, old: Kept | None) -> Exam | None:
        now = self._now
        own = now.agenda.exam(old.basis.exam if old else None)
        general = now.exams_about(scope.course or "")
        if scope.topic:
            general = [exam for exam in general if scope.course or not exam.subject or len(general) == 1]
        fitting = [*([own] if own else []), *(now.exams_about(scope.topic) if scope.topic else ()), *general]
        if exam := next((exam for exam in fitting if exam.date > now.today), None):
            return exam
        kind = next((said.kind for said in self._wishes.exams), ANY_KIND)
        for each in await now.sources.exam_dates(scope.course, now.today):
            if 0 < (each.date - now.today).days <= LONGEST_PLAN and kind in (ANY_KIND, each.kind):
                exam = new_exam(now.agenda, each.date, each.passage.course or "", each.kind or ANY_KIND, now.today)
                now.agenda = now.agenda.with_exam(exam)
                self._notes.append(f"The date is from {each.passage.document}: “{each.text}”")
                return exam
        if self._task.message is not None:
            self._notes.append("I know of no exam date for this. Tell me one, and the plan will lead up to it.")
        return None
