"""Looking at plans and changing them in plain words, offline. Today is Monday 26 October 2026."""

import datetime as dt
from collections import Counter

import pytest

from studybus.contracts.courses import Move, follow_call
from studybus.contracts.documents import REMOVE, Which
from studybus.contracts.history import CHANGE_FACTS, FactChanges
from studybus.contracts.planning import CURRENT_PLANS, REFIT, START, PlansQuery, Refit, WhichTask
from studybus.errors import Declined, Invalid
from studybus_services.planner import offline
from studybus_services.reviewer.exams import Fitting, ask_for_exams
from tests.planner.desk import EXAM, notes, opened
from tests.support.material import add_text

MONDAY = dt.date(2026, 10, 26)
BEGIN = "My geology final is in 12 days, and I've got an hour and a half each day. Plan it"
SYLLABUS = "# Course guide\n\nField report due: 30 October 2026\nFinal exam: 5 November 2026\n\nMarble is not examined."


@pytest.fixture
async def desk():
    async with opened() as desk:
        yield desk


@pytest.fixture
async def two_courses():
    async with opened(rocks=False) as desk:
        await add_text(desk.harness, "rocks.md", notes("Basalt", "Granite"), course="Geology")
        await add_text(desk.harness, "ores.md", notes("Copper", "Iron"), course="Chemistry")
        yield desk


def read(tasks):
    return [name.split(" > ")[-1] for task in tasks if task.activity == "read" for name in task.sections]


def by_weekday(tasks):
    days = Counter()
    for task in tasks:
        days[task.date] += task.minutes
    return {f"{date:%a}": max(days[each] for each in days if each.weekday() == date.weekday()) for date in days}


@pytest.mark.parametrize(
    ("asks", "texts"),
    [
        ("see-plan", ["what's on my schedule tomorrow", "am I on track?", "my plan", "can I see my timetable"]),
        ("see-plan", ["what do I have to do today", "how far along am I with my plan", "today's tasks"]),
        ("exam-date", ["how many days until my chem test?", "what day is the midterm", "remind me when my exam is"]),
        ("exam-scope", ["what will be on the final?", "which chapters are covered in the midterm"]),
        ("redo", ["I was ill and lost three days", "fell behind, reschedule please", "didn't study yesterday"]),
        ("make", ["I need a revision timetable", "a study plan", "can you plan my exam prep", "give me a new plan"]),
        ("drop", ["delete my physics plan", "stop following this plan"]),
        ("change", ["make my plan weekdays only", "Sundays off", "the test is on the 9th now", "can I skip tides?"]),
    ],
)
def test_a_question_is_told_from_a_change(asks, texts):
    wanted = [{asks, "what-next"} if asks == "change" else {asks} for _ in texts]
    assert [text for text, fits in zip(texts, wanted, strict=True) if offline.read(text, MONDAY).asks not in fits] == []


@pytest.mark.parametrize(
    ("text", "days"),
    [("a 5 day plan", 5), ("plan the next three weeks", 21), ("plan to finish by 3 November", 8), ("plan my week", 7)],
)
def test_a_plan_may_have_a_length_and_no_exam(text, days):
    wishes = offline.read(text, MONDAY)
    assert (wishes.days, wishes.exams) == (days, [])


async def test_a_question_is_answered_and_changes_nothing(desk):
    await desk.say(BEGIN)
    first, *_ = await desk.tasks()
    await desk.tick(first)
    before = await desk.current(), await desk.memory()
    assert f"✓ {first.task}" in await desk.say("what am I meant to study today?")
    assert "Tuesday 27 October" in await desk.say("what's planned for tomorrow")
    assert "Saturday 7 November 2026, in 12 days" in await desk.say("how long until my final?")
    assert "no date for your latin exam" in await desk.say("when is my latin exam")
    for text in ("is my exam on Friday?", "plan my week", "give me my plan for today", "8 days to go, help"):
        await desk.say(text)
    for text in ("what if I had 3 hours a day?", "did my final move to Friday?", "why did you cancel my final?"):
        await desk.say(text)
    assert "could not keep “I don't mind Saturdays”" in await desk.say("I don't mind Saturdays")
    assert (await desk.current(), await desk.memory()) == before


