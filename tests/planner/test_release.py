"""Plans and dates as release 0.1.0 stored them."""

import datetime as dt

from studybus.contracts.history import CHANGE_FACTS, Fact, FactChanges
from studybus_services.planner import store
from tests.planner.desk import EXAM, opened

OLD_FIELDS = {"series", "course", "topic", "level", "goals", "first_day", "last_day", "exam_date", "minutes"}
OLD_FIELDS |= {"syllabus", "outline", "lesson_words", "weak", "strong", "covers", "earlier"}


async def as_released(desk, remembered):
    """A plan that holds its own date and minutes, beside facts that may have gone stale."""
    plan = await desk.plan(exam_date=EXAM, hours_per_day=2)
    await desk.tick(plan.tasks[0])

    def old(kept):
        return kept.model_copy(update={"basis": type(kept.basis)(**kept.basis.model_dump(include=OLD_FIELDS))})

    await desk.planner.db.write(store.change, "me", plan.id, desk.now, old)
    facts = [
        Fact(id="exam", kind="exam", text=f"Exam: {remembered:%A %d %B %Y}", value=remembered.isoformat()),
        Fact(id="minutes-per-day", kind="preference", text="Studies 90 minutes a day", value="90"),
    ]
    await desk.call(CHANGE_FACTS, FactChanges(remember=facts))
    return plan


async def test_an_old_plan_keeps_its_tasks_and_terms_and_then_follows_its_exam():
    for remembered in (EXAM, EXAM - dt.timedelta(days=4)):
        async with opened() as desk:
            plan = await as_released(desk, remembered)
            memory = await desk.memory()
            assert [task.id for task in await desk.tasks()] == [task.id for task in plan.tasks]
            assert (await desk.terms(), await desk.memory()) == ([(12, 120)], memory)
            await desk.say("my exam was delayed by two days")
            assert (await desk.terms(), (await desk.tasks())[0].completed) == ([(14, 120)], True)
            assert await desk.memory() == ["Exam: Monday 9 November 2026", "Studies 90 minutes a day"]
