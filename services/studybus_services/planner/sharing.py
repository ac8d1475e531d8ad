"""Each plan's exam date and its share of each day, worked out from the learner's agenda."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from studybus.contracts.agenda import ANY_KIND, Agenda, Exam, same_subject
from studybus.contracts.artifacts import PlanTask
from studybus.contracts.courses import course_key
from studybus.contracts.weekdays import WEEKDAYS
from studybus_services.planner.basis import DEFAULT_MINUTES, LONGEST_PLAN, Basis
from studybus_services.planner.pacing import STEP, WORDS_A_MINUTE

SHORTEST_SITTING = 15


@dataclass(frozen=True)
class Claim:
    """A plan that wants time."""

    basis: Basis
    tasks: Sequence[PlanTask] = ()


def minutes_by_day(tasks: Iterable[PlanTask]) -> Counter[dt.date]:
    minutes = Counter[dt.date]()
    for task in tasks:
        minutes[task.date] += task.minutes
    return minutes


def linked(basis: Basis, agenda: Agenda) -> Basis:
    """A plan of release 0.1.0 held its own date and minutes. It keeps them, and follows a fact that has that date."""
    if basis.time is not None:
        return basis
    subject = basis.topic or basis.course or ""
    same_day = [exam for exam in agenda.exams if exam.date == basis.exam_date]
    exam = min(same_day, key=lambda exam: not same_subject(subject, exam.subject), default=None)
    own = None if basis.minutes == agenda.minutes else basis.minutes
    return basis.model_copy(update={"exam": exam and exam.id, "own": own, "time": Agenda(minutes=agenda.minutes)})


def shared(claims: Sequence[Claim], agenda: Agenda, today: dt.date) -> list[Basis]:
    """Together they never take more of a day than the learner has, counting what is already ticked."""
    bases = [_following(linked(claim.basis, agenda), agenda, today) for claim in claims]
    ticked = ((task for task in (*claim.tasks, *claim.basis.shelved) if task.completed) for claim in claims)
    done = [minutes_by_day(tasks) for tasks in ticked]
    rooms: list[dict[dt.date, int]] = [{} for _ in bases]
    for date in max((basis.days_from(today) for basis in bases), key=len, default=[]):
        shares, limit = _shares(bases, agenda, date), agenda.minutes_on(date)
        excess = 0 if limit is None else sum(max(shares[at], done[at][date]) for at in range(len(bases))) - limit
        for at, basis in enumerate(bases):
            given_up = max(0, min(excess, shares[at] - done[at][date])) if len(bases) > 1 else 0
            excess -= given_up
            if basis.runs_on(date):
                rooms[at][date] = shares[at] - given_up
    return [_with_room(basis, room) for basis, room in zip(bases, rooms, strict=True)]


def exam_of(basis: Basis, agenda: Agenda) -> Exam | None:
    """A plan that covers a class's course leads to the teacher's date, unless it has an end of its own."""
    own = agenda.exam(basis.exam)
    if basis.topic or (own is None and basis.has_length) or (own and (own.name != ANY_KIND or not basis.course)):
        return own
    covered = (exam for exam in agenda.exams if course_key(basis.course) in ("", course_key(exam.subject)))
    return next((exam for exam in covered if exam.by_teacher), own)


def _following(basis: Basis, agenda: Agenda, today: dt.date) -> Basis:
    update: dict[str, object] = {"time": agenda.model_copy(update={"exams": []})}
    if basis.time and agenda.minutes not in (None, basis.time.minutes):
        update["own"] = None  # A total that was stated since is the later word.
    if exam := exam_of(basis, agenda):
        last_day = min(exam.date - dt.timedelta(days=1), today + dt.timedelta(days=LONGEST_PLAN))
        update |= {"exam": exam.id, "exam_date": exam.date, "last_day": last_day, "exam_forgotten": False}
    elif basis.exam:
        update |= {"exam": None, "exam_date": None, "exam_forgotten": True}
    return basis.model_copy(update=update)


def _with_room(basis: Basis, room: dict[dt.date, int]) -> Basis:
    most = max(room.values(), default=0) or basis.minutes
    return basis.model_copy(update={"minutes": most, "room": {day: time for day, time in room.items() if time != most}})


def _shares(bases: Sequence[Basis], agenda: Agenda, date: dt.date) -> Counter[int]:
    """By each plan's place in `bases`."""
    limit = agenda.minutes_on(date)
    active = {at: basis for at, basis in enumerate(bases) if basis.runs_on(date)}
    if limit is None:
        return Counter({at: basis.own or DEFAULT_MINUTES for at, basis in active.items()})
    is_usual = date.isoformat() not in agenda.by_day and WEEKDAYS[date.weekday()] not in agenda.by_day
    if is_usual and len(bases) == 1:
        return Counter({at: basis.own or limit for at, basis in active.items()})
    # Where a day is too short for all of them, they take turns.
    order = sorted(active, key=lambda at: active[at].series)
    turn = date.toordinal() % max(1, len(order))
    active = {at: active[at] for at in [*order[turn:], *order[:turn]][: max(1, limit // SHORTEST_SITTING)]}
    fixed = {at: basis.own for at, basis in active.items() if basis.own and is_usual}
    urgency = {
        at: _need(basis, limit) / ((basis.last_day - date).days + 3) for at, basis in active.items() if at not in fixed
    }
    left = limit - sum(fixed.values())
    if left >= SHORTEST_SITTING * len(urgency):
        return Counter(fixed | _divided(left, urgency))
    return Counter(_divided(limit, {at: fixed.get(at, SHORTEST_SITTING) for at in active}))


def _need(basis: Basis, minutes: int) -> float:
    """Up to 1. What can all be read in less than a day's time could not fill a large share of it."""
    return min(1, basis.words / WORDS_A_MINUTE[basis.level] / max(minutes, 1)) if basis.words else 1


def _divided(minutes: int, weights: dict[int, float]) -> dict[int, int]:
    """Each gets a sitting, and the rest goes by weight."""
    if not weights:
        return {}
    least = min(SHORTEST_SITTING, minutes)
    spare, total = minutes - least * len(weights), sum(weights.values())
    shares = {at: least + int(spare * weight / total / STEP) * STEP for at, weight in weights.items()}
    shares[max(weights, key=lambda at: weights[at])] += minutes - sum(shares.values())
    return shares
