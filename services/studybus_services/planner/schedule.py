"""The calendar: which task falls on which day. No model has a say in it."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from studybus.contracts.artifacts import PlanTask
from studybus.contracts.library import Section
from studybus.contracts.records import derived_id
from studybus.text.words import terms
from studybus_services.planner.basis import Activity, Basis
from studybus_services.planner.lessons import Lesson, cut, joined, keyed, shorten
from studybus_services.planner.pacing import STEP, WORDS_A_MINUTE, Load, lesson_words, place_readings, rounded

_REVIEW_GAPS = (2, 4, 7, 14, 30, 60)
_PRACTICE_SHARE = 0.5
_REVIEW_SHARE = 0.35
_LESSONS_IN_A_TASK = 4
_SECTIONS_IN_A_TASK = 8
_LEAST_WORDS_TO_ASK = 60
_SHORTEST_MOCK = 10


@dataclass(frozen=True)
class Schedule:
    basis: Basis
    tasks: list[PlanTask]
    loads: list[Load]
    unread: list[Load]
    """Left out for lack of time, as are the questions on those in `unpractised`."""
    unpractised: list[Load]
    pace: float

    @property
    def lessons(self) -> list[Lesson]:
        return [load.lesson for load in self.loads]


@dataclass
class _Progress:
    """Days count from today, so those of finished work are 0 or less."""

    load: Load
    reviewed: int
    """Or read, where there has been no review."""
    reviews: int = 0
    practised: int | None = None
    practices: int = 0


def lay_out(basis: Basis, sections: Sequence[Section], today: dt.date, completed: Sequence[PlanTask] = ()) -> Schedule:
    """Fills the days from `today` around the `completed` tasks, whose work is not set again."""
    if basis.lesson_words is None:
        words = sum(span.section.words for span in keyed(sections) if span.key not in basis.left_out)
        daily = _usual_minutes(basis, today)
        days = max(1, sum(map(basis.room_on, basis.days_from(today))) // daily)
        basis = basis.model_copy(update={"lesson_words": lesson_words(words, basis.level, days, daily)})
    return _Diary(basis, sections, today, completed).fill()


def _usual_minutes(basis: Basis, today: dt.date) -> int:
    return max(
        STEP, median_low([room for room in map(basis.room_on, basis.days_from(today)) if room] or [basis.minutes])
    )


class _Diary:
    def __init__(self, basis: Basis, sections: Sequence[Section], today: dt.date, completed: Sequence[PlanTask]):
        self._basis = basis
        self._today = today
        self._pace = WORDS_A_MINUTE[basis.level]
        self._tasks = list(completed)
        self._covers = {task.id: basis.covers[task.id] for task in (*completed, *basis.shelved)}
        spent: Counter[int] = Counter()
        for task in completed:
            spent[(task.date - today).days] += task.minutes
        rooms = [basis.room_on(date) for date in basis.days_from(today)]
        self._free = [max(0, room - spent[day]) for day, room in enumerate(rooms)]
        self._open = [day for day, room in enumerate(rooms) if room]
        self._last = max(self._open, default=-1)
        done = basis.work_done(completed)
        read = [mark for work in done if work.activity == "read" for mark in work.covers]
        lessons = cut(sections, basis.lesson_words or 1, read, set(basis.left_out), whole=basis.topic is None)
        self._loads = _loads([lesson for lesson, _ in lessons], basis)
        self._lessons = [lesson for lesson, _ in lessons]
        self._progress = {
            lesson.key: _Progress(load, -1)
            for load, (lesson, was_read) in zip(self._loads, lessons, strict=True)
            if was_read
        }
        for work in sorted(done, key=lambda work: work.date):
            for key in self._progress.keys() & set(work.covers):
                self._note(self._progress[key], work.activity, min(0, (work.date - today).days))

    def fill(self) -> Schedule:
        spacious = (self._basis.last_day - self._basis.first_day).days >= 6 and len(self._open) >= 4
        learning = self._open[:-1] if spacious else self._open
        mock_day = max(learning, default=-1)
        mock = self._mock_minutes(mock_day) if learning else 0
        if mock:
            self._free[mock_day] -= mock
        unread = [load for load in self._loads if load.lesson.key not in self._progress]
        unread.sort(key=lambda load: not load.hard)
        daily = _usual_minutes(self._basis, self._today)
        readings = place_readings(unread, [self._free[day] for day in learning], self._basis.level, daily)
        for at, day in enumerate(self._open):
            for load, minutes in readings.days[at] if at < len(readings.days) else ():
                self._read(day, load, minutes, skim=load.strong or readings.pace > self._pace * 1.5)
            if mock and day > mock_day:
                text = "Go over the mock exam: look up each mistake, then answer that question again"
                self._add(day, "review", "mistakes", text, min(rounded(mock / 2), self._free[day]))
            self._practise_new(day)
            if day == self._last and self._basis.last_day > self._basis.first_day:
                self._review_all(day)
            else:
                self._review_due(day)
                self._practise_again(day)
            if mock and day == mock_day:
                self._free[day] += mock
                self._add(day, "mock-exam", "", f"Mock exam on {self._scope()}: timed, with your notes closed", mock)
        unpractised = [each.load for each in self._progress.values() if each.load.askable and not each.practices]
        basis = self._basis.model_copy(update={"covers": self._covers})
        tasks = sorted(self._tasks, key=lambda task: task.date)
        return Schedule(basis, tasks, self._loads, readings.dropped, unpractised, readings.pace)

    def _mock_minutes(self, day: int) -> int:
        words = sum(load.lesson.words for load in self._loads if load.askable)
        if not words or self._free[day] < _SHORTEST_MOCK or any(task.activity == "mock-exam" for task in self._tasks):
            return 0
        deserved = min(words / self._pace / 2, 120, sum(self._free) * 0.15)
        return min(self._free[day], max(_SHORTEST_MOCK, rounded(deserved)))

    def _scope(self) -> str:
        documents = list(dict.fromkeys(each.load.lesson.document for each in self._progress.values()))
        if self._basis.topic:
            return f"“{shorten(self._basis.topic)}”"
        if len(documents) > 2:
            return f"all {len(documents)} documents"
        return " and ".join(map(shorten, documents)) or "your material"

    def _read(self, day: int, load: Load, minutes: int, *, skim: bool) -> None:
        lesson = load.lesson
        verb = "Study" if not lesson.document else "Skim" if skim else "Read"
        marks = [span.mark for span in lesson.spans]
        self._add(day, "read", lesson.key, f"{verb} {lesson.place}", minutes, [lesson], marks)
        self._progress[lesson.key] = _Progress(load, day)

    def _practise_new(self, day: int) -> None:
        """Each lesson's first questions, on the day of its reading or as soon after as there is room."""
        waiting = (each for each in self._progress.values() if each.load.askable and not each.practices)
        for each in sorted(waiting, key=lambda each: -each.load.weight):
            lesson = each.load.lesson
            wanted = max(10, each.load.minutes(self._pace, _PRACTICE_SHARE))
            if self._free[day] < max(10, wanted / 3):
                continue
            text = f"Answer questions on {lesson.place}{_weak_spots([each])}"
            self._add(day, "practice", lesson.key, text, min(wanted, self._free[day]), [lesson])
            self._note(each, "practice", day)

    def _review_due(self, day: int) -> None:
        def lateness(each: _Progress) -> float:
            gap = _REVIEW_GAPS[min(each.reviews, len(_REVIEW_GAPS) - 1)]
            return (day - each.reviewed) / (gap / 2 if each.load.weak or each.load.hard else gap)

        due = [each for each in self._progress.values() if lateness(each) >= 1 and each.practised != day]
        self._revisit(day, "review", sorted(due, key=lateness, reverse=True), _REVIEW_SHARE)

    def _practise_again(self, day: int) -> None:
        """Spare time goes to questions, more often as the end nears."""
        gap = max(2, (self._last - day) // 7)
        waits = [
            ((day - each.practised) / (gap / 2 if each.load.weak else gap), each)
            for each in self._progress.values()
            if each.load.askable and each.practised is not None and each.reviewed != day
        ]
        due = [each for wait, each in sorted(waits, key=lambda pair: -pair[0]) if wait >= 1]
        self._revisit(day, "practice", due, _PRACTICE_SHARE)

    def _revisit(self, day: int, activity: Activity, due: list[_Progress], share: float) -> None:
        """One task a document. A long plan has one such task a day, which keeps it to a size that can be read."""
        for _ in range(3 if self._last < 60 else 1):
            chosen: list[_Progress] = []
            minutes = 0
            for each in due:
                if len(chosen) == _LESSONS_IN_A_TASK or self._free[day] - minutes < STEP:
                    break
                wanted, room = each.load.minutes(self._pace, share), self._free[day] - minutes
                same_source = not chosen or each.load.lesson.source == chosen[0].load.lesson.source
                if same_source and room >= max(STEP, wanted / 2):
                    chosen.append(each)
                    minutes += min(wanted, room)
            if not chosen:
                return
            lessons = [each.load.lesson for each in chosen]
            *others, last = joined(lessons, self._lessons)
            names = "; ".join([*(lesson.name for lesson in others), last.name])
            where = (
                f"{names} in {shorten(last.document)}" if others and last.document else names if others else last.place
            )
            opening = "Recall from memory, then check:" if activity == "review" else "Answer new questions on"
            name = f"{self._today + dt.timedelta(days=day)} {last.source}"
            self._add(day, activity, name, f"{opening} {where}{_weak_spots(chosen)}", minutes, lessons)
            for each in chosen:
                self._note(each, activity, day)
            due = [each for each in due if each.load.lesson.source != last.source]

    def _review_all(self, day: int) -> None:
        known = list(self._progress.values())
        wanted = rounded(sum(each.load.lesson.words for each in known) / self._pace * _REVIEW_SHARE)
        if known and self._id("review", "last") not in self._covers:
            text = f"Last review of {self._scope()}: recall each section's main points{_weak_spots(known)}"
            self._add(day, "review", "last", text, min(wanted, self._free[day]))

    @staticmethod
    def _note(progress: _Progress, activity: Activity, day: int) -> None:
        if activity == "practice":
            progress.practised, progress.practices = day, progress.practices + 1
        else:
            progress.reviewed, progress.reviews = day, progress.reviews + (activity == "review")

    def _id(self, activity: Activity, name: str) -> str:
        return derived_id(self._basis.series, activity, name)[:8]

    def _add(
        self,
        day: int,
        activity: Activity,
        name: str,
        text: str,
        minutes: int,
        lessons: Sequence[Lesson] = (),
        marks: list[str] | None = None,
    ) -> None:
        """`name` tells a task from others of its kind wherever it is moved, so its id outlives a refit."""
        if minutes < STEP:
            return
        task_id = self._id(activity, name)
        while task_id in self._covers:
            task_id = derived_id(task_id)[:8]
        self._free[day] -= minutes
        self._covers[task_id] = marks or [lesson.key for lesson in lessons]
        sections = list(dict.fromkeys(section for lesson in lessons for section in lesson.sections))
        task = PlanTask(
            id=task_id,
            date=self._today + dt.timedelta(days=day),
            task=text,
            minutes=minutes,
            activity=activity,
            document=(lessons[0].document or None) if lessons else None,
            sections=sections[:_SECTIONS_IN_A_TASK] if activity == "review" else sections,
        )
        self._tasks.append(task)


def _loads(lessons: Sequence[Lesson], basis: Basis) -> list[Load]:
    weak, strong, goals = set(basis.weak), set(basis.strong), [set(terms(goal)) for goal in basis.goals]
    first, barren = set(basis.first), set(basis.barren)

    def is_wanted(heading: str | None) -> bool:
        words = set(terms(heading or "")) if goals else set()
        return any(len(words & goal) * 2 > len(words) for goal in goals)

    return [
        Load(
            lesson,
            weak=tuple(span.heading or shorten(lesson.document) for span in lesson.spans if span.key in weak),
            strong=sum(s.section.words / s.parts for s in lesson.spans if s.key in strong) > lesson.words * 0.75,
            wanted=any(is_wanted(span.heading) for span in lesson.spans),
            hard=any(span.key in first for span in lesson.spans),
            askable=sum(s.section.words for s in lesson.spans if s.key not in barren) >= _LEAST_WORDS_TO_ASK,
        )
        for lesson in lessons
    ]


def _weak_spots(progress: Sequence[_Progress]) -> str:
    headings = list(dict.fromkeys(heading for each in progress for heading in each.load.weak))[:3]
    return f" (weak so far: {', '.join(headings)})" if headings else ""
