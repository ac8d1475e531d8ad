"""Whether a step can be run, judged by the agent's card."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from studybus.contracts.catalogue import AgentCard
from studybus.contracts.records import Record, describe
from studybus.contracts.requests import Step
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.errors import Invalid, LimitExceeded

Catalogue = Mapping[str, AgentCard]
CHAT = "chat"
"""Gets whatever fits no other agent."""
TUTOR = "tutor"
"""Gets a question in its full wording."""
PLANNER = "planner"
"""Reads the learner's words itself."""
QUIZ = "quiz"
REVIEWER = "reviewer"


class Adjustment(Record):
    """Where a step is not quite what was asked, the notice for its artifact."""

    step: Step
    notice: str


def check_steps(steps: Sequence[Step], catalogue: Catalogue, limit: int) -> None:
    """Raises where any step cannot run, so that none is started."""
    if len(steps) > limit:
        raise LimitExceeded(
            f"A request may have {limit} steps, and this one has {len(steps)}. Ask for the rest separately."
        )
    for number, step in enumerate(steps, 1):
        if fault := step_fault(step, catalogue):
            raise Invalid(f"Step {number} ({step.agent}): {fault}.")


def step_fault(step: Step, catalogue: Catalogue) -> str | None:
    card = catalogue.get(step.agent)
    if (card is None and step.agent in BUILT_IN_TASKS) or (card and card.routable):
        return _task_fault(step, card)
    known = sorted({*BUILT_IN_TASKS, *(name for name, each in catalogue.items() if each.routable)})
    cause = "that agent takes no requests" if card else "there is no such agent"
    return f"{cause}. Use one of: {', '.join(known)}"


def _task_fault(step: Step, card: AgentCard | None) -> str | None:
    # A built-in agent may not have published its card yet, and its model holds rules that a schema cannot.
    if shape := BUILT_IN_TASKS.get(step.agent):
        try:
            shape.model_validate(step.task)
        except ValidationError as error:
            return describe(error)
        return None
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    # An empty registry keeps a card's `$ref` from being fetched over the network.
    validator = Draft202012Validator(card.task_schema if card else {}, registry=Registry())
    fault = best_match(validator.iter_errors(step.task))
    if fault is None:
        return None
    field = ".".join(map(str, fault.absolute_path))
    return f"{field}: {fault.message[:200]}" if field else str(fault.message[:200])
