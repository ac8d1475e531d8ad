"""The part of a model's text that a learner may see: no thinking and no control characters."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TAGS = ("<think>", "</think>", "<thinking>", "</thinking>")
_ANY_TAG = re.compile("</?think(?:ing)?>")
_CLOSING_TAG = re.compile("</think(?:ing)?>")
_LONGEST_TAG = max(map(len, _TAGS))


def printable(text: str) -> str:
    """Keeps newlines and tabs. Halves of a surrogate pair are joined, and a lone half is dropped."""
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return _CONTROL.sub("", text)


class VisibleText:
    """Takes a reply piece by piece, and gives the same text wherever the pieces were cut."""

    def __init__(self) -> None:
        self._held = ""
        self._half = ""
        self._thought: str | None = None
        self._shown: list[str] = []
        self._taken = 0
        self.thoughts: list[str] = []
        self.restarts = 0
        """How often all the text so far proved to be thinking, as when the server's template opened the tag."""

    @property
    def text(self) -> str:
        return "".join(self._shown).rstrip()

    def feed(self, piece: str) -> None:
        piece, self._half = self._half + piece, ""
        if "\ud800" <= piece[-1:] <= "\udbff":
            piece, self._half = piece[:-1], piece[-1]
        rest = self._held + printable(piece)
        while tag := (_ANY_TAG if self._thought is None else _CLOSING_TAG).search(rest):
            self._add(rest[: tag.start()])
            self._meet(tag[0])
            rest = rest[tag.end() :]
        start = rest.rfind("<", -_LONGEST_TAG)
        if start < 0 or not any(tag.startswith(rest[start:]) for tag in _TAGS):
            start = len(rest)
        self._add(rest[:start])
        self._held = rest[start:]

    def end(self) -> None:
        self._add(self._held)
        self._held = ""
        # A whole reply that opens the tag mid-text and never closes it is speaking of the tag.
        if self._thought is not None and self._shown:
            self._shown.append(self._thought)
        self._thought = None

    def take(self) -> str:
        """What became visible since the last time."""
        fresh, self._taken = "".join(self._shown[self._taken :]), len(self._shown)
        return fresh

    def _add(self, text: str) -> None:
        if self._thought is not None:
            self._thought += text
        elif text := text if self._shown else text.lstrip():
            self._shown.append(text)

    def _meet(self, tag: str) -> None:
        if self._thought is not None:
            self.thoughts.append(self._thought.partition(">")[2].strip())
            self._thought = None
        elif self._shown and self._shown[-1].endswith("`"):
            self._add(tag)
        elif tag.startswith("</"):
            self.thoughts.append(self.text)
            self._shown, self._taken = [], 0
            self.restarts += 1
        else:
            self._thought = tag


def visible(text: str) -> VisibleText:
    whole = VisibleText()
    whole.feed(text)
    whole.end()
    return whole
