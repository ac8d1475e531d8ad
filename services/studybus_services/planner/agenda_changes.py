"""Changing the learner's study time, and saying how their agenda has changed."""

import datetime as dt
from collections import Counter
from copy import deepcopy

from studybus.contracts.agenda import Agenda, Exam, named_days
from studybus.contracts.records import derived_id
from studybus.contracts.weekdays import WEEKDAYS
from studybus.errors import Declined
from studybus.text.dates import spoken
from studybus.text.study_times import StudyTime
from studybus_services.planner.basis import DEFAULT_MINUTES
from studybus_services.planner.markdown import duration
from studybus_services.planner.sharing import SHORTEST_SITTING

LEAST_A_DAY, MOST_A_DAY, MOST_ON_ONE_DAY = 30, 480, 720


def within_limits(minutes: int, notes: list[str]) -> int:
    """Raising the time in silence would overfill the learner's days."""
    if minutes < LEAST_A_DAY:
        raise Declined(f"A plan needs at least {LEAST_A_DAY} minutes a day. Can you manage that?", code="needs_input")
    if minutes > MOST_A_DAY:
        notes.append(f"You asked for {duration(minutes)} a day, but {duration(MOST_A_DAY)} is the most that I plan.")
    return min(minutes, MOST_A_DAY)


def with_time(agenda: Agenda, said: StudyTime, today: dt.date, notes: list[str], *, usual: int | None = None) -> Agenda:
    """`usual` is what a day holds where no total is known. What cannot be kept is added to `notes`."""
    said, minutes = deepcopy(said), agenda.minutes
    by_day = {day: time for day, time in agenda.by_day.items() if day in WEEKDAYS or day >= today.isoformat()}
    if said.free and all(by_day.get(day) == 0 for day in said.free):
        said.usual += said.free
    elif said.free:
        said.only(said.free)
    if said.minutes is not None or said.weekly:
        by_day = {day: time for day, time in by_day.items() if not time or day not in WEEKDAYS}
    by_day = {day: time for day, time in by_day.items() if day not in said.usual}
    for day, time in said.by_day.items():
        by_day[day] = min(time, MOST_ON_ONE_DAY) if time >= SHORTEST_SITTING else 0
        if by_day[day] != time:
            limits = f"{SHORTEST_SITTING} minutes to {duration(MOST_ON_ONE_DAY)}"
            notes.append(f"I could not keep {duration(time)} on {named_days([day])}: a study day holds {limits}.")
    if said.weekly:
        minutes = within_limits(said.weekly // max(1, sum(by_day.get(day) != 0 for day in WEEKDAYS)), notes)
    elif said.minutes is not None:
        minutes = within_limits(said.minutes, notes)
    elif said.more:
        minutes = within_limits((minutes or usual or DEFAULT_MINUTES) + said.more, notes)
    for day in said.usual:
        if day not in WEEKDAYS and by_day.get(WEEKDAYS[dt.date.fromisoformat(day).weekday()]) == 0:
            by_day[day] = minutes or usual or DEFAULT_MINUTES
    if all(by_day.get(day) == 0 for day in WEEKDAYS):
        raise Declined("That would leave no day of the week to study on. Which days are free?", code="needs_input")
    return agenda.model_copy(update={"minutes": minutes, "by_day": by_day})


def with_the_other_days(said: StudyTime) -> StudyTime:
    """For a learner with no daily time, who gives times for some weekdays alone.

    Where they name days off too, the rest get the least of those times. Where they do not, the rest are off.
    """
    times = Counter(time for day, time in said.by_day.items() if time and day in WEEKDAYS)
    if said.minutes is not None or said.weekly or not times or min(times) < LEAST_A_DAY:
        return said
    said = deepcopy(said)
    if times.total() > 1 and 0 not in (said.by_day.get(day) for day in WEEKDAYS):
        said.only([])
    elif times.total() == 1 and len(said.by_day) == 1:
        return said
    said.minutes, said.is_total = min(min(times), MOST_A_DAY), True
    said.by_day = {day: time for day, time in said.by_day.items() if time != said.minutes or day not in WEEKDAYS}
    return said


def new_exam(agenda: Agenda, date: dt.date, subject: str, kind: str, today: dt.date) -> Exam:
    """Under an id that no coming exam has."""
    exam = Exam.new(date, subject, kind)
    while (taken := agenda.exam(exam.id)) and taken.date >= today:
        exam = exam.model_copy(update={"id": f"exam-{derived_id(exam.id)}"})
    return exam


def set_by_teacher(exam: Exam) -> str:
    return f"Your teacher has set the {exam.name} for {spoken(exam.date)}, and only they can change that."


def differences(before: Agenda, after: Agenda, today: dt.date) -> list[str]:
    lines = []
    for exam in after.exams:
        old = before.exam(exam.id)
        if old and today <= old.date != exam.date:
            lines.append(f"Your {exam.name} is now on {spoken(exam.date)}, and no longer on {spoken(old.date)}.")
        elif old != exam:
            lines.append(f"Your {exam.name} is on {spoken(exam.date)}.")
    gone = (exam for exam in before.exams if not after.exam(exam.id))
    lines += [f"I have forgotten your {exam.name} of {spoken(exam.date)}." for exam in gone]
    if after.minutes and after.minutes != before.minutes:
        was = f", and no longer {duration(before.minutes)}" if before.minutes else ""
        lines.append(f"You study {duration(after.minutes)} a day in all{was}.")
    for time in sorted(set(after.by_day.values())):
        if days := [day for day in after.days_with(time) if before.by_day.get(day) != time]:
            lines.append(f"You study {duration(time)} on {named_days(days)}." if time else f"Off: {named_days(days)}.")
    ended = (day for day in before.by_day if day not in after.by_day)
    if usual := [day for day in ended if day in WEEKDAYS or day >= today.isoformat()]:
        lines.append(f"Like any other day again: {named_days(usual)}.")
    return lines
