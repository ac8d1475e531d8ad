"""The exam's date that a teacher sets for a whole class."""

import datetime as dt

import pytest

from studybus.contracts import classes, planning, reviewing
from studybus.contracts.history import LIST_FACTS
from studybus.errors import Declined
from studybus_services.critic.agent import Critic
from studybus_services.planner.agent import Planner
from tests.planner.desk import notes
from tests.reviewer.classroom import classroom
from tests.reviewer.stage import START
from tests.support.material import add_text

EXAM = START.date() + dt.timedelta(days=20)


async def test_plans_and_readiness_follow_the_teachers_date_and_a_member_cannot_move_it():
    async def plan(learner, **task):
        end = await room.harness.ask(
            steps=[{"agent": "planner", **task}], learner=learner, received=START, course="Intro"
        )
        return end.artifacts[0]

    async def dates(learner):
        [current] = (await room.call(learner, planning.CURRENT_PLANS)).plans
        return current.exam_date, (await room.call(learner, reviewing.READINESS, forecast=True)).exam_date

    async def teacher_sets(**change):
        await room.call("teacher", classes.CHANGE_CLASS, name="Intro", **change)

    async with classroom(Planner(lambda: START), Critic()) as room:
        await add_text(room.harness, "rocks.md", notes("Basalt", "Shale"), learner="teacher", course="Intro")
        await room.join("brief")
        await plan("first", exam_date=(EXAM - dt.timedelta(days=9)).isoformat())
        await plan("brief", days=5)
        await teacher_sets(exam_date=EXAM)
        assert (await plan("second")).exam_date == EXAM
        assert [await dates(each) for each in ("first", "second", "brief")] == [(EXAM, EXAM)] * 2 + [(None, EXAM)]
        assert (await room.call("second", LIST_FACTS)).facts == []

        said = await plan("second", message="my exam has moved to 30 March")
        assert "only they can change that" in said.text
        with pytest.raises(Declined, match="Your teacher"):
            await room.call("second", planning.REFIT, exam_date=EXAM + dt.timedelta(days=1))
        later = EXAM + dt.timedelta(days=3)
        await teacher_sets(exam_date=later)
        assert [await dates(each) for each in ("first", "second")] == [(later, later)] * 2

        await teacher_sets(no_exam_date=True)
        assert await dates("second") == (None, None)
