"""A model sets a solution out, and code computes it."""

from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.calculation import CalculationError, Quantity
from studybus.calculation.steps import Step, worked_out
from studybus.models.engine import Prompt, Role

REPLY_TOKENS = 3000


class Solution(BaseModel):
    steps: list[Step]

    def named_steps(self) -> list[str]:
        """The steps that the rest of the reply refers to."""
        return []


Shape = TypeVar("Shape", bound=Solution)


async def solve(
    ctx: Context, prompt: Prompt, shape: type[Shape], role: Role
) -> tuple[Shape, dict[str, Quantity] | None]:
    """The reply and each step's value. Steps that cannot be computed are asked for once more, and then have none."""
    asked = prompt
    while True:
        solution = await ctx.model.structured(asked, shape, role=role, max_tokens=REPLY_TOKENS)
        try:
            values = worked_out(solution.steps)
            if unknown := [name for name in solution.named_steps() if name not in values]:
                raise CalculationError(f"No step is called “{unknown[0][:40]}”.")
        except CalculationError as error:
            if asked is not prompt or affordable_calls(ctx) < 1:
                return solution, None
            note = f"Your last reply could not be computed. {error.message} Set it out again."
            asked = replace(prompt, user=f"{prompt.user}\n\n{solution.model_dump_json()}\n\n{note}")
        else:
            return solution, values
