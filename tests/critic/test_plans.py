import datetime as dt

import pytest

from studybus.contracts.artifacts import Plan, PlanTask, PlanWeek
from studybus.contracts.checking import Draft
from studybus.testing import ScriptedModel
from studybus.text.quotes import UNSUPPORTED_MARK
from tests.critic.reviewing import finding, passage, review

OVERVIEW, TIP = "You have up to 60 minutes a day.", "Test yourself before you reread."
MINUTES = finding(1, "supported", "up to 60 minutes (1 hours) a day")


def draft(engine="offline", overview=OVERVIEW, goals=(), **changes):
    read = {"id": "t", "date": dt.date(2027, 3, 1), "task": "Read", "minutes": 30, "document": "cells.md"}
    tasks = [PlanTask(**read, sections=["Cells > Mitosis"]), PlanTask(**read | changes)]
    plan = Plan(
        title="Plan",
        engine=engine,
        text=f"{overview}\n\n- {TIP}",
        overview=overview,
        tips=[TIP],
        weeks=[PlanWeek(title="Cells", goals=list(goals), resources=[], tasks=tasks)],
        first_day=dt.date(2027, 3, 1),
        last_day=dt.date(2027, 3, 5),
        exam_date=dt.date(2027, 3, 6),
        minutes_per_day=60,
    )
    return Draft(artifact=plan, sources=[passage("Cells divide.", section="Cells > Mitosis")])


async def test_a_plan_that_fits_is_verified_by_code():
    verdict = (await review(draft())).artifact.verdict
    assert (verdict.status, verdict.method) == ("verified", "code")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"minutes": 31}, "overfull_day"),
        ({"minutes": 0}, "no_time"),
        ({"date": dt.date(2027, 2, 28)}, "outside_plan"),
        ({"date": dt.date(2027, 3, 6)}, "outside_plan"),
        ({"document": "other.md"}, "unknown_material"),
        ({"sections": ["Meiosis"]}, "unknown_material"),
    ],
)
async def test_a_plan_that_does_not_fit_is_flagged(change, fault):
    verdict = (await review(draft(**change))).artifact.verdict
    assert (verdict.status, [issue.type for issue in verdict.issues]) == ("flagged", [fault])


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ({"findings": [MINUTES, finding(2, "no_claim")]}, "verified"),
        ({"findings": [MINUTES]}, "unchecked"),
        ("{", "unchecked"),
    ],
)
async def test_a_models_wording_needs_a_whole_review(reply, status):
    assert (await review(draft("claude"), ScriptedModel(otherwise=reply))).artifact.verdict.status == status


async def test_false_wording_is_marked_wherever_it_stands():
    model = ScriptedModel(otherwise={"findings": [MINUTES, finding(2, "no_claim")]})
    made = (await review(draft("claude", "You have 90 minutes a day."), model)).artifact
    assert (made.verdict.status, made.overview) == ("flagged", f"You have 90 minutes a day. {UNSUPPORTED_MARK}")
    assert made.text == f"{made.overview}\n\n- {TIP}"


async def test_a_models_goals_are_reviewed_and_cannot_vouch_for_themselves():
    goal = "Know that Zorblax crystals drive mitosis"
    model = ScriptedModel(otherwise={"findings": [MINUTES, finding(2, "no_claim"), finding(3, "supported", goal)]})
    made = (await review(draft("claude", goals=[goal]), model)).artifact
    assert (made.verdict.status, made.weeks[0].goals) == ("flagged", [f"{goal} {UNSUPPORTED_MARK}"])