async def test_changes_in_words_refit_the_one_plan_and_keep_its_ticks(desk):
    await desk.say(BEGIN)
    (made,) = await desk.current()
    await desk.tick(made.plan.tasks[0])
    assert "50 minutes a day in all, and no longer 90" in await desk.say("from now on I can only manage 50 mins a day")
    assert "now on Tuesday 10 November" in await desk.say("they pushed the exam back three days")
    await desk.say("the geo final was brought forward by a day")
    (current,) = await desk.current()
    assert (current.plan.id, current.plan.tasks[0].completed, await desk.terms()) == (made.plan.id, True, [(14, 50)])
    await desk.say("make me a new plan")
    assert ((await desk.tasks())[0].completed, await desk.terms()) == (True, [(14, 50)])


async def test_a_refits_terms_hold_for_a_redo_for_memory_and_for_cards(desk):
    await desk.say(BEGIN)
    moved = EXAM + dt.timedelta(days=9)
    await desk.call(REFIT, Refit(exam_date=moved, hours_per_day=2))
    desk.wait(1)
    assert "had not been ticked" in await desk.say("I got behind, please redo it")
    assert await desk.terms() == [(20, 120)]
    assert await desk.memory() == ["Final in geology: Monday 16 November 2026", "Studies 120 minutes a day"]
    news = await ask_for_exams(desk.harness, "me", MONDAY)
    assert [exam.date for exam in Fitting(day=MONDAY, exams=[*news["plan"], *news["fact"]]).ahead] == [moved]


async def test_two_exams_in_one_sentence_share_each_day(two_courses):
    desk = two_courses
    told = await desk.say("chem test in 6 days and geology in 13. 90 min on weekdays, 3h on Sundays, never Saturdays")
    assert "I also made “Study plan: Geology”" in told
    plans = await desk.current()
    assert [(each.course, (each.exam_date - MONDAY).days) for each in plans] == [("Chemistry", 6), ("Geology", 13)]
    assert all(any(task.date == MONDAY for task in each.plan.tasks) for each in plans)
    days = by_weekday(await desk.tasks())
    assert "Sat" not in days
    assert max(minutes for day, minutes in days.items() if day != "Sun") <= 90
    assert (plans[0].total_minutes, plans[0].minutes_by_day) == (90, {"Sunday": 180})

    await desk.say("give me 30 minutes a day for geology")
    assert [each.own_minutes for each in await desk.current()] == [None, 30]
    asked = "my exam is now on 20 November"
    assert (await desk.say(asked)).startswith("needs_input: Which exam do you mean")
    await desk.say(f"{asked}\nthe chemistry one")
    assert [(each.course, each.exam_date.day) for each in await desk.current()] == [("Geology", 8), ("Chemistry", 20)]


async def test_each_exam_is_kept_moved_and_forgotten_by_itself(two_courses):
    desk = two_courses
    await desk.say("My exam in geology is on 3 December")
    await desk.say("My exam in chemistry is on 9 December")
    await desk.say("the geology exam has been moved to December 5th")
    geology = "Exam in geology: Saturday 5 December 2026"
    assert await desk.memory() == ["Exam in chemistry: Wednesday 9 December 2026", geology]
    assert "forgotten your chemistry exam" in await desk.say("my chem exam was cancelled")
    assert await desk.memory() == [geology]
    await desk.say("make a plan", topic="chemistry")
    assert [(each.exam_date, each.plan.last_day.day) for each in await desk.current()] == [
        (None, 8),
        (dt.date(2026, 12, 5), 4),
    ]


async def test_a_quiz_on_friday_does_not_move_the_final(desk):
    await desk.say("my geology final is on 15 January")
    await desk.say("I have a geology quiz on Friday")
    assert len(await desk.memory()) == 2
    assert await desk.terms() == [(81, 60)]


