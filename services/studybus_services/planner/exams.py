"""Giving, moving and forgetting exams."""

import datetime as dt

from studybus.contracts.agenda import ANY_KIND, Exam
from studybus.errors import Declined
from studybus.text.dates import spoken
from studybus.text.exam_dates import ExamSaid
from studybus_services.planner.agenda_changes import new_exam, set_by_teacher
from studybus_services.planner.basis import check_exam_date
from studybus_services.planner.situation import Scope, Situation


def take_news(now: Situation, said: ExamSaid, about: str, notes: list[str]) -> Exam | None:
    """Changes `now.agenda`, and gives the exam as it then is. `about` is the plan's subject, if one was named."""
    if said.question:
        raise Declined(said.question, code="needs_input")
    subject = said.subject or about
    known, name = _meant(now, said, subject), f"{said.subject} {said.kind}".strip()
    if not said.is_news:
        return known
    if known and known.by_teacher:
        notes += [set_by_teacher(known)]
        return None if said.forget else known
    if said.forget:
        if known is None:
            notes.append(f"I know of no {name}, so there was none to forget.")
            return None
        now.agenda = now.agenda.model_copy(update={"exams": [each for each in now.agenda.exams if each != known]})
        return None
    date = said.date or (known and known.date + dt.timedelta(days=said.shift))
    if not date:
        raise Declined(f"I have no date for your {name} to count from. Which day is it on now?", code="needs_input")
    check_exam_date(date, now.today)
    if known is None:
        exam = new_exam(now.agenda, date, subject or now.course or "", said.kind, now.today)
    else:
        kind = said.kind if known.kind == ANY_KIND else known.kind
        exam = known.model_copy(update={"date": date, "subject": known.subject or said.subject, "kind": kind})
        if exam == known:
            notes.append(f"Your {exam.name} is on {spoken(date)}, as I had it.")
    now.agenda = now.agenda.with_exam(exam)
    return exam


def take_typed_date(now: Situation, date: dt.date, scope: Scope, notes: list[str]) -> Exam:
    """A step's `exam_date` is that of the plan on its course and topic, so nothing need be asked."""
    check_exam_date(date, now.today)
    old, subject = now.plan_on(scope), scope.topic or scope.course or ""
    same_day = (exam for exam in now.agenda.exams if exam.date == date and not now.plan_for(exam))
    unplanned = (exam for exam in now.exams_about(scope.topic or "") if not now.plan_for(exam))
    named = (exam for exam in unplanned if subject or not exam.subject)
    known = now.agenda.exam(old.basis.exam if old else None) or next(same_day, None) or next(named, None)
    if known and known.by_teacher:
        notes += [set_by_teacher(known)] if known.date != date else []
        return known
    exam = (
        known.model_copy(update={"date": date}) if known else new_exam(now.agenda, date, subject, ANY_KIND, now.today)
    )
    now.agenda = now.agenda.with_exam(exam)
    return exam


def _meant(now: Situation, said: ExamSaid, subject: str) -> Exam | None:
    is_known = said.moved or said.forget or not said.date
    exams = now.exams_about(subject, said.kind)
    if said.date and not is_known:
        restated = now.agenda.restated(now.today, Exam.new(said.date, "", said.kind))
        exams = [exam for exam in exams if exam in restated]
    unnamed = [exam for exam in now.agenda.coming(now.today, "", said.kind) if not exam.subject]
    if not exams and subject:
        exams = [exam for exam in unnamed if exam.date == said.date or (is_known and len(now.agenda.exams) == 1)]
    if len(exams) > 1 and not said.is_news:
        return exams[0]
    if len(exams) > 1:
        planned = [exam for exam in exams if now.plan_for(exam)]
        likely = [exam for exam in exams if exam.date == said.date] or [
            e for e in exams if e in unnamed and not is_known
        ]
        exams = likely or (planned if len(planned) == 1 and not said.forget else exams)
    if len(exams) > 1:
        choices = " or ".join(f"the {exam.name} ({spoken(exam.date, year=False)})" for exam in exams[:6])
        raise Declined(f"Which exam do you mean: {choices}?", code="needs_input")
    return exams[0] if exams else None
