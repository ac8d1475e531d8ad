"""The sentences of a passage, each knowing its neighbours and whether it can be quoted alone."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from studybus.contracts.library import Passage
from studybus.text import standalone
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words, text_terms

ITEM = re.compile(r"(?:[-*+•▪]|\d{1,3}[.)])\s+")
_LEANS_BACK = re.compile(
    r"\W*(?:(?:However|Thus|Therefore|But|And|So|Then|Also|Instead|In \w+),? )?"
    r"(?:it|its|they|their|this|these|that|those|he|his|she|her|such|both|here|the (?:former|latter))\b"
    r"(?! is (?:\w+ly )?(?:important|possible|known|thought|believed|estimated|useful|easy)\b)",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Line:
    passage: Passage
    start: int
    end: int
    before: "Line | None" = field(default=None, repr=False)
    after: "Line | None" = field(default=None, repr=False)

    @cached_property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(text_terms(self.text))

    @cached_property
    def heading_terms(self) -> frozenset[str]:
        return frozenset(text_terms((self.passage.section or "").rsplit(" > ", 1)[-1]))

    @cached_property
    def words(self) -> int:
        return count_words(self.text)

    @property
    def is_item(self) -> bool:
        return bool(ITEM.match(self.text))

    @property
    def is_row(self) -> bool:
        return self.text.startswith("|")

    @property
    def is_title(self) -> bool:
        """Whether it is a line in bold, as a textbook sets over a box."""
        is_bold = self.text.startswith("**") and self.text.endswith("**") and self.text.count("**") == 2
        return is_bold and not self.text.endswith(".**")

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("\"”')*").endswith(("?", "？", "؟"))

    @property
    def opens_paragraph(self) -> bool:
        return self.before is None or "\n\n" in self.passage.text[self.before.end : self.start]

    @property
    def is_caption(self) -> bool:
        """Whether it stands in a caption or a footnote."""
        return standalone.in_caption(self.passage.text, self.start)

    @property
    def is_signpost(self) -> bool:
        return standalone.is_signpost(self.text)

    @property
    def leans_back(self) -> bool:
        """Whether it opens with a word, such as "This", that needs the sentence before.

        This is narrower than `standalone.leans`: a summary can pass a doubtful sentence over, but an answer must
        spend its few words on quoting the one before.
        """
        return bool(_LEANS_BACK.match(self.text))

    @property
    def teaches(self) -> bool:
        """False for questions, captions, signposts and scraps."""
        if self.is_question or self.is_caption or self.is_row or self.is_signpost or self.is_title:
            return False
        letters = sum(character.isalpha() for character in self.text)
        return (2 if self.is_item else 5) <= self.words <= 70 and letters * 2 > len(self.text)

    def overlaps(self, other: "Line") -> bool:
        """Whether the shorter of the two says little that the other does not."""
        return len(self.terms & other.terms) > 0.7 * min(len(self.terms), len(other.terms))

    def with_context(self) -> list["Line"]:
        """With the sentence that it leans on, and the list or formula that it introduces."""
        run = [self.before, self] if self.before and self.leans_back and not self.before.is_row else [self]
        return run + self.introduced()

    def introduced(self) -> list["Line"]:
        if not self.after:
            return []
        if not self.text.rstrip("*_").endswith((":", "：")):
            unfinished = self.text[-1].isalnum() or self.text[-1] == ","
            is_formula = self.after.opens_paragraph and "=" in self.after.text and not self.after.is_item
            return [self.after] if unfinished and is_formula else []
        run = [self.after]
        while len(run) < 12 and (run[0].is_item or run[0].is_row) and (following := run[-1].after):
            if following.opens_paragraph and not following.is_item:
                break
            run.append(following)
        return run


def lines_of(passage: Passage) -> list[Line]:
    lines = [Line(passage, start, end) for start, end in sentence_spans(passage.text)]
    lines = [line for line in lines if any(character.isalnum() for character in line.text)]
    for before, after in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        before.after, after.before = after, before
    return lines
