import datetime as dt

import icalendar
import pytest

from studybus.contracts.planning import DROP, REFIT, TICK, Drop, Refit, Tick
from studybus.errors import Declined, Invalid, NotFound
from studybus.exports.calendar import calendar
from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from studybus.text.quotes import UNSUPPORTED_MARK
from studybus.text.words import estimate_tokens
from tests.planner.desk import EXAM, notes, opened
from tests.support.material import add_text


@pytest.fixture
async def desk():
    async with opened() as desk:
        yield desk


async def test_a_plan_starts_on_the_learners_day_and_the_clock_change_loses_none(desk):
    plan = await desk.plan(exam_date=EXAM, hours_per_day=0.5)
    assert sorted({task.date for task in plan.tasks}) == [EXAM - dt.timedelta(days=n) for n in range(12, 0, -1)]
    assert (plan.verdict.status, plan.engine, plan.model_extra) == ("verified", "offline", {})
    assert plan.citations[0].quote == "Finding 0 about Basalt was recorded with care by the survey team."
    assert [each.plan for each in await desk.current()] == [plan]
    assert await desk.current("other") == []


@pytest.mark.parametrize("date", ["2026-10-26", "2026-10-01", "2062-11-07", "9999-12-31"])
async def test_an_exam_that_is_today_past_or_decades_off_gets_a_question(desk, date):
    finished = await desk.ask(exam_date=date)
    assert (finished.status, finished.error.code) == ("declined", "needs_input")


async def test_offline_a_topic_that_the_material_lacks_is_declined(desk):
    assert (await desk.ask(topic="French irregular verbs")).error.code == "not_in_material"


async def test_a_plan_is_made_while_the_reviewer_is_down():
    async with opened(reviewer=False) as desk:
        plan = await desk.plan()
    assert "quiz results" in plan.notices[0]
    assert (plan.last_day - plan.first_day).days == 13


async def test_a_repeat_neither_undoes_a_tick_nor_brings_back_a_dropped_plan(desk):
    plan = await desk.plan(id="r1")
    await desk.call(TICK, Tick(task=plan.tasks[0].id))
    await desk.plan(id="r1")
    assert [each.plan.tasks[0].completed for each in await desk.current()] == [True]
    await desk.call(DROP, Drop())
    await desk.plan(id="r1")
    assert await desk.current() == []


async def test_a_tick_counts_once_can_be_taken_back_and_is_the_learners_own(desk):
    task = (await desk.plan()).tasks[0].id
    first, again = [await desk.call(TICK, Tick(task=task)) for _ in range(2)]
    assert first == again
    assert first.plan.plan.text.count("- [x]") == 1
    assert not (await desk.call(TICK, Tick(task=task, completed=False))).task.completed
    with pytest.raises(NotFound):
        await desk.call(TICK, Tick(task=task), "other")


async def test_reading_a_plan_after_missed_days_refits_it_once(desk):
    plan = await desk.plan(exam_date=EXAM)
    await desk.call(TICK, Tick(task=plan.tasks[0].id))
    desk.wait(3)
    (current,) = await desk.current()
    assert [task.id for task in current.plan.tasks if task.date < current.today] == [plan.tasks[0].id]
    assert "had not been ticked" in current.changes[0]
    assert await desk.current() == [current]


async def test_a_plan_lasts_through_exam_day_and_no_longer(desk):
    await desk.plan(exam_date=EXAM)
    desk.wait(12)
    assert [(each.today, each.tasks_today) for each in await desk.current()] == [(EXAM, [])]
    desk.wait(1)
    assert await desk.current() == []


async def test_weak_results_bring_more_time_on_request(desk):
    def time_on_shale(plan):
        return sum(task.minutes for task in plan.tasks if task.sections == ["Geology > Shale"])

    plan = await desk.plan(exam_date=EXAM)
    desk.results.weak = ["Shale"]
    current = await desk.call(REFIT, Refit())
    assert time_on_shale(current.plan) > time_on_shale(plan)
    assert "weak" in current.changes[0]
    assert await desk.call(REFIT, Refit()) == current


async def test_a_replaced_document_keeps_what_was_read_of_the_sections_that_remain(desk):
    plan = await desk.plan(exam_date=EXAM)
    await desk.call(TICK, Tick(task=plan.tasks[0].id))
    await add_text(desk.harness, "rocks.md", notes("Slate", "Basalt", "Marble"))
    tasks = (await desk.call(REFIT, Refit())).plan.tasks
    unread = [name for task in tasks if task.activity == "read" and not task.completed for name in task.sections]
    assert unread == ["Geology > Slate", "Geology > Marble"]
    assert tasks[0].completed


async def test_the_exam_and_the_daily_time_can_be_changed(desk):
    await desk.plan(exam_date=EXAM)
    plan = (await desk.call(REFIT, Refit(exam_date=dt.date(2026, 11, 1), hours_per_day=50 / 60))).plan
    assert (plan.tasks[-1].date, plan.minutes_per_day) == (dt.date(2026, 10, 31), 50)
    with pytest.raises(Declined, match="has passed"):
        await desk.call(REFIT, Refit(exam_date=dt.date(2026, 10, 1)))


@pytest.mark.parametrize("topic", [None, "Geology"])
async def test_asking_again_replaces_the_plan_and_keeps_its_terms_and_progress(desk, topic):
    old = await desk.plan(exam_date=EXAM, hours_per_day=1.5, topic=topic)
    await desk.call(TICK, Tick(task=old.tasks[0].id))
    desk.wait(3)
    new = await desk.plan("I fell behind, please redo it")
    assert (new.exam_date, new.minutes_per_day, new.first_day) == (EXAM, 90, dt.date(2026, 10, 29))
    assert [t.id for t in new.tasks if t.activity == "read"] == [t.id for t in old.tasks if t.activity == "read"][1:]
    assert "replaces" in new.notices[0]
    assert [each.plan.id for each in await desk.current()] == [new.id]


