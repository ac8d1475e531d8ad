"""With a model: it says what was meant, and code works out the dates and minutes."""

import datetime as dt

from studybus.models.engine import AttemptFailed
from studybus.testing import ScriptedModel
from studybus_services.planner.model.reading import Meaning
from tests.planner.desk import opened

NOTHING = dict.fromkeys(("subject", "length", "start", "shown_days"), "") | {
    name: [] for name in ("exams", "times", "skip", "restore", "hard", "unkept")
}


def reader(*meanings):
    """Only the reading is answered, so plans keep their computed words."""
    lines = [NOTHING | each for each in meanings]

    def reply(request):
        return lines.pop(0) if request.schema is Meaning and lines else AttemptFailed("down", retry=False)

    return ScriptedModel(otherwise=reply)


def exam(news, when):
    return {"subject": "geología", "kind": "exam", "news": news, "when": when}


def time(rule, days="", time=""):
    return {"rule": rule, "days": days, "time": time, "subject": ""}


async def test_the_models_phrases_become_dates_days_off_and_an_order_of_reading():
    times = [time("each-day", time="45 minutes"), time("off", "Sundays"), time("off", "every full moon")]
    model = reader(
        {"asks": "make", "exams": [exam("date", "in 2 weeks")], "times": times, "hard": ["Geology > Marble"]},
        {"asks": "change", "exams": [exam("later-by", "3 days")], "unkept": ["con música"]},
    )
    async with opened(model) as desk:
        assert "“every full moon”" in await desk.say("examen en quince días; lo metamórfico me cuesta")
        tasks = await desk.tasks()
        assert (await desk.terms(), tasks[0].sections) == ([(14, 45)], ["Geology > Marble"])
        assert not any(task.date.weekday() == 6 for task in tasks)
        assert "“con música”" in await desk.say("lo han aplazado tres días")
        assert await desk.terms() == [(17, 45)]
    first, second = (each.prompt for each in model.requests if each.schema is Meaning)
    assert "Geology > Marble" in first.material
    assert "Exam in geología: Monday 9 November 2026" in second.user


async def test_a_date_that_the_model_worked_out_is_not_trusted_and_a_question_changes_nothing():
    model = reader(
        {"asks": "make", "exams": [exam("date", "2026-11-30")]},
        {"asks": "exam-date", "exams": [exam("date", "Friday")], "times": [time("each-day", time="2 hours")]},
    )
    async with opened(model) as desk:
        assert (await desk.say("the exam is just after the break")).startswith("needs_input: Which day")
        assert "no date" in await desk.say("is my exam on Friday?")
        assert (await desk.memory(), await desk.current()) == ([], [])


async def test_with_the_model_down_the_words_are_read_offline():
    async with opened(reader()) as desk:
        await desk.say("my exam is on 6 November, make a plan")
        assert [each.exam_date for each in await desk.current()] == [dt.date(2026, 11, 6)]
