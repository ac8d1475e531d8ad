"""A tool loop's state. It travels in the envelope, so any replica can take the next hop."""

import html
import re
from collections.abc import Sequence
from typing import Any, Self

from studybus.agents.prompts import place_of
from studybus.contracts.library import Passage
from studybus.contracts.records import Record
from studybus.models.engine import Message, Prompt, ToolCall, ToolResult, ToolSpec
from studybus.tools.calling import Called

_SOURCE_TAG = re.compile(r"<(?=\s*/?\s*source\b)", re.IGNORECASE)
_OVER_LIMIT = "Not run: the limit of tool calls is reached. Answer with what you have."


class Transcript(Record):
    prompt: Prompt
    earlier: list[Message]
    offered: list[ToolSpec]
    """Fixed at the start: nothing that a tool returns can add to it."""
    max_tokens: int
    calls_left: int
    then: str
    saved: dict[str, Any] | None
    sources: list[Passage]
    notices: list[str]
    later: list[Message] = []
    pending: list[ToolCall] = []
    results: list[ToolResult] = []
    used: list[str] = []
    closed: list[tuple[str, dict[str, Any]]] = []
    """Calls that were denied or whose outcome is unknown. A model cannot make them again."""
    shelved: list[str] | None = None
    """The ids of the sources that come before `sources`. They are read from the library again for each turn."""
    delegations_left: int | None = None
    private: bool = False

    def asked(self, turn: Message, corrections: Sequence[Message] = ()) -> Self:
        allowed, over = turn.tool_calls[: self.calls_left], turn.tool_calls[self.calls_left :]
        refused = [ToolResult(call=call.id, text=_OVER_LIMIT, failed=True) for call in over]
        left = self.calls_left - len(allowed)
        later = [*self.later, *corrections, turn]
        return self.model_copy(update={"later": later, "pending": allowed, "results": refused, "calls_left": left})

    def results_by_tool(self) -> dict[str, list[str]]:
        names = {call.id: call.name for turn in self.later for call in turn.tool_calls}
        results: dict[str, list[str]] = {}
        for result in (result for turn in self.later for result in turn.tool_results if not result.failed):
            results.setdefault(names[result.call], []).append(result.text)
        return results

    def answered(self, arguments: dict[str, Any], called: Called) -> Self:
        """With the first pending call settled."""
        call, *pending = self.pending
        sources = list(self.sources)
        shown = [_numbered(source, self.shelved or [], sources) for source in called.sources]
        text = "\n\n".join(filter(None, [_SOURCE_TAG.sub("&lt;", called.text), *shown]))
        results = [*self.results, ToolResult(call=call.id, text=text, failed=called.state != "done")]
        update: dict[str, Any] = {"pending": pending, "results": results, "sources": sources}
        if called.state == "done":
            update["used"] = [*self.used, call.name]
        elif called.state != "failed":
            update["closed"] = [*self.closed, (call.name, arguments)]
        if not pending:
            order = [each.id for each in self.later[-1].tool_calls]
            told = Message(role="user", tool_results=sorted(results, key=lambda result: order.index(result.call)))
            update |= {"later": [*self.later, told], "results": []}
        return self.model_copy(update=update)


def _numbered(source: Passage, shelved: list[str], known: list[Passage]) -> str:
    """Adds it to `known` if it is new, so that its number follows those of the prompt's own sources."""
    ids = [*shelved, *(each.id if source.text in each.text else None for each in known)]
    if source.id in ids:
        return f"Source {ids.index(source.id) + 1}, which you have already."
    known.append(source)
    place = html.escape(", ".join(filter(None, (place_of(source), source.url))))
    return f'<source number="{len(ids) + 1}" from="{place}">\n{_SOURCE_TAG.sub("&lt;", source.text)}\n</source>'
