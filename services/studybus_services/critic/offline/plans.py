"""A plan that code made is checked by code."""

from studybus.contracts.artifacts import Plan
from studybus.contracts.checking import Draft, Review
from studybus_services.critic.schedule import plan_faults
from studybus_services.critic.verdicts import verdict_of


def review_computed_plan(draft: Draft, plan: Plan) -> Review:
    faults = plan_faults(draft, plan)
    verdict = verdict_of(faults, None, sourced=True, method="code")
    return Review(artifact=plan.model_copy(update={"verdict": verdict}), faults=faults)
