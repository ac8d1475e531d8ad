"""The teacher's and the member's commands, on a real bus."""

import datetime as dt

from studybus_services.library.service import Library
from studybus_services.planner.agent import Planner
from studybus_services.reviewer.agent import Reviewer
from tests.reviewer.classroom import Examiner
from tests.reviewer.test_assignments import rows_in
from tests.reviewer.test_commands import run


async def test_from_a_draft_to_the_gradebook(bus, tmp_path):
    async def teacher(*arguments, code=0):
        return await run(bus, "class", *arguments, code=code)

    async def member(*arguments, code=0):
        return await run(bus, *arguments, "--learner", "pupil", code=code)

    await bus.serve_with_core(Library(), Planner(), Reviewer(), Examiner())
    await member("class", "join", (await teacher("create", "Intro", "--json"))["code"])
    end = await bus.client.ask(steps=[{"agent": "examiner", "forms": ["written"], "minutes": 10}])
    quiz, day = end.artifacts[0].id, (dt.datetime.now(dt.UTC) + dt.timedelta(days=9)).date().isoformat()
    assert "Key: A) Ribosomes" in await teacher("draft", "Intro", quiz)
    await teacher("drop", quiz, "2", "3")
    await teacher("reorder", quiz, "2")
    assert "no question 7" in await teacher("drop", quiz, "7", code=1)
    assert "Key: C) Cilia" in await teacher("edit", quiz, "2", "--option", "c", "Cilia", "--key", "C")
    await teacher("assign", "Intro", quiz, "--due", "soon", code=2)
    await teacher("assign", "Intro", quiz, "--due", day, "--title", "Week 1")
    await teacher("exam", "Intro", day)
    assert (await teacher("hints", "Intro", "on", "--json"))["hints_only"]

    await bus.client.delete_thread(end.thread)
    assert "reviewer_papers" not in rows_in(bus.settings)
    today = await member("today", "--json")
    assert ([each["class"] for each in today["assignments"]], today["exams"][0]["date"]) == (["Intro"], day)
    assert "started the exam's 10-minute clock" in await member("answer", quiz, "2", "b")
    opened = await member("class", "open", quiz)
    assert ("C) Cilia" in opened, "Key" in opened) == (True, False)
    assert "Answer key" not in await member("export", "markdown", quiz)
    await member("answer", quiz, "1", "--written", "They give energy")
    assert "started" not in await member("answer", quiz, "2", "a")
    assert "Your teacher will mark this" in await member("hand-in", quiz)
    assert "Sent to your teacher" in await member("dispute", quiz, "2", "It was ribosomes")

    assert "1 dispute to rule on, 1 to mark" in await run(bus, "today")
    report = await teacher("report", "Intro")
    assert all(each in report for each in ("It was ribosomes", "They give energy", "wrong answer: “Ribosomes” (1)"))
    await teacher("mark", quiz, "1", "pupil", "2")
    await teacher("rule", quiz, "2", "upheld", "My slip")
    assert "Waiting for you" not in await run(bus, "today")
    assert "question 2 withdrawn" in await member("today")
    assert "     1 partly right\n" in await teacher("report", "Intro")
    assert "My slip" in await member("class", "open", quiz)
    await teacher("report", "Intro", "--csv", str(tmp_path / "marks.csv"))
    assert "pupil,pupil,2,3,done,,0,,They give energy,Ribosomes" in (tmp_path / "marks.csv").read_text("utf-8-sig")
    await teacher("withdraw", quiz, "--delete")
    assert await teacher("assignments", "--json") == []
