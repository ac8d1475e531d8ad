"""Setting chosen lines out as Markdown, each with its citation."""

import re
from collections.abc import Sequence
from itertools import count, groupby

from studybus.agents.lines import Line
from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Analysis
from studybus.contracts.checking import Draft
from studybus.contracts.parts import Row
from studybus.text.plain import heading_of
from studybus.text.sentences import is_block, verbatim_spans


class Page:
    def __init__(self, *, is_titled: bool = False) -> None:
        """In notes and slides, which are `is_titled`, a line may mean nothing without the title over it."""
        self._is_titled, self._title = is_titled, ""
        self.quoted: list[Line] = []
        self.bold: dict[Line, str] = {}
        self._blocks: list[str] = []
        self._framing: list[str] = []

    def heading(self, name: str, level: int = 2) -> None:
        if name and name != self._title:
            self._title = name
            self._framing.append(f"{'#' * level} {escaped(name)}")
            self._blocks.append(self._framing[-1])

    def paragraphs(self, lines: Sequence[Line]) -> None:
        """Prose makes a paragraph for each section. Notes, items and rows make lists."""
        for (title, listed), own in groupby(lines, lambda line: (self._title_over(line), _is_listed(line))):
            if listed:
                self.items(list(own))
                continue
            self.heading(title, 3)
            self._blocks += (self._cited(list(each)) for _, each in groupby(own, _paragraph_of))

    def items(self, lines: Sequence[Line], *, numbered: bool = False) -> None:
        for (title, columns), own in groupby(lines, lambda line: (self._title_over(line), _columns(line))):
            runs: list[list[Line]] = []
            for line in own:
                if not (runs and line.before is runs[-1][-1] and line.leans and not line.is_terse):
                    runs.append([])
                runs[-1].append(line)
            self.heading(title, 3)
            if columns:
                self._table(columns, runs)
            else:
                self.bullets(runs, numbered=numbered)

    def bullets(self, runs: Sequence[Sequence[Line]], *, numbered: bool = False) -> None:
        numbers, shown = count(1), {line for run in runs for line in run}
        has_steps = any(line.number and line.is_terse for line in shown)

        def mark_of(line: Line) -> str:
            depth = len(shown.intersection(line.outer))
            number = line.number if has_steps else next(numbers) if numbered and not depth else ""
            return "    " * depth + (f"{number}. " if number else "- ")

        marks = (mark_of(run[0]) for run in runs)
        self._blocks.append("\n".join(mark + self._cited(run) for mark, run in zip(marks, runs, strict=True)))

    def _table(self, columns: Sequence[str], rows: Sequence[Sequence[Line]]) -> None:
        self._framing.append(f"| {' | '.join(map(escaped, columns))} |")
        body = (f"| {self._cited(row)} |" for row in rows)
        self._blocks.append("\n".join((self._framing[-1], "|" + "---|" * len(columns), *body)))

    def draft(self, title: str, notices: Sequence[str]) -> Draft:
        citations = [line.passage.cite(line.part.quote) for line in self.quoted]
        analysis = Analysis(title=title, text="\n\n".join(self._blocks), citations=citations, notices=list(notices))
        sources = {line.passage.id: line.passage for line in self.quoted}
        return Draft(artifact=analysis, sources=list(sources.values()), framing=self._framing)

    def _title_over(self, line: Line) -> str:
        is_own = line.heading != heading_of(line.passage.section)
        return line.heading if self._is_titled or (is_own and _is_listed(line)) else ""

    def _cited(self, run: Sequence[Line]) -> str:
        """A gap is marked, or a sentence would seem to go on from one that it does not follow."""
        pieces: list[str] = []
        for line in run:
            gap = "… " if pieces and line.before is not self.quoted[-1] else ""
            self.quoted.append(line)
            pieces.append(f"{gap}{self._shown(line)} [{len(self.quoted)}]")
        return " ".join(pieces)

    def _shown(self, line: Line) -> str:
        if isinstance(line.part, Row):
            return " | ".join(map(escaped, line.part.cells))
        if line.role == "formula" and is_block(line.text):
            return f"${' '.join(line.text.strip()[2:-2].split())}$"
        text = escaped(line.text)
        if (term := self.bold.get(line)) and not verbatim_spans(text):
            return re.sub(rf"(?<!\w){re.escape(term)}(?!\w)", r"**\g<0>**", text, count=1)
        return text


def _paragraph_of(line: Line) -> tuple[str, str | int]:
    """Its section or, in text with none, a few passages."""
    return line.passage.document_id, line.passage.section or line.passage.position // 4


def _is_listed(line: Line) -> bool:
    return (line.is_terse and not is_block(line.text)) or line.is_item


def _columns(line: Line) -> list[str]:
    return line.part.header or [""] * len(line.part.cells) if isinstance(line.part, Row) else []
