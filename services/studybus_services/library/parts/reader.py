"""Reads passages in their document's order, so that a table or a list that was cut keeps its header."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

from studybus.contracts.library import Passage
from studybus.contracts.parts import Part, Parts
from studybus.contracts.records import derived_id
from studybus_services.library.parts import exercises
from studybus_services.library.parts.importance import ranked
from studybus_services.library.parts.lines import ITEM
from studybus_services.library.parts.passage import Above, read_passage

CACHED_CHARACTERS = 1_500_000
"""Of passages' text. Their parts take about twenty times as many bytes."""


def may_continue(text: str) -> bool:
    """Whether a passage opens in what may be the middle of a table or a list."""
    return text.startswith("|") or bool(ITEM.match(text)) or "\t" in text.partition("\n")[0]


class Reader:
    def __init__(self, room: int = CACHED_CHARACTERS) -> None:
        self._room = room
        self._held = OrderedDict[str, tuple[list[Part], Above, int]]()
        self._lock = threading.Lock()
        self.size = 0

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
        with self._lock:
            self._held.clear()
            self.size = 0

    def _parts(self, passage: Passage, above: Above) -> tuple[list[Part], Above]:
        key = derived_id(passage.id, passage.section, passage.text, above)
        with self._lock:
            if key in self._held:
                self._held.move_to_end(key)
                return self._held[key][:2]
        parts, below = read_passage(passage, above)
        with self._lock:
            if key not in self._held:
                self._held[key] = (parts, below, len(passage.text))
                self.size += len(passage.text)
            while self.size > self._room:
                self.size -= self._held.popitem(last=False)[1][2]
        return parts, below
