"""Checking a model's words about a plan."""

from collections import Counter
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Plan
from studybus.contracts.checking import Draft, Review
from studybus.contracts.library import Passage
from studybus.text.quotes import UNSUPPORTED_MARK
from studybus_services.critic.claims import Claim, Splitter
from studybus_services.critic.model.findings import Findings
from studybus_services.critic.model.rulings import rule_on
from studybus_services.critic.schedule import _day, plan_faults
from studybus_services.critic.verdicts import verdict_of


async def review_plan(ctx: Context, draft: Draft, plan: Plan) -> Review:
    faults = plan_faults(draft, plan)
    goals = [goal for week in plan.weeks for goal in week.goals]
    claims = Splitter(draft.framing).claims(plan.overview, *plan.tips, *goals)
    sources = [*_schedule(plan, draft.framing), *draft.sources]
    # Each sentence is shown beside the plan's figures and outline, which come first.
    rulings = await rule_on(ctx, draft, claims, sources, "plan", Findings, beside=(0, 1))
    wording = {name[0]: ruling.fault for name, ruling in rulings.by_claim.items() if ruling.fault}
    faults += wording.values()

    def mark(text: str) -> str:
        def suffix(claim: Claim) -> str | None:
            return UNSUPPORTED_MARK if claim.name[0] in wording else None

        return Splitter().rewrite(text, suffix)

    sourced = bool(draft.sources) or any(task.document for task in plan.tasks)
    verdict = verdict_of(
        faults, rulings.gap, sourced=sourced, method="model" if rulings.sheets or draft.passed else "code"
    )
    marked = {"text": mark(plan.text), "overview": mark(plan.overview), "tips": [mark(tip) for tip in plan.tips]}
    weeks = [week.model_copy(update={"goals": [mark(goal) for goal in week.goals]}) for week in plan.weeks]
    return Review(
        artifact=plan.model_copy(update={**marked, "weeks": weeks, "verdict": verdict}),
        faults=faults,
        unsupported_claims=[fault.quote for fault in wording.values() if fault.quote],
        passed=rulings.passed,
    )


def _schedule(plan: Plan, framing: Sequence[str]) -> list[Passage]:
    """What code wrote of the plan, as a source: its figures, its outline, and each week's tasks."""
    total, days = sum(task.minutes for task in plan.tasks), (plan.last_day - plan.first_day).days + 1
    activities = Counter(task.activity for task in plan.tasks)
    figures = [
        f"The plan runs for {days} days in {len(plan.weeks)} week{'s' * (len(plan.weeks) > 1)}, "
        f"from {_day(plan.first_day)} to {_day(plan.last_day)}.",
        f"It takes up to {plan.minutes_per_day} minutes ({plan.minutes_per_day / 60:.3g} hours) a day.",
        f"It has {len(plan.tasks)} tasks of {total} minutes (about {round(total / 60)} hours) in all: "
        + ", ".join(f"{count} {activity}" for activity, count in activities.items())
        + ".",
        f"The exam is on {_day(plan.exam_date)}, in {(plan.exam_date - plan.first_day).days} days."
        if plan.exam_date
        else "No exam date is set.",
        f"Left out for lack of time: {'; '.join(plan.dropped[:10]) or 'nothing'}.",
        *framing[:2],  # The overview and tips that code wrote, which the model was given as facts.
    ]
    outline = [f"Week {number} covers: {week.title}" for number, week in enumerate(plan.weeks, 1)]
    weeks = [
        [f"Week {number}, {_day(task.date)}: {task.task} ({task.minutes} minutes)" for task in week.tasks]
        for number, week in enumerate(plan.weeks, 1)
    ]
    return [
        Passage(id=f"plan-{place}", document="the plan", document_id="plan", text="\n\n".join(lines))
        for place, lines in enumerate((figures, outline, *weeks))
    ]
