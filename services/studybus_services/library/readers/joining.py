"""Joins lines that were broken to fit a page or a screen."""

import re
from collections.abc import Iterable

_SENTENCE_END = re.compile(r"[.!?:…。！？؟।][\"'”’»)\]」』⁰¹²³⁴-⁹]*$")
_EAST_ASIAN = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uff65]"
_UNSPACED = re.compile(rf"{_EAST_ASIAN}\n{_EAST_ASIAN}|\w[—–]\n|\w\n—\w")
_HYPHENS = "-‐\ufffe\u00ad"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W_]+$")
# "pre- and post-war": the hyphen waits for a later word.
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "bzw", "och", "og", "eller"])


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-12:]) is not None


def join_lines(lines: Iterable[str]) -> str:
    """With spaces, except in Chinese and Japanese and beside a closed dash."""
    text = ""
    for line in filter(None, lines):
        text += f" {line}" if text and not _UNSPACED.search(f"{text[-2:]}\n{line[:2]}") else line
    return text


class Hyphenation:
    """Tells a hyphen that broke a word from one that belongs to it, by how the document spells it elsewhere."""

    def __init__(self, text: str) -> None:
        text = text.lower()
        tokens = set(re.sub(rf"[{_HYPHENS}]\n\S+", "\ufffe", text).split())
        self._words = set(_WORD.findall(" ".join(token for token in tokens if "\ufffe" not in token)))
        self._second_parts = {word.rpartition("-")[2] for word in self._words if "-" in word}
        breaks = [
            (head[0], tail[1])
            for tail in re.finditer(rf"[{_HYPHENS}]\n(\w+)", text)
            if (head := _LAST_WORD.search(text[max(0, tail.start() - 40) : tail.start()]))
        ]
        broken = sum(head + tail in self._words for head, tail in breaks)
        compounds = sum(f"{head}-{tail}" in self._words for head, tail in breaks)
        self._breaks_words = compounds < 3 or 4 * broken > compounds

    def join(self, lines: Iterable[str]) -> str:
        mended: list[str] = []
        for line in filter(None, lines):
            if mended and mended[-1][-1] in _HYPHENS and (head := _LAST_WORD.search(mended[-1][-40:-1])):
                hyphen = "" if mended[-1][-1] == "\u00ad" else self._hyphen(head[0], line)
                mended[-1] = mended[-1][:-1] + hyphen + line
            else:
                mended.append(line)
        return join_lines(mended).replace("\ufffe", "-")

    def _hyphen(self, head: str, line: str) -> str:
        found = _WORD.match(line)
        if not found or not head.isalpha():
            return "-"
        tail = found[0].partition("-")[0]
        if (head + tail).lower() in self._words:
            return ""
        if tail in _CONJUNCTIONS:
            return "- "
        is_compound = (
            f"{head}-{tail}".lower() in self._words
            or len(head) == 1
            or (len(head) > 2 and len(tail) > 4 and tail in self._second_parts)
            or tail[0].isupper() != (head.isupper() and len(head) > 1)
            or all(len(part) > 3 and part.lower() in self._words for part in (head, tail))
        )
        return "-" if is_compound or not self._breaks_words else ""
