"""Code splits a draft into claims, so that no model chooses which of them exist, and writes the findings back."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from studybus.contracts.artifacts import Artifact, Report
from studybus.text.quotes import (
    ANALOGY_MARK,
    EXAMPLE_MARK,
    GENERAL_MARK,
    UNSUPPORTED_MARK,
    fold,
    replace_markers,
    without_markers,
)
from studybus.text.sentences import is_block, sentence_spans

_DECORATION = re.compile(r"^(?:[ \t]*(?:[-*+•][ \t]+|[*_]*\d{1,3}[.)][*_]*[ \t]+|#{1,6}[ \t]+|>))+", re.MULTILINE)
_MARKS = re.compile(
    " ?(?:" + "|".join(map(re.escape, (UNSUPPORTED_MARK, ANALOGY_MARK, EXAMPLE_MARK, GENERAL_MARK))) + ")"
)

Name = tuple[str, int]


@dataclass(frozen=True)
class Claim:
    name: Name
    """Its folded words, and how often they stood before: the same in a report's `text` as in its sections."""
    written: str
    """As it stands in the draft, without its markers."""
    cited: tuple[int, ...] = ()
    """The sources that the writer named, from 0."""

    @property
    def text(self) -> str:
        return undecorated(self.written)

    @property
    def is_heading(self) -> bool:
        return self.written.startswith("#")


def undecorated(text: str) -> str:
    return text if is_block(text) else _DECORATION.sub("", text).strip()


def parts_of(artifact: Artifact) -> list[str]:
    """What a report says again outside its `text`, in the order that `with_parts` takes."""
    if not isinstance(artifact, Report):
        return []
    sections = (part for section in artifact.sections for part in (section.title, section.text))
    return [artifact.summary, *sections, *artifact.insights]


def with_parts(artifact: Artifact, parts: Sequence[str]) -> Artifact:
    if not isinstance(artifact, Report):
        return artifact
    rest = iter(parts)
    summary = next(rest)
    sections = [section.model_copy(update={"title": next(rest), "text": next(rest)}) for section in artifact.sections]
    return artifact.model_copy(update={"summary": summary, "sections": sections, "insights": list(rest)})


class Splitter:
    """Reads texts that follow one another."""

    def __init__(self, framing: Sequence[str] = (), sources: int = 0) -> None:
        self._framing = {_wording(line) for lines in framing for line in lines.splitlines()}
        self._sources = sources
        self._seen = Counter[str]()

    def claims(self, *texts: str) -> list[Claim]:
        return [claim for text in texts for _, _, claim in self._walk(_MARKS.sub("", text)) if claim]

    def rewrite(self, text: str, suffix: Callable[[Claim], str | None]) -> str:
        """`text` with each claim's markers swapped for its `suffix`. None leaves the claim as it was."""
        text = _MARKS.sub("", text)
        found = [(start, end, claim, suffix(claim) if claim else "") for start, end, claim in self._walk(text)]
        pieces, done = [], 0
        for place, (start, end, claim, after) in enumerate(found):
            if after is None:
                continue
            following = found[place + 1] if place + 1 < len(found) else None
            runs_on = following and following[3] == after and "\n" not in text[end : following[0]]
            if runs_on and after in (ANALOGY_MARK, EXAMPLE_MARK):
                after = ""
            indent = text[text.rfind("\n", 0, start) + 1 : start]
            pieces += [text[done:start], _appended(claim.written, after, indent) if claim else ""]
            done = end
        return "".join([*pieces, text[done:]])

    def _walk(self, text: str) -> Iterator[tuple[int, int, Claim | None]]:
        """Each claim and where it stands. A marker that stands alone comes with None."""
        for start, end in sentence_spans(text):
            line_end = text.find("\n", end)
            line = text[text.rfind("\n", 0, start) + 1 : line_end if line_end >= 0 else None]
            if self._framing and _wording(line) in self._framing:
                continue
            written, cited = self._unmarked(text[start:end])
            wording = _wording(written)
            if not written.strip():
                yield start, end, None
            elif any(character.isalnum() for character in wording) and wording not in self._framing:
                self._seen[wording] += 1
                yield start, end, Claim((wording, self._seen[wording]), written, cited)

    def _unmarked(self, sentence: str) -> tuple[str, tuple[int, ...]]:
        cited: list[int] = []

        def note(numbers: list[int]) -> str | None:
            if len(numbers) > 1 and max(numbers) > self._sources:
                return None  # A list of numbers, and no marker.
            cited.extend(number - 1 for number in numbers if number <= self._sources)
            return ""

        return replace_markers(sentence, note).strip(), tuple(dict.fromkeys(cited))


def _wording(text: str) -> str:
    return fold(undecorated(without_markers(text)))


def _appended(sentence: str, suffix: str, indent: str) -> str:
    if not suffix:
        return sentence
    if is_block(sentence):
        # A mark at the margin would end the list that the block stands in.
        return f"{sentence}\n\n{indent if indent.isspace() else ''}{suffix}\n"
    if sentence.startswith("|") and sentence.endswith("|"):
        return f"{sentence[:-1].rstrip()} {suffix} |"
    return f"{sentence} {suffix}"
