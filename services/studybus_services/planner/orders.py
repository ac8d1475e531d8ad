"""From what a learner wants to exactly what will change. Nothing is stored here, so a repeat decides the same."""

from collections.abc import Sequence
from typing import Any

from studybus.contracts.agenda import Agenda, Exam, same_subject
from studybus.contracts.history import FactChanges
from studybus.contracts.records import Record
from studybus.contracts.tasks import PlannerTask
from studybus.errors import Declined
from studybus.text.syllabus import sections_named
from studybus_services.planner import exams
from studybus_services.planner.agenda_changes import differences, with_the_other_days, with_time, within_limits
from studybus_services.planner.basis import Basis
from studybus_services.planner.lessons import shorten
from studybus_services.planner.markdown import duration
from studybus_services.planner.new_plans import NewPlans
from studybus_services.planner.sharing import Claim, shared
from studybus_services.planner.situation import Scope, Situation
from studybus_services.planner.store import Kept
from studybus_services.planner.wishes import Wishes

Edits = dict[str, dict[str, Any]]
"""By plan id, new values for fields of its basis."""


class PlannerOrders(Record):
    """Travels in the request's state, so that what is stored comes from a stored message."""

    facts: FactChanges = FactChanges()
    edits: Edits = {}
    new: list[Basis] = []
    kinds: list[str] = []
    """Of each new plan's exam."""
    drop: str | None = None
    said: list[str] = []
    """What changes, and what could not be kept."""


def edited(basis: Basis, edits: dict[str, Any]) -> Basis:
    return Basis.model_validate(basis.model_dump() | edits) if edits else basis


async def decide(now: Situation, stored: Agenda, wishes: Wishes, task: PlannerTask, series: str) -> PlannerOrders:
    if wishes.question:
        raise Declined(wishes.question, code="needs_input")
    notes: list[str] = []
    topic = task.topic or wishes.subject
    if task.message is None:
        scope = Scope(now.course, task.topic)
        told = [exams.take_typed_date(now, task.exam_date, scope, notes)] if task.exam_date else []
        named: list[tuple[str, Exam | None]] = [("", exam) for exam in told]
    else:
        about = topic if len(wishes.exams) == 1 and (wishes.asks == "make" or now.plans_about(topic)) else ""
        taken = [(said, exams.take_news(now, said, about, notes)) for said in wishes.exams]
        named = [(said.subject, exam) for said, exam in taken if not said.forget]
    plans = NewPlans(now, wishes, task, series, notes)
    await plans.choose(named)

    bases = {kept.plan.id: kept.basis for kept in now.plans if kept not in plans.replaced}
    new = [f"new {at}" for at in range(len(plans.bases))]
    bases |= dict(zip(new, plans.bases, strict=True))
    subject = wishes.subject or next((name for name, _ in named if name), "")
    existing = [kept for kept in now.plans_about(subject) or now.plans_about("") if kept.plan.id in bases]
    meant = new or [kept.plan.id for kept in existing]
    _take_time(now, wishes, bases, meant, notes, typed=task.message is None)
    await _take_sections(now, wishes, bases, meant, notes)
    for name in meant if wishes.start else ():
        bases[name] = bases[name].model_copy(update={"start": wishes.start})
    if unkept := ", ".join(f"“{shorten(wish)}”" for wish in wishes.unkept):
        notes.append(
            f"I could not keep {unkept}. A plan only shares reading and questions on your material among days."
        )

    for name in new if len(bases) > 1 else ():
        sections = await now.sources.outline(bases[name].course, bases[name].topic)
        bases[name] = bases[name].model_copy(update={"words": sum(section.words for section in sections) or None})
    tasks = {kept.plan.id: kept.plan.tasks for kept in now.plans}
    fitted = shared([Claim(basis, tasks.get(name, ())) for name, basis in bases.items()], now.agenda, now.today)
    made = fitted[len(fitted) - len(new) :]
    if any(not any(map(basis.room_on, basis.days_from(now.today))) for basis in made):
        raise Declined("That leaves no free day to study on before the end. Which days are free?", code="needs_input")
    return PlannerOrders(
        facts=now.agenda.changes_from(stored),
        edits={name: bases[name].model_dump(mode="json", include=_EDITED) for name in bases if name not in new},
        new=made,
        kinds=[exam.kind if (exam := now.agenda.exam(basis.exam)) else "exam" for basis in made],
        drop=_dropped(now, subject).plan.id if wishes.asks == "drop" else None,
        said=[*differences(stored, now.agenda, now.today), *dict.fromkeys(notes)],
    )


