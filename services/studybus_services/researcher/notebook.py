"""What the researcher carries from one stage to the next."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from studybus.contracts.artifacts import Report
from studybus.contracts.library import Passage
from studybus.contracts.records import Record
from studybus.text.quotes import fold

MOST_SUBTASKS = 4
MOST_WORDS = 30_000
BRIEF_CLAIMS = 6
BRIEF_WORDS = (250, 400)


class Subtask(Record):
    title: str
    query: str
    passages: list[str] = []
    """Offline: the ids of the part of the material that it covers."""
    themes: list[str] = []
    """Offline, for a part with no heading: the terms that mark it out, the most telling first."""


class Finding(Record):
    source: Passage
    """Cut to the quote, which code has found in the whole."""
    subtask: int = 0
    offset: int = 0
    """Where the quote stood in its passage."""
    weak: bool = False
    """Offline: a fragment or an aside, to be used only for want of better."""
    text: str | None = None
    """Offline: the quote as it is shown."""
    labels: list[str] | None = None
    """Offline, for a note or a row, which is listed and not run into prose: the names of its columns, if any."""
    defines_topic: bool = False
    is_insight: bool = False


class Rework(Record):
    """What the second round starts from."""

    first: Report
    """As reviewed. It stands if the round fails."""
    draft: str
    notes: list[str]


class Notebook(Record):
    offline: bool = False
    subtasks: list[Subtask] = []
    findings: list[Finding] = []
    """Each subtask's are in order of merit."""
    notices: list[str] = []
    rework: Rework | None = None

    def noting(self, notices: Iterable[str], **changes: object) -> "Notebook":
        return self.model_copy(update={"notices": list(dict.fromkeys([*self.notices, *notices])), **changes})


def finding_in(passage: Passage, start: int, end: int, **signs: Any) -> Finding:
    return Finding(source=passage.model_copy(update={"text": passage.text[start:end]}), offset=start, **signs)


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Without those whose words an earlier finding holds, or that hold an earlier one's."""
    kept: dict[str, Finding] = {}
    for finding in findings:
        said = fold(finding.source.text)
        if not any(said in earlier or earlier in said for earlier in kept):
            kept[said] = finding
    return list(kept.values())


def by_subtask(findings: Sequence[Finding]) -> dict[int, list[Finding]]:
    numbers = sorted({finding.subtask for finding in findings})
    return {number: [finding for finding in findings if finding.subtask == number] for number in numbers}


def in_turns(findings: Sequence[Finding]) -> list[Finding]:
    """Every subtask's best, then every subtask's second best, and so on."""
    return [finding for turn in zip_longest(*by_subtask(findings).values()) for finding in turn if finding]
