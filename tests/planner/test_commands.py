import datetime as dt
import json

import icalendar
import pytest

from studybus import sample
from studybus.errors import Invalid, NotFound
from studybus.registry import find_service
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.planner.agent import Planner
from tests.support.material import add_file, add_text


async def test_a_plan_is_shown_ticked_moved_exported_and_dropped_over_the_bus(bus):
    await bus.serve_with_core(library := Library(), Critic(), Planner())
    await add_text(library.host, "tides.md", "# Tides\n\n" + "The moon pulls the sea towards it twice a day. " * 200)
    made = await bus.client.ask(steps=[{"agent": "planner", "days": 5}])
    (plan,) = made.artifacts
    first = plan.tasks[0]

    ticked = await bus.run("plan", "tick", "nothing", first.id)
    assert (ticked.returncode, ticked.stdout[:12]) == (1, f"[x] {first.id}")
    assert "nothing: None of your current plans" in ticked.stderr
    assert "1 of " in (await bus.run("plan")).stdout

    exam = plan.first_day + dt.timedelta(days=9)
    moved = json.loads(
        (await bus.run("plan", "refit", "--exam", f"{exam.day} {exam:%b}", "--off", "sun", "--json")).stdout
    )
    assert moved["plan"]["exam_date"] == str(exam)
    assert moved["days_off"] == ["Sunday"]
    await bus.client.delete_thread(made.thread)
    assert f"- [x] {first.task}" in (await bus.run("export", "markdown", plan.id)).stdout
    assert b"studybus plan" not in await bus.client.plans.calendar()
    assert icalendar.Calendar.from_ical(await bus.client.plans.calendar()).walk("VEVENT")[-1].start == exam
    with pytest.raises(Invalid, match="hours_per_day"):
        await bus.client.plans.refit(hours_per_day=20)

    assert (await bus.client.plans.drop()).plan == plan.id
    with pytest.raises(NotFound):
        await bus.client.plans.calendar()


async def test_a_question_task_and_the_mock_exam_are_started_at_the_terminal(bus):
    await bus.serve_with_core(
        library := Library(), Critic(), Planner(), *(find_service(n)() for n in ("quiz", "reviewer"))
    )
    await add_file(library.host, sample.CHAPTER)
    (plan,) = (await bus.client.ask(steps=[{"agent": "planner", "days": 5}])).artifacts
    tasks = {task.activity: task for task in plan.tasks}
    for activity, minutes in (("practice", None), ("mock-exam", tasks["mock-exam"].minutes)):
        quiz = json.loads((await bus.run("plan", "start", tasks[activity].id, "--json")).stdout)
        assert (quiz["kind"], quiz["minutes"], len(quiz["questions"]) >= 3) == ("quiz", minutes, True)
