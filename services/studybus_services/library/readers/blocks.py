"""Collects a file's blocks and figures, each under the headings that stand before it."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from studybus_services.library.readers.figures import Figures
from studybus_services.library.readers.inline import Run, joined
from studybus_services.library.readers.tables import Cell, table_text, title_and_rows
from studybus_services.library.reading import Block, Reading

if TYPE_CHECKING:
    from PIL.Image import Image

STRUCK_OUT = "Text that is struck out was left out."
_LONGEST_HEADING = 200
_LONGEST_LIST = 2000
_MOST_RANGES = 12


class Blocks:
    def __init__(self) -> None:
        self.found: list[Block] = []
        self.page: int | None = None
        self.figures = Figures()
        self.notices: list[str] = []
        self._open: list[tuple[int, str]] = []
        self._list: Block | None = None
        self._listing: tuple[Block, str] | None = None

    def add(self, text: str) -> None:
        if text.strip():
            self.found.append(Block(text=text, page=self.page, headings=self._headings))

    def item(self, text: str) -> None:
        """Items that follow one another are one block."""
        last = self.found[-1] if self.found else None
        if last and last is self._list and last.page == self.page and len(last.text) < _LONGEST_LIST:
            text = f"{self.found.pop().text}\n{text}"
        self.add(text)
        self._list = self.found[-1]

    def code_line(self, line: str) -> None:
        """Lines of code that follow one another are one listing."""
        if self._listing and self.found[-1] is self._listing[0] and len(self._listing[1]) < 4 * _LONGEST_LIST:
            self.found.pop()
            line = f"{self._listing[1]}\n{line}"
        if line.strip():
            self.add(fenced(line))
            self._listing = self.found[-1], line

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

    def table(self, grid: list[list[Cell]]) -> None:
        title, rows = title_and_rows(grid)
        self.add(title)
        self.add(table_text(rows))

    def figure(self, picture: "bytes | Image", caption: str = "") -> None:
        self.figures.add(picture, page=self.page, place=len(self.found), caption=caption)

    def text_of(self, runs: Iterable[Run]) -> str:
        runs = list(runs)
        if any(run.is_struck and run.text.strip() for run in runs):
            self.notice(STRUCK_OUT)
        return joined(runs)

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)

    def reading(self, format: str, notices: Iterable[str] = (), **more: Any) -> Reading:
        figures, notices = self.figures.among(self.found), [*notices, *self.notices, *self.figures.notices]
        return Reading(format=format, blocks=self.found, figures=figures, notices=notices, **more)

    @property
    def _headings(self) -> list[str]:
        return [title for _, title in self._open]


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    code = code.rstrip().lstrip("\n")
    return f"{fence}{language}\n{code}\n{fence}" if code else ""


def listed(unit: str, numbers: Iterable[int]) -> str:
    """As in "pages 2, 5-9"."""
    numbers = sorted(set(numbers))
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = sum(map(len, runs[_MOST_RANGES:]))
    return f"{unit}{'s' if len(numbers) > 1 else ''} {', '.join(ranges)}{f' and {more} more' if more else ''}"
