"""Lines of text with their places."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float


@dataclass(slots=True)
class WordRow:
    """Places are in points, turned so that text runs from left to right, and `baseline` grows down the page."""

    words: list[Word]
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


@dataclass(slots=True)
class Line(WordRow):
    bold: bool
    sideways: bool = False
    is_monospaced: bool = False


class Box(NamedTuple):
    """In the same places as a line's, so `top` is the lesser."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def is_near(self, other: "Box", gap: float) -> bool:
        apart = (self.left - other.right, other.left - self.right, self.top - other.bottom, other.top - self.bottom)
        return max(apart) <= gap

    def around(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))
