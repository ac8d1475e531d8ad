"""The router: does it pick the right agents, in order?"""

from pydantic import BaseModel, Field

from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.session import Session


class Routed(BaseModel):
    text: str = Field(pattern=r"\S")
    steps: list[str]


class Routing:
    def __init__(self, folder: Folder) -> None:
        self._rows = folder.rows("routing/requests.jsonl", Routed)
        self.requests = len(self._rows)

    async def measure(self, session: Session) -> list[Figure]:
        async def is_right(row: Routed) -> bool:
            # A learner each, so that what one request says is not remembered in the next.
            end = await session.ask(row.text, learner=await session.shelve(), dry_run=True)
            return end.status != "failed" and [step.agent for step in end.steps] == row.steps

        return Figure.share("Routed exactly", await session.each(self._rows, is_right), at_least=0.9)
