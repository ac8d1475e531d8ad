"""The sections of plain notes, whose titles are only short lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from studybus.text.words import count_words
from studybus_services.library.parts.lines import ITEM
from studybus_services.library.parts.titles import SLIDE, is_title

_LEAST_TITLES, _LEAST_WORDS_A_TITLE = 3, 15


class Piece(NamedTuple):
    text: str
    title: str = ""
    """That of the section that it opens. It stays in the text too."""

    @property
    def is_only_a_title(self) -> bool:
        return bool(self.title) and "\n" not in self.text

    def goes_on_from(self, last: "Piece") -> bool:
        """A paragraph that opens with a jotting may have a title that was not seen, and so must not take the last."""
        opening = self.text.partition("\n")[0].rstrip()
        return last.is_only_a_title or opening.endswith((".", "|")) or bool(ITEM.match(opening))


def pieces_of(paragraphs: Sequence[str]) -> list[Piece]:
    """The paragraphs, each cut before every title in it."""
    following = (*paragraphs[1:], "")
    pieces = [each for both in zip(paragraphs, following, strict=False) for each in _cut(*both)]
    titles = [each.title for each in pieces if each.title]
    # A play's speakers come back again and again, and a glossary's terms have a line each.
    are_sections = len(set(titles)) >= max(_LEAST_TITLES, 0.8 * len(titles))
    is_enough = sum(map(count_words, paragraphs)) >= _LEAST_WORDS_A_TITLE * len(titles)
    return pieces if are_sections and is_enough else [*map(Piece, paragraphs)]


def is_one_of_several(pieces: Sequence[Piece]) -> bool:
    """Whether the first title is like the others, and so not that of the whole page."""
    first, others = pieces[0], [each for each in pieces[1:] if each.title]
    if not first.title or (first.is_only_a_title and pieces[1].title):
        return False
    return any((x.title.isupper(), x.is_only_a_title) == (first.title.isupper(), first.is_only_a_title) for x in others)


def _cut(paragraph: str, following: str) -> Iterator[Piece]:
    lines, after = paragraph.split("\n"), following.split("\n", 3)[:3]
    start, title = 0, ""
    for at, line in enumerate(lines):
        is_under_a_label = at == start + 1 and bool(SLIDE.fullmatch(lines[start].strip()))
        opens = at == 0 or is_under_a_label
        below = [each.strip() for each in lines[at + 1 : at + 4] or (after if opens and after[1:] else ())]
        may_be = opens or (not line[:1].isspace() and (line.isupper() or ITEM.match(lines[at - 1])))
        if may_be and is_title(line.strip(), below, opens=opens):
            if not opens:
                yield Piece("\n".join(lines[start:at]), title)
                start = at
            title = " ".join((SLIDE.sub("", line.strip()) or line).split())
    yield Piece("\n".join(lines[start:]), title)
