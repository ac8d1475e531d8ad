"""Reading one passage into its parts."""

import re
from dataclasses import asdict, dataclass
from itertools import chain, takewhile
from typing import Any

from studybus.contracts.library import Passage
from studybus.contracts.parts import (
    BackMatter,
    Exercise,
    Figure,
    Formula,
    Heading,
    Part,
    Row,
    Sentence,
    SentenceRole,
    Term,
)
from studybus.text.back_matter import is_back_matter
from studybus.text.plain import heading_of, marked_phrases, plain_sentence
from studybus.text.sentences import is_block, is_code, is_in_lower_case, sentence_spans
from studybus.text.words import count_words
from studybus_services.library.parts import exercises, formulas, rows, standing
from studybus_services.library.parts.definitions import definitions_in
from studybus_services.library.parts.lines import ITEM, PAIR, Line, lines_of
from studybus_services.library.parts.titles import SLIDE, is_title

_CAPTION = re.compile(r"\W*(?P<label>(?:Figure|Fig\.|Table|Photo|Image)(?: \d[\d.-]*(?<!\.))?)[:.]\**\s|!\[")
_FOOTNOTE = re.compile(r"[¹²³⁴-⁹†]+[A-Z][a-z]|\[\^\w+\]:|Source:|—[A-Z]")
_TITLE = re.compile(r"#{1,6}\s.+|\*\*[^*]{1,120}(?<![.!])\*\*:?")
_LEGAL = re.compile(
    r"©|\ball rights reserved\b|\b(?:licen[sc]ed|released|distributed|available) under (?:an? |the )?"
    r"(?:terms|creative|CC)|^ISBN\b|^---\n|^(?:.+(?:\. ?){5,} ?\d+\s*)+$|^\[[^\]]+\]: *https?:",
    re.IGNORECASE,
)
_OBJECTIVES = re.compile(
    r"\blearning (?:objectives|outcomes|goals)\b|\byou (?:will|should) be able to\b", re.IGNORECASE
)
_JOTTED = re.compile(r"[^.?。\n]{1,100}[^.!?。]")
"""A short line without a full stop is one note, whatever it exclaims on the way."""
_JOTTED_ITEM = re.compile(r"[^?。\n]{1,140}[^.!?。\])”\"*]|[^?。\n]{1,140}(?<![.!?])\)")
"""So is such an item, whose full stops mostly end shortened words."""
_ON_THE_EXAM = re.compile(r"(?i)\b(?:on|in) (?:the )?(?:exam|midterm)\b|^(?:midterm|final|exam)(?: exam| \d)?: ")
_WILL_BE_EXAMINED = re.compile(r"(?i)\b(?:be|is|are) (?:\w+ )?(?:on|in) the (?:exam|midterm)\b")
_A_TASK = re.compile(r"[-*+] \[[ xX]\] ")
_TASKS = re.compile(r"(?i)(?:to[ -]?do|reminder)s?:?")
_EXAMPLE = re.compile(r"(?i)(?:solution|(?:worked )?example) ?[\d.]*(?::.*)?")
_WORKING = re.compile(rf"{_EXAMPLE.pattern}|(?:solution|strategy|discussion)(?: for \W?\w\W?| and \w+)?:?")
"""Within a passage. As a section's title, "Strategy" or "Discussion" may be its subject."""
_LEGEND = re.compile(r"(?:where|[Hh]ere|in which)\b")


@dataclass(frozen=True)
class Above:
    """What a passage passes on to the next, where it ends in a table or a list."""

    header: tuple[str, ...] = ()
    columns: int = 0
    lead: str | None = None


def read_passage(passage: Passage, above: Above) -> tuple[list[Part], Above]:
    if is_back_matter(passage.section):
        return [BackMatter(passage=passage.id, start=0, quote=passage.text, text=plain_sentence(passage.text))], Above()
    reading = _Reading(passage, above)
    while reading.lines:
        reading.take()
    return reading.parts, reading.above


