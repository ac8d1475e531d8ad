"""Setting quotations out as Markdown, each with its citation."""

import re
from collections.abc import Iterable, Iterator, Sequence

from studybus.contracts.artifacts import Citation, Explanation
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage
from studybus.exports.markdown import literal
from studybus.text.quotes import without_markers
from studybus.text.sentences import is_block
from studybus_services.tutor.offline.lines import ITEM, Line


class Page:
    def __init__(self) -> None:
        self.used: set[Line] = set()
        self.notices: list[str] = []
        self._blocks: list[str] = []
        self._framing: list[str] = []
        self._citations: list[Citation] = []
        self._sources: dict[str, Passage] = {}

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def say(self, line: str) -> None:
        """A line of our own, which claims nothing."""
        self._framing.append(line)
        self._blocks.append(line)

    def quote(self, lines: Iterable[Line], heading: str | None = None, *, numbered: bool = False) -> None:
        """A paragraph, or a numbered step, for each run of lines that follow one another. None is quoted twice."""
        runs = list(_runs((line for line in dict.fromkeys(lines) if line not in self.used), numbered))
        if runs and heading:
            self.say(f"### {heading}")
        for number, run in enumerate(runs, 1):
            self.used.update(run)
            shown = self._shown(run)
            is_step = numbered and len(runs) > 1 and "\n" not in shown
            self._blocks.append(f"{number}. {shown.removeprefix('- ')}" if is_step else shown)

    def point(self, label: str, citation: Citation, source: Passage) -> None:
        """A few quoted words after a label of our own."""
        self._framing.append(label)
        self._blocks.append(f"{label} “{literal(citation.quote)}” {self._marker(citation, source)}")

    def draft(self, title: str, notices: Sequence[str]) -> Draft:
        notices = [*self.notices, *notices]
        artifact = Explanation(title=title, text=self.text, citations=self._citations, notices=notices)
        return Draft(artifact=artifact, sources=list(self._sources.values()), framing=self._framing)

    def _shown(self, run: list[Line]) -> str:
        marker = self._cite(run[0], run[-1])
        if run[0].is_row:
            return self._table(run, marker)
        if is_block(run[0].text):
            return f"{run[0].text}\n\n{marker}"
        pieces = (f"\n- {_words(line)}" if line.is_item else f" {_words(line)}" for line in run)
        return f"{''.join(pieces).strip()} {marker}"

    def _table(self, run: list[Line], marker: str) -> str:
        """Rows mean little without the first, so it always stands above them."""
        header = run[0]
        while header.before and header.before.is_row and not header.opens_paragraph:
            header = header.before
        rows = [_cells(line) for line in (run if header is run[0] else [header, *run])]
        if header is not run[0]:
            rows[0][-1] += f" {self._cite(header, header)}"
        rows[-1][-1] += f" {marker}"
        width = max(map(len, rows))
        rows[0] += [""] * (width - len(rows[0]))
        rows.insert(1, ["---"] * width)
        return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)

    def _cite(self, first: Line, last: Line) -> str:
        return self._marker(first.passage.cite(first.passage.text[first.start : last.end]), first.passage)

    def _marker(self, citation: Citation, source: Passage) -> str:
        if citation not in self._citations:
            self._citations.append(citation)
        self._sources[source.id] = source
        return f"[{self._citations.index(citation) + 1}]"


def _runs(lines: Iterable[Line], in_steps: bool) -> Iterator[list[Line]]:
    run: list[Line] = []
    for line in lines:
        opens_step = in_steps and not (line.leans_back or line.is_row or line.is_item)
        if run and (opens_step or not _carries_on(run[-1], line)):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _carries_on(last: Line, line: Line) -> bool:
    if last.after is not line or last.is_row != line.is_row or is_block(last.text) or is_block(line.text):
        return False
    return line.is_item or not line.opens_paragraph or last.introduced() == [line]


def _words(line: Line) -> str:
    opening = ITEM.match(line.text)
    return _safe(line.text[opening.end() :] if opening else line.text, line.passage)


def _cells(line: Line) -> list[str]:
    return [_safe(cell, line.passage) for cell in re.split(r"(?<!\\)\|", line.text.removeprefix("|").removesuffix("|"))]


def _safe(text: str, passage: Passage) -> str:
    """The document's own reference marks would pass for ours, and only a Markdown file's markup is markup."""
    text = " ".join(without_markers(text).split())
    is_markdown = passage.document.lower().endswith((".md", ".markdown"))
    return text.lstrip("#> ") if is_markdown else literal(text)
