"""What is true of this installation and this learner, so that help is never made up."""

from dataclasses import dataclass

from studybus.agents.context import Context
from studybus.contracts.catalogue import AgentCard
from studybus.contracts.documents import LIST_DOCUMENTS, DocumentQuery
from studybus.errors import Unavailable

_WAIT_SECONDS = 1
_NAMED = 8


@dataclass(frozen=True)
class Situation:
    agents: list[AgentCard]
    documents: list[str] | None
    """Their names, the newest first. None while the library is down: a greeting does not wait for it."""

    @property
    def named_documents(self) -> str:
        names = self.documents or []
        shown = ", ".join(name[:120] for name in names[:_NAMED])
        return shown + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")


async def look_around(ctx: Context) -> Situation:
    agents = [card for name, card in sorted((await ctx.catalogue()).items()) if card.routable and name != "chat"]
    try:
        listed = await ctx.call(LIST_DOCUMENTS, DocumentQuery(course=ctx.request.course), wait_seconds=_WAIT_SECONDS)
    except Unavailable:
        return Situation(agents, None)
    return Situation(agents, [each.name for each in sorted(listed.documents, key=lambda d: d.added, reverse=True)])