async def test_a_plan_follows_memory_and_a_bare_step_plans_to_the_remembered_exam(desk):
    await desk.say(BEGIN)
    (exam,) = [each.exam for each in await desk.current()]
    await desk.say("drop my plan")
    assert await desk.current() == []
    assert (await desk.plan()).exam_date == EXAM
    await desk.call(CHANGE_FACTS, FactChanges(forget=[exam]))
    (current,) = await desk.current()
    assert (current.exam_date, current.changes[0]) == (
        None,
        "It has no exam now, and runs until Friday 6 November 2026.",
    )


async def test_an_unclear_date_or_too_little_time_is_asked_about_before_anything_changes(desk):
    asked = "exam on 3/12, 20 minutes a day"
    assert "Does “3/12” mean" in await desk.say(asked)
    assert "at least 30 minutes" in await desk.say(f"{asked}\nthe first")
    assert await desk.memory() == []
    await desk.say(f"{asked}\nthe first\nok")
    assert await desk.terms() == [(38, 30)]


async def test_days_off_hold_through_refits_until_they_are_taken_back(desk):
    plan = await desk.plan(exam_date=EXAM, days_off=["fri", "2026-10-28"])
    assert not {task.date.day for task in plan.tasks} & {28, 30, 6}
    assert [task.date.day for task in plan.tasks if task.activity == "mock-exam"] == [4]
    assert "Off: Monday 2 November to Tuesday 3 November" in await desk.say("I'm travelling 2-3 Nov")
    assert "Off: Monday 26 October to Tuesday 27 October" in await desk.say("I can't study for two days")
    desk.wait(1)
    assert not {task.date.day for task in await desk.tasks()} & {27, 28, 30, 2, 3, 6}
    await desk.say("Fridays are fine again")
    assert "Fri" in by_weekday(await desk.tasks())
    assert "no day of the week" in await desk.say("no studying on weekdays or weekends")


async def test_a_later_start_leaves_the_days_before_it_free(desk):
    await desk.say("exam on 20 November, make a plan starting on Thursday")
    assert (await desk.tasks())[0].date == dt.date(2026, 10, 29)


async def test_a_skipped_section_stays_out_and_what_cannot_be_kept_is_named(desk):
    await desk.say(BEGIN)
    told = await desk.say("Skip granite. Leave out volcanoes. And I only want sessions after 6pm")
    assert all(words in told for words in ("It skips “granite”", "nothing for “volcanoes”", "after 6pm”"))
    desk.wait(1)
    assert read(await desk.tasks()) == ["Basalt", "Marble", "Shale"]
    assert "nothing would be left" in await desk.say("skip rocks.md")
    with pytest.raises(Declined, match="no section"):
        await desk.call(REFIT, Refit(skip=["Lava"]))
    await desk.say("put granite back. I struggle with shale")
    assert read(await desk.tasks()) == ["Shale", "Basalt", "Granite", "Marble"]


async def test_ticks_outlive_an_exam_that_moves_earlier_and_back(desk):
    plan = await desk.plan(exam_date=EXAM)
    await desk.tick(plan.tasks[0], plan.tasks[-1])
    await desk.call(REFIT, Refit(exam_date=dt.date(2026, 10, 30)))
    assert max(task.date for task in await desk.tasks()) == dt.date(2026, 10, 29)
    await desk.call(REFIT, Refit(exam_date=EXAM))
    assert [task.id for task in await desk.tasks() if task.completed] == [plan.tasks[0].id, plan.tasks[-1].id]


async def test_a_deleted_documents_tasks_go_at_once(desk):
    await add_text(desk.harness, "ores.md", notes("Copper"))
    plan = await desk.plan()
    await desk.tick(*(next(task for task in plan.tasks if task.document == name) for name in ("ores.md", "rocks.md")))
    await desk.call(REMOVE, Which(name="ores.md"))
    (current,) = await desk.current()
    assert "ores.md" not in current.plan.model_dump_json()
    assert [task.document for task in current.plan.tasks if task.completed] == ["rocks.md"]


