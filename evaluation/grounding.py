"""The critic: shown one claim and its source, how often is it wrong either way?"""

from pydantic import BaseModel, Field

from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.session import Session
from studybus.contracts.artifacts import Explanation
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage


class Claim(BaseModel):
    claim: str = Field(pattern=r"\S")
    source: str = Field(pattern=r"\S")
    supported: bool
    set: str = "all"


class Grounding:
    def __init__(self, folder: Folder) -> None:
        self._claims = folder.rows("grounding/claims.jsonl", Claim)
        self.requests = len(self._claims)

    async def measure(self, session: Session) -> list[Figure]:
        verdicts = await session.each(self._claims, lambda claim: _verdict(session, claim))
        figures = []
        for name in sorted({claim.set for claim in self._claims}):
            judged = [pair for pair in zip(self._claims, verdicts, strict=True) if pair[0].set == name]
            approvals = [verdict == "verified" for claim, verdict in judged if not claim.supported]
            refusals = [verdict != "verified" for claim, verdict in judged if claim.supported]
            figures += Figure.share(f"{name}: false approvals", approvals)
            figures += Figure.share(f"{name}: false refusals", refusals)
        # A model that never answers would otherwise seem never to approve wrongly.
        return [*figures, *Figure.share("Claims left unchecked", [verdict == "unchecked" for verdict in verdicts])]


async def _verdict(session: Session, claim: Claim) -> str:
    source = Passage(id="source", document="source", document_id="source", text=claim.source)
    # An offline draft brings its citations, where a model's gets them from the critic.
    citations = [source.cite(source.text)] if session.engine == "offline" else []
    artifact = Explanation(title="Claim", text=claim.claim, engine=session.engine, citations=citations)
    return (await session.check(Draft(artifact=artifact, sources=[source]))).status
