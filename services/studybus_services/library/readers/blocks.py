"""Collects a file's blocks, each under the headings that stand before it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from studybus_services.library.readers.figures import Figures
from studybus_services.library.reading import Block, Reading

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_HEADING = 200
_LONGEST_LIST = 2000
_FIGURES = "0123456789+-−–()n"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ⁿ")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎ₙ")


class Blocks:
    def __init__(self) -> None:
        self.found: list[Block] = []
        self.page: int | None = None
        self.figures = Figures()
        self._open: list[tuple[int, str]] = []
        self._list: Block | None = None

    def add(self, text: str) -> None:
        if text.strip():
            self.found.append(Block(text=text, page=self.page, headings=self._headings))

    def item(self, text: str) -> None:
        """Items that follow one another are one block."""
        if self.found and self.found[-1] is self._list and len(self._list.text) < _LONGEST_LIST:
            text = f"{self.found.pop().text}\n{text}"
        self.add(text)
        self._list = self.found[-1]

    def heading(self, level: int, title: str, *, text: str | None = None) -> None:
        """Opens a section. `text` is the heading as the file writes it, where that differs from its title."""
        title = " ".join(title.split())
        if not title or len(title) > _LONGEST_HEADING:
            self.add(text or title)
            return
        self.enter(level, title)
        self.found.append(Block(text=text or title, page=self.page, headings=self._headings, is_heading=True))

    def enter(self, level: int, title: str) -> None:
        """Opens a section whose name is not part of the text."""
        self.leave(level)
        self._open.append((level, title))

    def leave(self, level: int) -> None:
        self._open = [entry for entry in self._open if entry[0] < level]

    def table(self, rows: Iterable[Iterable[str]]) -> None:
        self.add(table_text(rows))

    def figure(self, picture: "bytes | Image", caption: str = "") -> None:
        self.figures.add(picture, page=self.page, place=len(self.found), caption=caption)

    def reading(self, format: str, notices: Iterable[str] = (), **more: Any) -> Reading:
        figures, notices = self.figures.among(self.found), [*notices, *self.figures.notices]
        return Reading(format=format, blocks=self.found, figures=figures, notices=notices, **more)

    @property
    def _headings(self) -> list[str]:
        return [title for _, title in self._open]


def table_text(rows: Iterable[Iterable[str]]) -> str:
    """A line for each row, as Markdown writes them."""
    cleaned = ([" ".join(cell.split()) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in cleaned if any(cells))


def raised(text: str) -> str:
    """A superscript, so that 10⁸ does not become 108. Words, as in "4th", stay as they are."""
    return text if set(text) - {*_FIGURES, " "} else text.translate(_RAISED)


def lowered(text: str) -> str:
    return text if set(text) - {*_FIGURES, " "} else text.translate(_LOWERED)