async def test_ticks_follow_a_document_to_its_new_name(desk):
    first, *_ = (await desk.plan()).tasks
    await desk.tick(first)
    await desk.call(REMOVE, Which(name="rocks.md"))
    await add_text(desk.harness, "stones.md", notes("Basalt", "Granite", "Marble", "Shale"))
    for _ in range(2):
        move = Move(course=None, new_course=None, document="rocks.md", new_document="stones.md")
        await desk.call(follow_call("planner"), move)
    tasks = await desk.tasks()
    assert (tasks[0].completed, tasks[0].task) == (True, "Read “Basalt” in stones.md")
    assert read(tasks) == ["Basalt", "Granite", "Marble", "Shale"]


async def test_today_is_that_of_the_zone_in_which_the_plan_is_read(desk):
    await desk.plan()
    (there,) = (await desk.call(CURRENT_PLANS, PlansQuery(timezone="Asia/Tokyo"))).plans
    assert (there.today, there.tasks_today[0].activity) == (dt.date(2026, 10, 27), "read")


async def test_a_syllabus_gives_the_date_and_the_scope(desk):
    await add_text(desk.harness, "guide.md", SYLLABUS, role="syllabus")
    (answer,) = (await desk.ask(message="what date is my geology exam?")).artifacts
    assert "Thursday 5 November 2026" in answer.text
    assert [each.quote for each in answer.citations] == ["Final exam: 5 November 2026"]
    assert "Marble is not examined" in await desk.say("what's on the final?")
    assert (await desk.current(), await desk.memory()) == ([], [])
    plan = await desk.plan()
    assert (plan.exam_date, read(plan.tasks)) == (dt.date(2026, 11, 5), ["Basalt", "Granite", "Shale"])
    assert "not examined: “Marble”" in plan.overview


async def test_back_matter_is_not_read_and_what_yields_no_questions_is_not_asked_about():
    sources = "\n".join(f"- Author {n}. A survey of quarries. Stone Press, 19{n}." for n in range(10, 70))
    riddles = " ".join(f"What might sample number {n} have been made of?" for n in range(90))
    async with opened(rocks=False) as desk:
        await add_text(desk.harness, "rocks.md", f"{notes('Basalt')}\n\n## References\n\n{sources}", course="a")
        await add_text(desk.harness, "riddles.md", f"# Riddles\n\n{riddles}", course="b", role="material")
        tasks = (await desk.plan()).tasks
        assert read(tasks).count("References") == 0
        assert {task.document for task in tasks if task.activity == "practice"} == {"rocks.md"}
        assert {task.activity for task in (await desk.plan(topic="riddles.md")).tasks} == {"read", "review"}


async def test_question_tasks_and_the_mock_exam_start_a_quiz(desk):
    tasks = {task.activity: task for task in reversed((await desk.plan()).tasks)}
    (questions,) = (await desk.call(START, WhichTask(task=tasks["practice"].id))).steps
    assert (questions.agent, questions.document, questions.sections) == ("quiz", "rocks.md", ["Geology > Basalt"])
    (mock,) = (await desk.call(START, WhichTask(task=tasks["mock-exam"].id))).steps
    assert (mock.agent, mock.task) == ("quiz", {"minutes": tasks["mock-exam"].minutes})
    with pytest.raises(Invalid):
        await desk.call(START, WhichTask(task=tasks["read"].id))


async def test_a_date_jotted_in_notes_answers_for_that_subject_alone(desk):
    await add_text(desk.harness, "latin.md", "amo: I love\n\nMidterm: Nov 14, room 3")
    assert "notes in latin.md, the midterm is on Saturday 14 November" in await desk.say("when is my latin midterm")
    assert "no date" in await desk.say("when is my greek midterm")


async def test_a_plan_with_little_material_leaves_the_day_to_one_with_much():
    async with opened(rocks=False) as desk:
        await add_text(desk.harness, "rocks.md", notes("Basalt", "Marble", "Slate"), course="Geology")
        await add_text(desk.harness, "verbs.md", "A verb names an action. " * 20, course="Latin")
        await desk.say("latin test in 6 days and geology in 13. 60 min a day. Make a plan")
        for _ in range(2):
            latin, geology = await desk.current()
            assert (latin.plan.minutes_per_day, latin.changes, geology.changes) == (15, [], [])
            assert sum(task.minutes for task in geology.plan.tasks if task.date == MONDAY) > 30
