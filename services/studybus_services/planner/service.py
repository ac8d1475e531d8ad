"""The plans that a learner is following: reading, ticking, refitting and dropping them."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence

from studybus.agents.service import Service, answers
from studybus.contracts import planning
from studybus.contracts.agenda import ANY_KIND, Agenda, earliest_today
from studybus.contracts.classes import LIST_CLASSES
from studybus.contracts.courses import Move, course_key, follow_call
from studybus.contracts.history import CHANGE_FACTS, LIST_FACTS
from studybus.contracts.records import Nothing
from studybus.contracts.weekdays import WEEKDAYS
from studybus.errors import Declined, NotFound, Unavailable
from studybus.text.study_times import StudyTime
from studybus.text.syllabus import sections_named
from studybus_services.planner import moves, store
from studybus_services.planner.agenda_changes import new_exam, set_by_teacher, with_time
from studybus_services.planner.basis import Basis, check_exam_date, whole_minutes
from studybus_services.planner.markdown import with_text
from studybus_services.planner.material import Material, Sources, informed
from studybus_services.planner.orders import Edits, edited, own_share, with_own
from studybus_services.planner.refitting import new_terms, refit
from studybus_services.planner.sharing import Claim, exam_of, linked, shared
from studybus_services.planner.starting import start_of
from studybus_services.planner.store import Kept

_NO_SUCH_TASK = "None of your current plans has that task. A refit may have replaced it."


class PlanKeeper(Service):
    name = "planner"
    tables = store.TABLES

    def __init__(self, clock: Callable[[], dt.datetime] = lambda: dt.datetime.now(dt.UTC)) -> None:
        self._clock = clock

    @answers(planning.CURRENT_PLANS)
    async def current(self, learner: str, query: planning.PlansQuery) -> planning.CurrentPlans:
        now = self._clock()
        if query.refit:
            plans = await self.up_to_date(Sources(self.host, learner), now, query.timezone)
        else:
            plans = await self.db.read(store.current, learner, now, query.timezone)
        wanted = ("", course_key(query.course))
        chosen = (kept for kept in plans if query.course is None or course_key(kept.basis.course) in wanted)
        return planning.CurrentPlans(plans=[kept.shown(now) for kept in chosen])

    @answers(planning.TICK)
    async def tick(self, learner: str, tick: planning.Tick) -> planning.Ticked:
        now = self._clock()

        def ticked(kept: Kept) -> Kept:
            plan = kept.plan.model_copy(deep=True)
            for week in plan.weeks:
                for at, task in enumerate(week.tasks):
                    if task.id == tick.task:
                        week.tasks[at] = task.model_copy(update={"completed": tick.completed})
            return kept.model_copy(update={"plan": with_text(plan)})

        for kept in await self.db.read(store.current, learner, now):
            if any(task.id == tick.task for task in kept.plan.tasks):
                changed = await self.db.write(store.change, learner, kept.plan.id, now, ticked)
                if task := next((task for task in changed.plan.tasks if task.id == tick.task), None):
                    return planning.Ticked(task=task, plan=changed.shown(now))
        raise NotFound(_NO_SUCH_TASK)

    @answers(planning.START)
    async def start_task(self, learner: str, which: planning.WhichTask) -> planning.Start:
        for kept in await self.db.read(store.current, learner, self._clock()):
            if task := next((task for task in kept.plan.tasks if task.id == which.task), None):
                return start_of(kept, task)
        raise NotFound(_NO_SUCH_TASK)

    @answers(planning.REFIT)
    async def refit(self, learner: str, wish: planning.Refit) -> planning.CurrentPlan:
        now, sources = self._clock(), Sources(self.host, learner)
        plans = await self.db.read(store.current, learner, now)
        kept, stored = store.choose(plans, wish.plan), await agenda_of(sources, now)
        notes: list[str] = []
        agenda, basis = _as_wished(wish, kept, stored, kept.today(now), notes, alone=len(plans) == 1)
        materials = await _materials(sources, plans, agenda)
        _check_skips(basis.skip, kept.basis.skip, materials[kept.plan.id])
        await sources.call(CHANGE_FACTS, agenda.changes_from(stored))
        edits = {kept.plan.id: basis.model_dump(include={"exam", "own", "time", "skip"})}
        fitted = store.choose(await self.fit(learner, now, None, agenda, materials, edits), kept.plan.id).shown(now)
        return fitted.model_copy(update={"changes": [*notes, *fitted.changes]})

    @answers(planning.DROP)
    async def drop(self, learner: str, drop: planning.Drop) -> planning.Dropped:
        return await self.db.write(store.drop, learner, drop.plan, drop.attempt, self._clock())

    @answers(follow_call("planner"))
    async def follow(self, learner: str, move: Move) -> Nothing:
        def moved(plans: list[Kept]) -> list[Kept]:
            return [moves.follow(kept, move) for kept in plans]

        await self.db.write(store.change_all, learner, self._clock(), None, moved)
        return Nothing()

    async def up_to_date(self, sources: Sources, now: dt.datetime, zone: str | None) -> list[Kept]:
        """Refitted on a new day, and as soon as the agenda, the documents or another plan has changed."""
        plans = await self.db.read(store.current, sources.learner, now, zone)
        if not plans:
            return []
        try:
            agenda, today = await agenda_of(sources, now), plans[0].today(now)
            bases = shared([Claim(kept.basis, kept.plan.tasks) for kept in plans], agenda, today)
            libraries = {course: await sources.digest(course) for course in {basis.course for basis in bases}}
            if any(
                kept.fitted != kept.today(now)
                or basis.library != libraries[basis.course]
                or basis.time != kept.basis.time
                or new_terms(kept.plan, kept.basis, basis, today)
                for kept, basis in zip(plans, bases, strict=True)
            ):
                return await self.fit(sources.learner, now, zone, agenda, await _materials(sources, plans, agenda), {})
        except Unavailable as error:
            late = [f"Not refitted yet. {error.message}"]
            return [kept.model_copy(update={"changes": late, "fitted": kept.today(now)}) for kept in plans]
        return plans

    async def refit_all(self, sources: Sources, now: dt.datetime, zone: str, edits: Edits) -> list[Kept]:
        plans, agenda = await self.db.read(store.current, sources.learner, now, zone), await agenda_of(sources, now)
        return await self.fit(sources.learner, now, zone, agenda, await _materials(sources, plans, agenda), edits)

    async def fit(
        self,
        learner: str,
        now: dt.datetime,
        zone: str | None,
        agenda: Agenda,
        materials: Mapping[str, Material],
        edits: Edits,
    ) -> list[Kept]:
        def fitted(plans: list[Kept]) -> list[Kept]:
            return fit_together(plans, now, agenda, materials, edits)

        return await self.db.write(store.change_all, learner, now, zone, fitted)


async def agenda_of(sources: Sources, now: dt.datetime) -> Agenda:
    own = Agenda.of((await sources.call(LIST_FACTS, Nothing())).facts)
    return own.with_classes((await sources.call(LIST_CLASSES, Nothing())).classes, earliest_today(now))


def fit_together(
    plans: Sequence[Kept], now: dt.datetime, agenda: Agenda, materials: Mapping[str, Material], edits: Edits
) -> list[Kept]:
    claims = [Claim(edited(kept.basis, edits.get(kept.plan.id, {})), kept.plan.tasks) for kept in plans]
    bases = shared(claims, agenda, min((kept.today(now) for kept in plans), default=now.date()))
    fitted = []
    for kept, wanted in zip(plans, bases, strict=True):
        today, material = kept.today(now), materials.get(kept.plan.id)
        if material is None:
            fitted.append(kept)  # It was made meanwhile, and the next reading fits it.
            continue
        plan, basis, changes = kept.plan, informed(wanted, material), list[str]()
        if today <= max(basis.last_day, kept.basis.last_day) or basis.last_day != kept.basis.last_day:
            plan, basis, changes = refit(plan, kept.basis, basis, material.sections, today)
        changes = changes or (kept.changes if kept.fitted == today else [])
        fitted.append(kept.model_copy(update={"plan": plan, "basis": basis, "changes": changes, "fitted": today}))
    return fitted


async def _materials(sources: Sources, plans: Sequence[Kept], agenda: Agenda) -> dict[str, Material]:
    materials = {}
    for kept in plans:
        exam = agenda.exam(kept.basis.exam)
        materials[kept.plan.id] = await sources.material(kept.basis, exam.kind if exam else ANY_KIND)
    return materials


def _check_skips(skip: Sequence[str], before: Sequence[str], material: Material) -> None:
    named = {name: sections_named(name, material.sections) for name in skip}
    for name in (name for name in skip if name not in before):
        if not named[name]:
            raise Declined(f"This plan has no section “{name[:120]}”.", code="needs_input")
        if len({id(section) for sections in named.values() for section in sections}) == len(material.sections):
            raise Declined(f"Skipping “{name[:120]}” would leave nothing to study.", code="needs_input")


def _as_wished(
    wish: planning.Refit, kept: Kept, agenda: Agenda, today: dt.date, notes: list[str], *, alone: bool
) -> tuple[Agenda, Basis]:
    basis = linked(kept.basis, agenda)
    if wish.exam_date is not None:
        check_exam_date(wish.exam_date, today)
        subject = basis.topic or basis.course or ""
        unplanned = agenda.coming(today, subject) if alone else []
        exam = exam_of(basis, agenda) or (unplanned[0] if len(unplanned) == 1 else None)
        if exam and exam.by_teacher and exam.date != wish.exam_date:
            raise Declined(set_by_teacher(exam), code="needs_input")
        exam = exam or new_exam(agenda, wish.exam_date, subject, ANY_KIND, today)
        agenda = agenda.with_exam(exam.model_copy(update={"date": wish.exam_date}))
        basis = basis.model_copy(update={"exam": exam.id})
    elif today > kept.plan.last_day:
        raise Declined("The exam is today, so no day is left. If it has moved, give its date.", code="needs_input")
    time = StudyTime()
    if wish.hours_by_weekday is not None:
        time.usual += [day for day, minutes in agenda.by_day.items() if minutes and day in WEEKDAYS]
        time.by_day |= {day: whole_minutes(hours) for day, hours in wish.hours_by_weekday.items()}
    if wish.days_off is not None:
        agenda = agenda.model_copy(update={"by_day": {day: each for day, each in agenda.by_day.items() if each}})
        time.by_day |= {str(day): 0 for day in wish.days_off}
    agenda = with_time(agenda, time, today, notes)
    if wish.total_hours is not None:
        agenda = agenda.model_copy(update={"minutes": whole_minutes(wish.total_hours)})
        basis = with_own(basis, None, agenda)
    if wish.hours_per_day is not None and alone and agenda.minutes:
        agenda = agenda.model_copy(update={"minutes": whole_minutes(wish.hours_per_day)})
        basis = with_own(basis, None, agenda)
    elif wish.hours_per_day is not None:
        basis = with_own(basis, own_share(whole_minutes(wish.hours_per_day), agenda, notes), agenda)
    return agenda, basis if wish.skip is None else basis.model_copy(update={"skip": wish.skip})
