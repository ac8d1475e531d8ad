"""Plans as iCalendar: an all-day event for each task, and one for each exam."""

import datetime as dt
import re
from collections.abc import Iterable

import icalendar

from studybus.contracts.planning import CurrentPlan

_CONTROLS = re.compile(r"[\x00-\x1f\x7f]+")


def calendar(plans: Iterable[CurrentPlan]) -> bytes:
    """A task keeps its UID wherever a refit moves it, so that a second import updates the first."""
    whole = icalendar.Calendar()
    whole.add("prodid", "-//studybus//plans//EN")
    whole.add("version", "2.0")
    whole.add("x-wr-calname", "Study plans")
    for current in plans:
        for task in current.plan.tasks:
            summary = f"{'✓ ' if task.completed else ''}{task.task} ({task.minutes} min)"
            whole.add_component(_event(current, task.id, task.date, summary, current.plan.title))
        if current.exam_date:
            subject = current.topic or current.course
            summary = f"Exam: {subject}" if subject else "Exam"
            whole.add_component(_event(current, "exam", current.exam_date, summary, current.plan.title))
    return bytes(whole.to_ical())


def _event(current: CurrentPlan, name: str, date: dt.date, summary: str, details: str) -> icalendar.Event:
    event = icalendar.Event()
    event.add("uid", f"{name}.{current.series or current.plan.id}@studybus")
    event.add("sequence", current.revision)
    event.add("dtstamp", current.updated.astimezone(dt.UTC))
    # Dates with no time of day belong to no zone, so no change of the clocks can move them.
    event.add("dtstart", date)
    event.add("dtend", date + dt.timedelta(days=1))
    event.add("summary", _CONTROLS.sub(" ", summary))
    event.add("description", _CONTROLS.sub(" ", details))
    event.add("transp", "TRANSPARENT")
    return event
