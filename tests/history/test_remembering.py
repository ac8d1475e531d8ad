import datetime as dt

from studybus.contracts.agenda import Exam
from studybus.contracts.courses import Move, follow_call
from studybus.contracts.history import CHANGE_FACTS, Fact, FactChanges
from studybus_services.history.recall import FACTS

SOON = dt.datetime.now(dt.UTC).date() + dt.timedelta(days=9)


async def test_a_thread_keeps_its_course_until_a_request_names_another_or_it_is_renamed(bus):
    await bus.serve_with_core()
    for course in ("Botany", None, "Latin", None):
        await bus.client.ask(steps=[{"agent": "chat"}], thread="t", course=course, dry_run=True)
    assert [each.course for each in (await bus.client.thread("t")).exchanges] == ["Botany", "Botany", "Latin", "Latin"]

    await bus.client.call(CHANGE_FACTS, FactChanges(remember=[Exam.new(SOON, "latin").fact()]))
    await bus.client.call(follow_call("history"), Move(course="LATIN", new_course="Classics"))
    assert (await bus.client.thread("t")).course == "Classics"
    assert (await bus.client.memory())[0].text.startswith("Exam in Classics")


async def test_a_coming_exam_is_not_crowded_out_of_memory(bus):
    await bus.serve_with_core()
    exam, goals = Exam.new(SOON).fact(), [Fact(id=f"goal-{n}", kind="goal", text="To pass") for n in range(FACTS)]
    kept = (await bus.client.call(CHANGE_FACTS, FactChanges(remember=[exam, *goals]))).facts
    assert (len(kept), kept[0]) == (FACTS, exam)