_EDITED = {"exam", "own", "time", "skip", "hard", "start"}


def with_own(basis: Basis, minutes: int | None, agenda: Agenda) -> Basis:
    """It is set under the total as it now is, so only a later total overrules it."""
    time = (basis.time or Agenda()).model_copy(update={"minutes": agenda.minutes})
    return basis.model_copy(update={"own": minutes, "time": time})


def own_share(minutes: int, agenda: Agenda, notes: list[str]) -> int:
    if agenda.minutes and minutes >= agenda.minutes:
        total = duration(agenda.minutes)
        notes.append(f"I could not give one plan {duration(minutes)} a day: all of your plans share {total}.")
    return min(minutes, agenda.minutes or minutes)


def _take_time(
    now: Situation, wishes: Wishes, bases: dict[str, Basis], meant: Sequence[str], notes: list[str], *, typed: bool
) -> None:
    said, own = wishes.time, dict[str, int]()
    for subject, minutes in said.by_subject.items() if len(bases) > 1 else ():
        for name in (name for name, basis in bases.items() if _is_about(now, basis, subject)):
            own[name] = minutes
    if said.minutes in own.values() and len(own) >= len(said.by_subject):
        said.minutes = None
    elif not own and said.minutes is None and said.by_subject:
        said.minutes = sum(said.by_subject.values())
    # Beside other plans, or as a step's field, a time that was not said of the whole day is one plan's share.
    is_share = len(bases) > 1 or (typed and now.agenda.minutes is None)
    if said.minutes is not None and not said.is_total and len(meant) == 1 and is_share:
        own[meant[0]], said.minutes = said.minutes, None
    if not typed and now.agenda.minutes is None and not any(basis.own for basis in bases.values()):
        said = with_the_other_days(said)
    usual = sum(basis.own or 0 for basis in bases.values()) or None
    now.agenda = with_time(now.agenda, said, now.today, notes, usual=usual)
    for name, basis in bases.items():
        if name in own:
            bases[name] = with_own(basis, own_share(within_limits(own[name], notes), now.agenda, notes), now.agenda)
        elif said.minutes is not None or said.weekly or said.more:
            bases[name] = with_own(basis, None, now.agenda)


def _is_about(now: Situation, basis: Basis, subject: str) -> bool:
    exam = now.agenda.exam(basis.exam)
    names = (basis.topic, basis.course, exam and exam.subject)
    return any(same_subject(each, name) for name in names if name for each in (subject, subject.split()[0]))


async def _take_sections(
    now: Situation, wishes: Wishes, bases: dict[str, Basis], meant: Sequence[str], notes: list[str]
) -> None:
    unmet = dict.fromkeys((*wishes.skip, *wishes.restore, *wishes.hard), "no plan of yours has such a section")
    for plan in meant if unmet else ():
        basis = bases[plan]
        sections = await now.sources.outline(basis.course, basis.topic) or basis.syllabus
        skip, hard = list(basis.skip), list(basis.hard)
        for name in wishes.restore:
            back = sections_named(name, sections)
            kept = [each for each in skip if not any(section in back for section in sections_named(each, sections))]
            if kept != skip:
                skip, _ = kept, unmet.pop(name, None)
            elif back and name in unmet:
                unmet[name] = "you had not asked to skip it"
        for name, names in (*((name, skip) for name in wishes.skip), *((name, hard) for name in wishes.hard)):
            if not sections_named(name, sections):
                continue
            gone = {id(section) for each in (*skip, name) for section in sections_named(each, sections)}
            if names is skip and len(gone) == len(sections):
                unmet[name] = "nothing would be left to study"
            else:
                names += [] if name in names else [name]
                unmet.pop(name, None)
        bases[plan] = basis.model_copy(update={"skip": skip, "hard": hard})
    notes += [f"I changed nothing for “{shorten(name)}”: {why}." for name, why in unmet.items()]


def _dropped(now: Situation, subject: str) -> Kept:
    plans = now.plans_about(subject)
    if len(plans) == 1:
        return plans[0]
    if not now.plans:
        raise Declined("You have no current plan, so there is none to drop.", code="not_found")
    titles = " or ".join(f"“{kept.plan.title}”" for kept in plans or now.plans)
    raise Declined(f"Which plan do you mean: {titles}?", code="needs_input")