async def test_plans_on_other_topics_stand_side_by_side_and_are_dropped_one_at_a_time(desk):
    first, second = await desk.plan(topic="Basalt"), await desk.plan(topic="Marble")
    assert second.notices[0].startswith("This material fills only 2 hours 50 minutes of the 14 hours")
    assert "up to 2 hours a day" in second.notices[1]
    with pytest.raises(Invalid, match=first.id):
        await desk.call(DROP, Drop())
    for _ in range(2):
        assert (await desk.call(DROP, Drop(plan=first.id[:6], attempt="a"))).plan == first.id
    assert [each.plan.id for each in await desk.current()] == [second.id]


async def test_calendar_events_keep_their_ids_when_a_refit_moves_them(desk):
    async def events():
        parsed = icalendar.Calendar.from_ical(calendar(await desk.current()))
        return {str(event["uid"]): event for event in parsed.walk("VEVENT")}

    plan = await desk.plan(exam_date=EXAM)
    before = await events()
    assert sorted(event.start for event in before.values()) == [*(task.date for task in plan.tasks), EXAM]
    desk.wait(2)
    uid, after = next(iter(before)), await events()
    assert (after[uid].start - before[uid].start).days == 2
    assert after[uid]["sequence"] > before[uid]["sequence"]


async def test_a_heading_stays_text_in_markdown_and_in_the_calendar(desk):
    await add_text(desk.harness, "a<b>;[x](y),.md", notes("Chalk"))
    plan = await desk.plan()
    assert r"a\<b>;\[x\](y),.md" in plan.text
    events = icalendar.Calendar.from_ical(calendar(await desk.current())).walk("VEVENT")
    assert any("a<b>;[x](y),.md" in event["summary"] for event in events)


class Coach(ScriptedModel):
    """Replies to the planner in order. The critic's model is down."""

    def __init__(self, *replies, **limits):
        super().__init__(otherwise=self.reply, **limits)
        self.lines = list(replies)

    def reply(self, request):
        return self.lines.pop(0) if request.role == "write" and self.lines else AttemptFailed("down", retry=False)


WORDING = {
    "overview": "You work through four rocks. Finish by 3 November.",
    "weeks": [{"week": 1, "goals": ["Tell basalt from granite", "Read for 300 minutes"]}, {"week": 9, "goals": ["x"]}],
    "tips": ["Draw each rock. [7]", "Study on Friday.", "See https://example.com"],
}


async def test_a_model_words_the_plan_but_sets_no_date_or_minute(desk):
    computed = await desk.plan(id="r1", exam_date=EXAM)
    async with opened(Coach(WORDING)) as worded:
        plan = await worded.plan(id="r1", exam_date=EXAM)
    assert (plan.engine, plan.tasks) == ("claude", computed.tasks)
    assert (plan.overview, plan.tips) == ("You work through four rocks.", ["Draw each rock."])
    assert [week.goals for week in plan.weeks] == [["Tell basalt from granite"], computed.weeks[1].goals]


async def test_a_model_that_is_down_leaves_the_computed_plan():
    async with opened(Coach()) as desk:
        plan = await desk.plan()
        assert (plan.engine, plan.verdict.status) == ("offline", "verified")
        assert (await desk.ask(topic="French irregular verbs")).error.code == "model_unavailable"


async def test_a_models_syllabus_has_no_sources_and_is_refitted_without_it():
    parts = [{"title": title, "size": "medium"} for title in ("Être", "Avoir", "Aller")]
    async with opened(Coach({"parts": parts}, WORDING, {"parts": []})) as desk:
        plan = await desk.plan(topic="French irregular verbs")
        assert (plan.citations, plan.weeks[0].resources) == ([], [])
        assert plan.verdict.status != "verified"
        desk.wait(2)
        (current,) = await desk.current()
        assert current.tasks_today[0].task == "Study “Être”"
        assert (await desk.ask(topic="qwxz")).error.code == "needs_input"


async def test_the_prompt_for_a_long_plan_fits_a_small_context():
    model = Coach(WORDING, context_tokens=2048)
    async with opened(model) as desk:
        await desk.plan(days=366)
    request = model.requests[0]
    prompt = request.prompt
    assert estimate_tokens(prompt.system + prompt.material + prompt.user) + request.max_tokens <= 2048
    assert "Week 1" in prompt.material


@pytest.mark.parametrize(("second", "status"), [("Draw each rock.", "verified"), ("Marble floats.", "flagged")])
async def test_a_false_tip_is_revised_once_and_marked_if_it_stays(second, status):
    tips = ["Marble floats.", second]

    def reply(request):
        if request.role == "write":
            return WORDING | {"weeks": [], "overview": "The plan runs evenly.", "tips": [tips.pop(0)]}
        evidence = [{"source": 1, "quote": "The plan runs for 14 days"}]
        tip = "contradicted" if "floats" in request.prompt.user else "no_claim"
        if "already checked" in request.prompt.user:
            return {"findings": [{"number": 1, "finding": tip, "evidence": [], "problem": ""}]}
        return {
            "findings": [
                {"number": 1, "finding": "supported", "evidence": evidence, "problem": ""},
                {"number": 2, "finding": tip, "evidence": [], "problem": ""},
            ]
        }

    async with opened(ScriptedModel(otherwise=reply)) as desk:
        plan = await desk.plan()
        assert [each.plan for each in await desk.current()] == [plan]
    assert (plan.verdict.status, tips) == (status, [])
    assert (f"Marble floats. {UNSUPPORTED_MARK}" in plan.text) == (status == "flagged")
