"""A plan's wording, computed from its own schedule. With a model, this is what the model's words replace."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence

from studybus.contracts.agenda import named_days
from studybus.contracts.artifacts import Plan, PlanTask, PlanWeek
from studybus.text.dates import spoken
from studybus_services.planner.basis import Basis
from studybus_services.planner.lessons import Lesson, joined, shorten
from studybus_services.planner.markdown import counted, day_name, duration, with_text
from studybus_services.planner.pacing import WORDS_A_MINUTE, Load
from studybus_services.planner.schedule import Schedule

_MOST_DROPPED = 30
_MOST_LISTED = 5


def describe(schedule: Schedule) -> Plan:
    basis = schedule.basis
    documents = list(dict.fromkeys(lesson.document for lesson in schedule.lessons))
    subject = basis.topic or basis.course or (documents[0] if len(documents) == 1 else None)
    plan = Plan(
        title=f"Study plan: {shorten(subject)}" if subject else "Study plan",
        overview=_overview(schedule),
        tips=_tips(schedule),
        weeks=_weeks(schedule),
        first_day=basis.first_day,
        last_day=basis.last_day,
        exam_date=basis.exam_date,
        minutes_per_day=basis.minutes,
        dropped=_dropped(schedule),
    )
    return with_text(plan)


def spare_time(plan: Plan, basis: Basis, today: dt.date) -> list[str]:
    """Says so where the plan fills under half of the time that is left, lest it pass for all that there is to do."""
    room = sum(map(basis.room_on, basis.days_from(today)))
    used = sum(task.minutes for task in plan.tasks if task.date >= today)
    if basis.syllabus or not used or 2 * used >= room:
        return []
    return [
        f"This material fills only {duration(used)} of the {duration(room)} that you have. Add what else is examined, "
        "or spend the rest on cards, quizzes and past papers."
    ]


def _listed(names: Sequence[str], most: int = _MOST_LISTED) -> str:
    shown = [*names[:most], *([f"{len(names) - most} more"] if len(names) > most else [])]
    if any("” to “" in name or "” and “" in name for name in shown):
        return "; ".join(shown)
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def quoted(names: Sequence[str]) -> str:
    """Sections by their own headings, without those above them."""
    return _listed([f"“{shorten(name.rsplit(' > ', 1)[-1])}”" for name in names])


def _overview(schedule: Schedule) -> str:
    basis, tasks = schedule.basis, schedule.tasks
    minutes: Counter[str] = Counter()
    for task in tasks:
        minutes[task.activity] += task.minutes
    names = {"read": "reading", "practice": "questions", "review": "review", "mock-exam": "a mock exam"}
    shares = [f"{duration(minutes[each], hours_from=60)} for {name}" for each, name in names.items() if minutes[each]]
    if not shares:
        return "Nothing is left to schedule."
    days = counted(len({task.date for task in tasks}), "day")
    lines = [f"You study on {days}, {duration(minutes.total(), hours_from=60)} in all: {_listed(shares)}."]
    if documents := [shorten(name) for name in dict.fromkeys(each.document for each in schedule.lessons) if name]:
        words = sum(lesson.words for lesson in schedule.lessons)
        lines.append(f"The material is {round(words):,} words of {_listed(documents)}.")
    readings = [task.date for task in tasks if task.activity == "read"]
    if schedule.unread:
        share = sum(load.lesson.words for load in schedule.unread) / sum(each.words for each in schedule.lessons)
        lines.append(f"About {max(1, round(share * 100))}% of it does not fit, and is listed as left out.")
    elif readings and max(readings) < basis.last_day:
        lines.append(f"The reading ends on {spoken(max(readings), year=False)}; the days after it are for recall.")
    if basis.time and (off := basis.time.days_with(0)):
        lines.append(f"Kept free: {shorten(named_days(off), 300)}.")
    if basis.skip:
        lines.append(f"Skipped, as you asked: {quoted(basis.skip)}.")
    if basis.unexamined:
        lines.append(f"Left out, as your syllabus says that it is not examined: {quoted(basis.unexamined)}.")
    if basis.goals:
        lines.append(f"Your goals: {'; '.join(shorten(goal, 200) for goal in basis.goals)}.")
    return " ".join(lines)


def _tips(schedule: Schedule) -> list[str]:
    basis, tips = schedule.basis, []
    if weak := list(dict.fromkeys(f"“{heading}”" for load in schedule.loads for heading in load.weak)):
        tips.append(f"Your answers were weak on {_listed(weak)}, which therefore get more time and come back sooner.")
    if basis.first:
        tips.append(f"You said that you find {quoted(basis.hard)} hard, so that comes first and gets more time.")
    if strong := _names([load for load in schedule.loads if load.strong and not load.weak], schedule):
        tips.append(f"You answered well on {_listed(strong, 3)}, so less time goes there.")
    if wanted := _names([load for load in schedule.loads if load.wanted], schedule):
        tips.append(f"For your goals, more time goes to {_listed(wanted, 3)}.")
    ahead = [task for task in schedule.tasks if not task.completed]
    readings = [task for task in ahead if task.activity == "read"]
    if readings and not basis.syllabus:
        if schedule.pace > WORDS_A_MINUTE[basis.level]:
            tips.append(
                f"Time is short: the reading is timed at {schedule.pace:.0f} words a minute, where "
                f"{WORDS_A_MINUTE[basis.level]} would suit your level. Put headings, definitions and summaries first."
            )
        else:
            tips.append(f"Reading is timed at {schedule.pace:.0f} words a minute, which leaves time to take notes.")
    if len(readings) > 1:
        longest = max(readings, key=lambda task: task.minutes)
        lesson = next(each for each in schedule.lessons if each.key == basis.covers[longest.id][0])
        tips.append(f"The longest reading is {lesson.name}, on {day_name(longest.date)}: start it while you are fresh.")
    if any(task.activity == "practice" for task in ahead):
        tips.append("Start a task's questions from the plan. Wrong answers shape the days after it.")
    return tips


def _names(loads: Sequence[Load], schedule: Schedule) -> list[str]:
    return [lesson.name for lesson in joined((load.lesson for load in loads), schedule.lessons)]


def _weeks(schedule: Schedule) -> list[PlanWeek]:
    by_week: dict[int, list[PlanTask]] = defaultdict(list)
    for task in schedule.tasks:
        by_week[(task.date - schedule.basis.first_day).days // 7].append(task)
    lessons = {lesson.key: lesson for lesson in schedule.lessons}
    return [_week(number + 1, tasks, lessons, schedule) for number, tasks in by_week.items()]


def _week(number: int, tasks: list[PlanTask], lessons: dict[str, Lesson], schedule: Schedule) -> PlanWeek:
    def covered(*activities: str) -> list[Lesson]:
        keys = (key for task in tasks if task.activity in activities for key in schedule.basis.covers[task.id])
        return joined((lessons[key] for key in keys if key in lessons), schedule.lessons)

    read, recalled = covered("read"), covered("practice", "review")
    goals = [_reading_goal(lesson) for lesson in read[:_MOST_LISTED]]
    if len(read) > _MOST_LISTED:
        goals.append(f"Finish the week's {counted(len(read) - _MOST_LISTED, 'other reading')}")
    if recalled:
        goals.append(f"Answer questions on {_listed([lesson.name for lesson in recalled], 3)} without your notes")
    if any(task.activity == "mock-exam" for task in tasks):
        goals.append("Sit the mock exam, and look up every mistake")
    used = covered("read", "practice", "review")
    resources = [", ".join(filter(None, (each.document, each.pages))) for each in used if each.document]
    dates = dict.fromkeys(day_name(task.date) for task in (tasks[0], tasks[-1]))
    return PlanWeek(
        title=f"Week {number}: {' to '.join(dates)}",
        goals=goals or [tasks[0].task],
        resources=list(dict.fromkeys(resources))[:20],
        tasks=tasks,
    )


def _reading_goal(lesson: Lesson) -> str:
    subjects = [f"“{subject}”" for subject in lesson.subjects]
    return f"Be able to explain the main ideas of {_listed(subjects, 6) if subjects else lesson.place}"


def _dropped(schedule: Schedule) -> list[str]:
    unread, unpractised = (
        joined((load.lesson for load in loads), schedule.lessons) for loads in (schedule.unread, schedule.unpractised)
    )
    lines = [f"Reading {each.place}" for each in unread] + [f"Questions on {each.place}" for each in unpractised]
    more = len(lines) - _MOST_DROPPED
    return lines[:_MOST_DROPPED] + ([f"{counted(more, 'more item')} of the same kinds"] if more > 0 else [])
