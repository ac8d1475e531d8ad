"""Working is recomputed by code, and a problem is solved again by a model that has not seen the draft."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from studybus.agents import solving
from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.calculation import CalculationError, Quantity, evaluate, shown
from studybus.calculation.steps import rounds_to, written_amount
from studybus.contracts.library import Passage
from studybus.errors import ModelUnavailable
from studybus_services.critic.model.background import Background
from studybus_services.critic.model.batches import Strict

STEP_TOLERANCE = 0.005
"""A writer may carry more digits than it shows."""
RESULT_TOLERANCE = 0.02
"""Two right solutions may take a constant to different digits."""
_CELSIUS = re.compile(r"[°º]\s?C|degC")


class Calculation(Strict):
    expression: str = Field(
        description="The sentence's own arithmetic, each number followed by its unit: 0.5 * 80 g * (12 km/h)^2. "
        "No symbols, and no unit for counts or money. Empty if it only states a final answer"
    )
    asked_for: str = Field(
        description="Only for a final answer to a problem in the request or the conversation: which quantity it is, "
        "without its value. Else empty"
    )
    result: str = Field(description="The one number that the sentence gives, with its unit: 4.4e-1 J")


class Located(Strict):
    number: int
    step: str = Field(description="The name of the step that gives it. Empty if the problem does not settle it")


class BlindSolution(solving.Solution):
    answers: list[Located]

    def named_steps(self) -> list[str]:
        return [each.step for each in self.answers if each.step]


def miscalculation(calculation: Calculation) -> str | None:
    """Raises CalculationError where it cannot be read."""
    if not calculation.expression.strip():
        written_amount(calculation.result)
        return None
    value = evaluate(calculation.expression)
    if rounds_to(value, calculation.result, STEP_TOLERANCE) or _holds_for_differences(calculation):
        return None
    return f"{calculation.expression} comes to {_like(value, calculation.result)}, not {calculation.result}."


def _holds_for_differences(calculation: Calculation) -> bool:
    """People write 20 °C for a rise in temperature as well as for a reading."""
    expression, result = (_CELSIUS.sub("K", each) for each in (calculation.expression, calculation.result))
    return expression != calculation.expression and rounds_to(evaluate(expression), result, STEP_TOLERANCE)


async def solve_blind(
    ctx: Context, background: Background, sources: Sequence[Passage], results: Sequence[Calculation]
) -> list[str | None] | None:
    """What is wrong with each result, if anything. None where the problem could not be solved again."""
    wanted = list(dict.fromkeys(each.asked_for.strip() for each in results))
    listed = "\n".join(f"{number}. {' '.join(name.split())}" for number, name in enumerate(wanted, 1))
    bare = ctx.prompt("solve_blind", background=background.text, wanted=listed, sources=[])
    fitting = ctx.model.fit(sources, bare, solving.REPLY_TOKENS)
    prompt = ctx.prompt("solve_blind", background=background.text, wanted=listed, sources=fitting)
    if affordable_calls(ctx) < 1:
        return None
    try:
        solution, values = await solving.solve(
            ctx, replace(prompt, pictures=background.pictures), BlindSolution, "check"
        )
    except ModelUnavailable:
        return None
    steps = {wanted[each.number - 1]: each.step for each in solution.answers if 1 <= each.number <= len(wanted)}
    if values is None or not all(steps.get(name) for name in wanted):
        return None
    working = "; ".join(f"{step.name} = {step.expression}" for step in solution.steps)[:600]
    return [_disagreement(each, values[steps[each.asked_for.strip()]], working) for each in results]


def _disagreement(stated: Calculation, value: Quantity, working: str) -> str | None:
    # Which way counts as positive is a convention, so the sign is the reviewer's to judge.
    opposite = type(value)(-value.magnitude, value.units)
    readings = dict.fromkeys((stated.result, _CELSIUS.sub("K", stated.result)))
    with contextlib.suppress(CalculationError):  # Its unit could be read only as one of another kind.
        if any(rounds_to(each, written, RESULT_TOLERANCE) for each in (value, opposite) for written in readings):
            return None
    found = _like(value, stated.result)
    return f"Solved again from the problem, {stated.asked_for} is {found}, not {stated.result} ({working})."


def _like(value: Quantity, written: str) -> str:
    with contextlib.suppress(TypeError, CalculationError):  # Pint's errors of dimension are TypeErrors.
        return shown(value.to(written_amount(written, value).units), 4)
    return shown(value, 4)
