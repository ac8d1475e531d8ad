"""Setting the material's lines out as Markdown, each quotation with its citation."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from typing import Literal

from studybus.agents.lines import Line
from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Analysis, Citation, Explanation
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage
from studybus.contracts.parts import Row
from studybus.text.plain import heading_of, plain_sentence
from studybus.text.sentences import is_block, verbatim_spans

Layout = Literal["paragraphs", "sections", "bullets", "numbers"]
"""Of prose: a paragraph for each of the material's own or for each section, or an item for each statement."""


class Page:
    def __init__(self, *, is_titled: bool = False) -> None:
        """In notes and slides, which are `is_titled`, a line may mean nothing without the title over it."""
        self.is_titled, self._title = is_titled, ""
        self.quoted: list[Line] = []
        self.bold: dict[Line, str] = {}
        self._blocks: list[str] = []
        self._framing: list[str] = []
        self._citations: dict[Citation, Passage] = {}

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def say(self, line: str) -> None:
        """A line of our own, which claims nothing."""
        self._framing.append(line)
        self._blocks.append(line)

    def heading(self, name: str, form: str = "## {}") -> None:
        if name and name != self._title:
            self._title = name
            self.say(form.format(escaped(name)))

    def write(self, lines: Iterable[Line], layout: Layout = "paragraphs") -> None:
        """Notes and items always make a list, and rows a table under their header."""
        lines = list(lines)
        are_titled = self.is_titled or 3 * sum(map(_needs_its_title, lines)) > len(lines)
        has_headings = any(line.heading for line in lines)

        def place(line: Line) -> tuple[str, list[str], bool, bool]:
            is_apart = line.role == "code" or (is_block(line.text) and layout == "paragraphs")
            header = line.part.header if isinstance(line.part, Row) else []
            # Under no heading of its own, it would seem to belong to the last one.
            title = line.heading or (line.passage.document if has_headings else "")
            has_title = are_titled or _needs_its_title(line)
            return title * has_title, header, is_apart, _is_listed(line) or layout in ("bullets", "numbers")

        for (title, header, is_apart, is_list), group in groupby(lines, place):
            own = list(group)
            self.heading(title, "**{}**")
            if header:
                self._framing.append(top := f"| {' | '.join(map(escaped, header))} |")
                rows = (f"| {self._cited([row])} |" for row in own)
                self._blocks.append("\n".join((top, "|" + " --- |" * len(header), *rows)))
            elif is_apart:
                self._blocks += (f"{_fenced(line)}\n\n{self._cite([line])}" for line in own)
            elif is_list and (own[1:] or layout != "paragraphs"):
                if any(line.outer or line.number for line in own):
                    own.sort(key=lambda line: (line.passage.document, line.passage.position, line.part.start))
                self.items(_runs(own, lambda last, line: _follows(last, line) and line.leans), layout)
            else:
                self._blocks += map(self._cited, _runs(own, _share_a_section if layout == "sections" else _follows))

    def items(self, entries: Sequence[Sequence[Line]], layout: Layout = "bullets") -> None:
        """Each keeps its indentation, and a jotted step its own number."""
        numbers, shown, rows = count(1), {line for entry in entries for line in entry}, []
        keeps_numbers = layout == "paragraphs" or any(line.number and line.is_terse for line in shown)
        for entry in entries:
            depth = len(shown.intersection(entry[0].outer))
            number = entry[0].number if keeps_numbers else next(numbers) if layout == "numbers" and not depth else ""
            rows.append("    " * depth + (f"{number}. " if number else "- ") + self._cited(entry))
        self._blocks.append("\n".join(rows))

    def draft(self, artifact: Analysis | Explanation) -> Draft:
        written = artifact.model_copy(update={"text": self.text, "citations": [*self._citations]})
        sources = {source.id: source for source in self._citations.values()}
        return Draft(artifact=written, sources=[*sources.values()], framing=self._framing)

    def _cited(self, lines: Sequence[Line]) -> str:
        """A gap is marked, or a sentence would seem to go on from one that it does not follow."""
        pieces: list[str] = []
        for run in _runs(lines, _follows):
            gap = "… " if pieces and run[0].before is not self.quoted[-1] else ""
            pieces.append(f"{gap}{' '.join(self._shown(line, run[0]) for line in run)} {self._cite(run)}")
        return " ".join(pieces)

    def _shown(self, line: Line, first: Line) -> str:
        if line.role == "formula" and is_block(line.text):
            return f"${' '.join(line.text.strip()[2:-2].split())}$"
        # After the sentence that they tie it to, "Next," and "However," mean something again.
        said = line.text if line is first or line.role != "statement" else plain_sentence(line.part.quote)
        text = " | ".join(map(escaped, line.part.cells if isinstance(line.part, Row) and line.part.header else [said]))
        if (
            (stress := self.bold.get(line))
            and stress[0].isalnum()
            and stress[-1].isalnum()
            and not verbatim_spans(text)
        ):
            return re.sub(rf"(?<!\w){re.escape(stress)}(?!\w|[.,]\d)", r"**\g<0>**", text, count=1)
        return text

    def _cite(self, run: Sequence[Line]) -> str:
        self.quoted += run
        passage = run[0].passage
        return self._marker(passage.cite(passage.text[run[0].part.start : run[-1].part.end]), passage)

    def _marker(self, citation: Citation, source: Passage) -> str:
        self._citations[citation] = source
        return f"[{[*self._citations].index(citation) + 1}]"


def _runs(lines: Sequence[Line], joins: Callable[[Line, Line], bool]) -> list[list[Line]]:
    runs: list[list[Line]] = []
    for line in lines:
        if not (runs and joins(runs[-1][-1], line)):
            runs.append([])
        runs[-1].append(line)
    return runs


def _follows(last: Line, line: Line) -> bool:
    return last.after is line and line.goes_on and not last.is_terse and not line.is_item


def _share_a_section(*lines: Line) -> bool:
    """Or, in text with none, a stretch of a few passages."""
    return len({(x.passage.document_id, x.passage.section or x.passage.position // 4) for x in lines}) == 1


def _needs_its_title(line: Line) -> bool:
    """It leaves its subject to a title, as notes and lists do."""
    is_under_another = (line.is_item or line.is_terse) and line.heading != heading_of(line.passage.section)
    return line.is_under_plain_title or is_under_another


def _is_listed(line: Line) -> bool:
    return (line.is_terse and not is_block(line.text)) or line.is_item


def _fenced(line: Line) -> str:
    is_bare = line.role == "code" and not line.part.quote.startswith(("```", "~~~"))
    return f"```\n{line.part.quote}\n```" if is_bare else line.part.quote