class _Reading:
    def __init__(self, passage: Passage, above: Above) -> None:
        self.passage, self.above = passage, above
        self.lines = lines_of(passage.text)
        self._title = heading_of(passage.section)
        self._is_working = bool(_EXAMPLE.fullmatch(self._title))
        """Whether the last title opens a worked example."""
        jotted = sum(passage.text[x.start].islower() and passage.text[x.end - 1] not in ".,:" for x in self.lines)
        self._lacks_capitals = jotted > max(2, len(self.lines) / 2) or is_in_lower_case(passage.text)
        self._titled = -1
        """The paragraph of notes that the last title stands over."""
        self.parts: list[Part] = []
        self._items: list[tuple[int, str]] = []
        """The indentation and text of the current item, after those of the items that it stands under."""

    def take(self) -> None:
        line = self.lines.pop(0)
        quote = self._quote(line)
        indent = len(self.passage.text[: line.start].rpartition("\n")[2].expandtabs(4))
        outer = [each for each in self._items if each[0] + 1 < indent]
        # A note that gives a meaning stands over the items that are indented below it, if only by one space.
        noted = [(indent - 1, plain_sentence(quote))] if _JOTTED_ITEM.fullmatch(quote) and PAIR.match(quote) else []
        self._items = [*outer, (indent, plain_sentence(quote))] if ITEM.match(quote) else noted
        if rows.is_rule(quote) or not any(character.isalnum() for character in quote):
            return
        if not ITEM.match(quote) and (cells := rows.cells_of(quote)):
            self._row(line, cells)
            return
        if self._loose_cells(line):
            return
        self.above = Above(lead=self.above.lead if ITEM.match(quote) or line.paragraph == self._titled else None)
        if self._exercise(line):
            return
        if len(quote) < 600 and _LEGAL.search(quote) and not _CAPTION.match(quote):
            self.parts.append(BackMatter(**self._slice(line)))
        elif caption := _CAPTION.match(quote):
            self.parts.append(Figure(**self._slice(line), label=caption["label"]))
        elif is_code(quote):
            self._sentences(line)
        elif formula := formulas.whole_formula(quote if is_block(quote) else plain_sentence(quote)):
            self._formula(line, *formula)
        elif _TITLE.fullmatch(quote) or self._is_title(line) or (quote == self._title and self.lines):
            self.parts.append(Heading(**self._slice(line, plain_sentence(SLIDE.sub("", quote.lstrip("# ")) or quote))))
            self.above = Above(lead=self.parts[-1].text)
            # A textbook's box has a bold title, over a paragraph of prose.
            below = self._next_paragraph()
            is_over_notes = below and (not _TITLE.fullmatch(quote) or _JOTTED.fullmatch(self._quote(below[0])))
            self._titled = below[0].paragraph if is_over_notes else -1
            self._is_working = bool(_WORKING.fullmatch(self.parts[-1].text))
        else:
            self._sentences(line)

    @property
    def _lead(self) -> str | None:
        return self._items[-2][1] if self._items[1:] else self.above.lead

    def _row(self, line: Line, cells: list[str]) -> None:
        ruled = bool(self.lines) and rows.is_rule(self._quote(self.lines[0]))
        opens = len(cells) != self.above.columns or bool(self.parts and self.parts[-1].paragraph != line.paragraph)
        if opens and not any(cells[1:]) and len(cells) > 1:
            # A title that spans the columns. The header is the next row.
            self.parts.append(Heading(**self._slice(line, cells[0])))
            self.above = Above()
            return
        if ruled or opens:
            named = ruled or rows.is_header(cells, tabbed="\t" in self._quote(line))
            self.above = Above(tuple(cells) if named else (), len(cells))
        header = list(self.above.header)
        if cells == header:
            self.parts.append(Heading(**self._slice(line, ", ".join(filter(None, cells)))))
        elif len(cells) == 2 and cells[0].endswith("?"):
            self.parts.append(Exercise(**self._slice(line, " ".join(cells)), stem=cells[0], answer=cells[1]))
        else:
            self.parts.append(Row(**self._slice(line, rows.row_text(cells, header)), cells=cells, header=header))
            if len(cells) == 2 and all(re.search(r"[^\W\d]{2}", cell) for cell in cells) and count_words(cells[0]) < 7:
                pair = self._slice(line, ": ".join(cells))
                self.parts.append(Term(**pair, term=cells[0], meaning=cells[1], cue="listed"))

    def _loose_cells(self, line: Line) -> bool:
        """The lines over the first row are its header only where there is exactly one for each column."""
        quotes = map(self._quote, chain([line], self.lines))
        labels, amounts = rows.loose_cells(takewhile(lambda each: not ITEM.match(each), quotes))
        is_header = labels == amounts + 2 and not (isinstance(last := self._last(), Sentence) and last.is_note)
        if amounts < 2 or not (labels == 1 or is_header):
            return False
        own = [line, *(self.lines.pop(0) for _ in range(amounts))]
        cells, whole = [plain_sentence(self._quote(x)) for x in own], Line(line.start, own[-1].end, line.paragraph)
        if is_header:
            self.above = Above(tuple(cells))
            self.parts.append(Heading(**self._slice(whole, ", ".join(cells))))
        else:
            header = list(self.above.header) if len(self.above.header) == len(cells) else []
            self.parts.append(Row(**self._slice(whole, rows.row_text(cells, header)), cells=cells, header=header))
        return True

    def _exercise(self, line: Line) -> bool:
        following = [self._quote(each) for each in self.lines]
        numbered = exercises.NUMBER.match(self._quote(line))
        if not numbered and not (
            self._quote(line).endswith("?") and following and exercises.OPTION.match(following[0])
        ):
            return False
        taken = 0
        for at, quote in enumerate(following):
            if exercises.NUMBER.match(quote):
                break
            is_title = numbered and numbered.end() + 15 >= line.end - line.start and at == 0
            if exercises.OPTION.match(quote) or exercises.ANSWER.match(quote) or is_title:
                taken = at + 1
        whole = Line(line.start, self.lines[taken - 1].end if taken else line.end, line.paragraph)
        if fields := exercises.read_exercise(self._quote(whole), self.passage.section):
            self.parts.append(
                Exercise.model_validate(self._slice(whole, " ".join(self._quote(whole).split())) | fields)
            )
            del self.lines[:taken]
        return bool(fields)

    def _formula(self, line: Line, formula: str, name: str | None, remark: str | None) -> None:
        before = self._last()
        is_another_note = isinstance(before, Sentence) and before.is_note and (name or PAIR.match(before.text))
        brings_in = isinstance(before, Sentence) and not before.is_item and not is_another_note
        lead = before.text if before and brings_in else self._lead
        after = self._quote(self.lines[0]) if self.lines else ""
        legend = plain_sentence(after[slice(*sentence_spans(after)[0])]) if _LEGEND.match(after) else remark
        fields = self._slice(line, formula if is_block(formula) else None)
        general = formulas.is_general(formula) and not self._is_working
        self.parts.append(Formula(**fields, formula=formula, name=name, lead=lead, legend=legend, is_general=general))

    def _is_title(self, line: Line) -> bool:
        below, last = self._next_paragraph(), self.parts[-1] if self.parts else None
        opens = not last or last.paragraph < line.paragraph or bool(SLIDE.fullmatch(last.quote))
        # Over a gap and one paragraph of prose, it may be a caption's label or a cell.
        is_over_notes = below[1:] or (below and below[0].paragraph == line.paragraph)
        return is_title(self._quote(line), [*map(self._quote, below)], opens=opens and bool(is_over_notes))

    def _next_paragraph(self) -> list[Line]:
        """Or the rest of this one."""
        return [each for each in self.lines if each.paragraph == self.lines[0].paragraph]

    def _sentences(self, line: Line) -> None:
        whole = self._quote(line)
        following = self._quote(self.lines[0]) if self.lines else ""
        is_item, lead = bool(ITEM.match(whole)), self._lead
        is_one = _JOTTED.fullmatch(whole) or ((is_item or PAIR.match(whole)) and _JOTTED_ITEM.fullmatch(whole))
        for start, end in [(0, len(whole))] if is_one else standing.with_rebuttals(whole, sentence_spans(whole)):
            fields = self._slice(Line(line.start + start, line.start + end, line.paragraph))
            quote = fields["quote"]
            text = fields["text"] = standing.without_connective(fields["text"])
            is_last, unfinished = end == len(whole), not standing.is_whole(text)
            is_pair = start == 0 and bool(PAIR.match(text))
            next_formula = formulas.whole_formula(following) if unfinished and not (is_item or is_pair) else None
            leads_to_formula = bool(next_formula and not next_formula.name)
            introduces = is_last and (text.endswith((":", "：")) or leads_to_formula)
            is_set_down = is_pair or _JOTTED.fullmatch(whole)
            is_jotted = unfinished or (bool(is_set_down) and text[:1].islower() and not _LEGEND.match(text))
            is_note = is_jotted and not introduces and start == 0 and count_words(text) < 30
            role = self._role(whole, quote, text, jotted=is_note or (is_item and start == 0))
            sentence = Sentence(
                **fields,
                role=role,
                leans=standing.leans(text),
                introduces=introduces,
                is_particular=self._is_working or standing.is_particular(text, whole[max(0, start - 300) : start]),
                is_item=is_item,
                is_note=is_note,
                lead=lead if is_item or line.paragraph == self._titled else None,
                marked=marked_phrases(quote),
            )
            before = self._last()
            self.parts.append(sentence)
            if role in ("statement", "signpost", "fragment") and not _ON_THE_EXAM.search(text):
                self._terms(sentence, before)
                self._inline_formulas(sentence)
            if introduces and not is_item:
                self.above, self._titled = Above(lead=text), -1

    def _terms(self, sentence: Sentence, before: Part | None) -> None:
        start, text, alone = sentence.start, sentence.text, not sentence.leans
        # "This is called X" is defined by the sentence before it.
        if sentence.leans and isinstance(before, Sentence) and before.role == "statement":
            start, text, alone = before.start, f"{before.text} {text}", not before.leans
        for found in definitions_in(sentence):
            whole = self._slice(Line(start, sentence.end, sentence.paragraph), text) | {"stands_alone": alone}
            own = self._slice(Line(sentence.start, sentence.end, sentence.paragraph), sentence.text)
            fields = whole if found.cue == "named" and not found.meaning else own | {"stands_alone": not sentence.leans}
            self.parts.append(Term.model_validate(fields | asdict(found)))

    def _last(self) -> Part | None:
        """The last part that lies within no other."""
        apart = (each for each in reversed(self.parts) if not isinstance(each, Term))
        return next((each for each in apart if not (isinstance(each, Formula) and each.is_inline)), None)

    def _inline_formulas(self, sentence: Sentence) -> None:
        for start, end in [] if self._is_working else formulas.inline_formulas(sentence.quote):
            line, formula = (
                Line(sentence.start + start, sentence.start + end, sentence.paragraph),
                sentence.quote[start:end],
            )
            self.parts.append(
                Formula(**self._slice(line, formula), formula=formula, lead=sentence.text, is_inline=True)
            )

    def _role(self, line: str, quote: str, text: str, *, jotted: bool) -> SentenceRole:
        is_loose = jotted or self._lacks_capitals
        tests: tuple[tuple[SentenceRole, object], ...] = (
            ("code", is_code(quote)),
            ("footnote", _FOOTNOTE.match(line)),
            ("objective", _OBJECTIVES.search(f"{self._title}\n{self.above.lead}\n{text}")),
            ("question", text.rstrip("\"”')").endswith(("?", "？", "؟")) or (jotted and "??" in text)),
            ("signpost", _A_TASK.match(line) or _TASKS.fullmatch(self.above.lead or self._title)),
            ("signpost", standing.is_signpost(text) or (_ON_THE_EXAM if jotted else _WILL_BE_EXAMINED).search(text)),
            ("supposition", standing.is_supposition(text)),
            ("fragment", _LEGEND.match(text) and text[0].islower() if is_loose else standing.is_fragment(text)),
        )
        return next((role for role, holds in tests if holds), "statement")

    def _quote(self, line: Line) -> str:
        return self.passage.text[line.start : line.end]

    def _slice(self, line: Line, text: str | None = None) -> dict[str, Any]:
        quote = self._quote(line)
        shown = text or (quote if is_block(quote) else plain_sentence(quote))
        return {
            "passage": self.passage.id,
            "start": line.start,
            "quote": quote,
            "text": shown,
            "paragraph": line.paragraph,
            "depth": len(self._items[1:]),
        }
