"""Setting quotations out as Markdown, each with its citation."""

import re
from collections.abc import Iterable, Mapping

from studybus.agents.lines import Line
from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Citation, Explanation, Lesson
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage
from studybus.contracts.parts import Row, Sentence
from studybus.exports.markdown import literal
from studybus.text.plain import plain_sentence
from studybus.text.sentences import is_block, verbatim_spans
from studybus.text.words import respell, terms
from studybus_services.tutor.offline.setting_out import as_listed
from studybus_services.tutor.offline.subjects import STEP


class Page:
    def __init__(self) -> None:
        self.used: set[Line] = set()
        self.notices: list[str] = []
        self.answered = True
        self.lesson: Lesson | None = None
        self._title = ""
        self._respelt: dict[str, str] = {}
        self._last: Line | None = None
        self._blocks: list[str] = []
        self._framing: list[str] = []
        self._citations: list[Citation] = []
        self._sources: dict[str, Passage] = {}

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def note(self, notices: Iterable[str], respelt: Mapping[str, str]) -> None:
        self._respelt |= respelt
        self.notices += [*notices, *(f"“{typed}” was read as “{meant}”." for typed, meant in respelt.items())]

    def say(self, line: str) -> None:
        """A line of our own, which claims nothing."""
        self._framing.append(line)
        self._blocks.append(line)

    def doubt(self, line: str, nearest: Iterable[Line] = ()) -> None:
        """Says that there is no answer to give, and shows what comes nearest."""
        self.answered = False
        self.say(line)
        self.quote(nearest)

    def quote(
        self,
        lines: Iterable[Line],
        heading: str = "",
        *,
        numbered: bool = False,
        stress: str = "",
        titled: bool = False,
    ) -> None:
        """A paragraph, or a numbered step, for each run of lines that follow one another, and is new.

        With `titled`, each stands under its section's name, which may be all that says what it is about.
        """
        runs: list[list[Line]] = []
        quoted, wanted = set(map(_place, self.used)), list[Line]()
        for line in (each for each in lines if _place(each) not in quoted):
            # What it leans on is given again if other lines have come between, at which its "it" would point.
            before = line.before if line.leans and line.before is not [self._last, *wanted][-1] else None
            wanted += [before, line] if before and _place(before) in quoted else [line]
        for line in dict.fromkeys(wanted):
            if (
                runs
                and _carries_on(runs[-1][-1], line)
                and (not numbered or line.is_terse or (line.leans and not STEP.match(line.part.quote)))
            ):
                runs[-1].append(line)
            else:
                runs.append([line])
            self.used.add(line)
            self._last = line
        if runs and heading:
            self.say(f"### {heading}")
        for number, run in enumerate((as_listed(each) if _is_item(each[0]) else each for each in runs), 1):
            self.used.update(run)
            self._title_over(run[0], heading, titled)
            shown = self._shown(run)
            if number == 1 and stress[:1].isalnum() and stress[-1].isalnum() and not verbatim_spans(shown):
                shown = re.sub(rf"(?<![\w\[]){re.escape(stress)}(?!\w|[.,]\d)", r"**\g<0>**", shown, count=1)
            is_step = numbered and len(runs) > 1 and "\n" not in shown
            self._blocks.append(f"{number}. {shown}" if is_step else shown)

    def point(self, label: str, citation: Citation, source: Passage) -> None:
        """Quoted words after a label of our own."""
        self.say(label)
        self._blocks.append(f"{escaped(plain_sentence(citation.quote))} {self._marker(citation, source)}")

    def draft(self, title: str) -> Draft:
        if (meant := respell(title, self._respelt)) != title:
            title = meant[0].upper() + meant[1:]
        state = {"citations": self._citations, "answered": self.answered, "lesson": self.lesson}
        artifact = Explanation(title=title, text=self.text, notices=list(dict.fromkeys(self.notices)))
        return Draft(
            artifact=artifact.model_copy(update=state), sources=[*self._sources.values()], framing=self._framing
        )

    def _title_over(self, line: Line, heading: str, titled: bool) -> None:
        """A bare note is about what its title names, and must not pass for a fact about something else."""
        part = line.part
        is_bare = isinstance(part, Sentence) and part.is_note and part.is_item and not (part.marked and line.defines)
        title = line.heading if titled or (is_bare and terms(line.heading)[:1] != terms(line.text)[:1]) else ""
        if title and title != self._title and literal(title) != heading:
            self.say(f"**{literal(title)}**")
        self._title = title

    def _shown(self, run: list[Line]) -> str:
        first = run[0].part
        if isinstance(first, Row) and first.header:
            header = f"| {' | '.join(map(escaped, first.header))} |"
            self._framing.append(header)
            rows = [(line.part.cells, self._cite(line)) for line in run if isinstance(line.part, Row)]
            body = (f"| {' | '.join(map(escaped, cells))} {marker} |" for cells, marker in rows)
            return "\n".join((header, "|" + " --- |" * len(first.cells), *body))
        if is_block(first.quote):
            fence = "" if run[0].role != "code" or first.quote.startswith(("```", "~~~")) else "```"
            return f"{fence}\n{first.quote}\n{fence}".strip() + f"\n\n{self._cite(run[0])}"
        if len(run) > 1 and _is_item(run[0]):
            return "\n".join(f"{_bullet(line)} {escaped(line.text)} {self._cite(line)}" for line in run)
        # After the sentence that they tie it to, "Next," and "However," mean something again.
        rest = (plain_sentence(line.part.quote) if line.role == "statement" else line.text for line in run[1:])
        return f"{' '.join(map(escaped, (run[0].text, *rest)))} {self._cite(*run)}"

    def _cite(self, *run: Line) -> str:
        passage = run[0].passage
        return self._marker(passage.cite(passage.text[run[0].part.start : run[-1].part.end]), passage)

    def _marker(self, citation: Citation, source: Passage) -> str:
        if citation not in self._citations:
            self._citations.append(citation)
        self._sources[source.id] = source
        return f"[{self._citations.index(citation) + 1}]"


def _place(line: Line) -> tuple[str, int]:
    """Each look-up reads its own lines, so they are told apart by this."""
    return line.passage.id, line.part.start


def _bullet(line: Line) -> str:
    return "    " * len(line.outer) + (f"{line.number}." if line.number else "-")


def _is_item(line: Line) -> bool:
    """Notes that ran on in one paragraph would read as one."""
    return line.is_item or line.is_terse


def _carries_on(last: Line, line: Line) -> bool:
    if is_block(last.part.quote) or is_block(line.part.quote) or last.passage.id != line.passage.id:
        return False
    alike = (last.role == "row", _is_item(last)) == (line.role == "row", _is_item(line))
    is_beside = last.part.paragraph == line.part.paragraph or (last.is_terse and last in line.outer)
    return alike and is_beside and (last.after is line or _is_item(last))
