"""Reads passages in their document's order, so that a table or a list that was cut keeps its header."""

from collections.abc import Sequence
from functools import lru_cache

from studybus.contracts.library import Passage
from studybus.contracts.parts import Part, Parts
from studybus_services.library.parts import exercises
from studybus_services.library.parts.importance import ranked
from studybus_services.library.parts.lines import ITEM
from studybus_services.library.parts.passage import Above, read_passage

CACHED_PASSAGES = 1500
"""The parts of each take about twenty times the bytes of its text."""


def may_continue(text: str) -> bool:
    """Whether a passage opens in what may be the middle of a table or a list."""
    return text.startswith("|") or bool(ITEM.match(text)) or "\t" in text.partition("\n")[0]


class Reader:
    def __init__(self) -> None:
        self._parts = lru_cache(CACHED_PASSAGES)(read_passage)

    def read(self, passages: Sequence[Passage], earlier: Sequence[Passage] = ()) -> Parts:
        """The parts of `passages`. The `earlier` ones are read only for what they pass on."""
        found: dict[str, list[Part]] = {}
        above, last = Above(), None
        for passage in sorted([*earlier, *passages], key=lambda each: (each.document_id, each.position)):
            if passage.id in found:
                continue
            place = (passage.document_id, passage.section, passage.position - 1)
            follows = last is not None and (last.document_id, last.section, last.position) == place
            parts, above = self._parts(passage, above if follows else Above())
            if last and follows:
                found[last.id], parts = exercises.rejoined(found[last.id], parts)
            found[passage.id], last = parts, passage
        wanted = {each.id: each for each in passages}
        return Parts(parts=ranked([part for name in wanted for part in found[name]], wanted))

    def forget(self) -> None:
        self._parts.cache_clear()
