"""Splitting text into sentences that stay exact slices of it."""

import re

BULLET = r"[-*+•▪◦‣·●○■➢]|[o§](?=\t)|o(?= +[A-Z])"
"""A pattern. Word's second and third bullets are pasted as a letter and a sign."""
_LINE_START = rf"[ \t]*(?:(?:{BULLET})\s|\d{{1,3}}[.)]\s|#{{1,6}}\s|\||>)"
_BLOCK_END = re.compile(rf"\n\s*\n|\n(?={_LINE_START})")
_HEADING_OR_ROW = re.compile(r"^[ \t]*(?:#{1,6}\s|\||[^\t\n]{1,80}(?<=\S\S)\t).*$", re.MULTILINE)
_STOP = re.compile(
    r"(?:(?<![.!?…؟।])[.!?…؟।]++[\"'”’)\]*_]*(?: ?\[\d+(?:, ?\d+)*\])*(?=\s|$)|[。！？]+[」』）]*(?: ?\[\d+\])*)"
)
_ABBREVIATION = re.compile(
    r"(?:^|[\s(\[])(?:[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Col|Capt|Lt|Rev|Gov|Sen|"
    r"Fig|Figs|Eq|No|Vol|Ch|Sec|pp?|vs?|cf|ca?|al|approx)\.$"
)
# "150 N." and "vitamin C. The" end sentences; the "F." of "John F. Kennedy" does not.
_LONE_CAPITAL = re.compile(r"\s[A-Z]\.$")
_UNIT = re.compile(r"(?:[.\s]\d{1,3}|\d0{2,}) [NJWVAKCFLMT]\.$")
_OPENER = re.compile(r"\s+(?:The|This|These|That|It|They|We|In|If|When|But|An?|However|Thus|For)[ ,]")
_LIST_NUMBER = re.compile(r"\s*(?:#+\s*)?\d{1,3}\.")
_AFTER_A_STOP = re.compile(r"[a-z]{4}[.!?]+ ([A-Za-z])")
_NEXT_CHARACTER = re.compile(r"\s*(\S)")
_VERBATIM = re.compile(
    r"(?P<block>^[ \t]*(?P<fence>```|~~~)[^\n`]*\n.{0,20000}?^[ \t]*(?P=fence)[`~]*[ \t]*$"
    r"|^\w[^\n{`]{0,120} \{[ \t]*\n(?:(?:[ \t][^\n`]{0,200})?\n){1,80}?\};?[ \t]*$"
    r"|^[ \t]*\$\$[^$]{1,2000}\$\$[ \t]*$|^[ \t]*\\\[(?:(?!\\\]).){1,2000}\\\][ \t]*$)"
    r"|`[^`\n]{1,300}`|\$\$[^$\n]{1,500}\$\$|\\\([^\n]{1,300}?\\\)"
    r"|(?<![\\\w])\$(?![\s$])[^$\n]{1,300}(?<![\s\\])\$(?!\d)",
    re.MULTILINE | re.DOTALL,
)


def verbatim_spans(text: str) -> list[tuple[int, int]]:
    """Where code and maths stand. Nothing in them ends a sentence or cites a source."""
    return [found.span() for found in _VERBATIM.finditer(text)]


def is_block(sentence: str) -> bool:
    """Whether it is a block of code or a displayed formula, whose last line takes nothing after it."""
    found = _VERBATIM.fullmatch(sentence)
    return bool(found and found["block"])


def is_code(sentence: str) -> bool:
    """Fenced, or a function between its braces as plain notes have it."""
    return sentence.startswith(("```", "~~~")) or (sentence.endswith(("}", "};")) and is_block(sentence))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. A heading, a list item or a table row ends one too.

    A block of code or maths is one sentence.
    """
    cuts = {0, len(text), *(gap.start() for gap in _BLOCK_END.finditer(text))}
    cuts.update(line.end() for line in _HEADING_OR_ROW.finditer(text))
    has_capitals = not is_in_lower_case(text)
    cuts.update(stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop, has_capitals=has_capitals))
    for found in _VERBATIM.finditer(text):
        cuts.difference_update(range(found.start() + 1, found.end()))
        if found["block"]:
            cuts.update(found.span())
    ordered, spans = sorted(cuts), []
    for start, end in zip(ordered, ordered[1:], strict=False):  # noqa: RUF007
        piece = text[start:end]
        if piece.strip():
            spans.append((start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def is_in_lower_case(text: str) -> bool:
    """Whether its writer opens sentences with no capital."""
    openings = _AFTER_A_STOP.findall(text)
    return sum(map(str.islower, openings)) > max(2, 0.7 * len(openings))


def _ends_sentence(text: str, stop: re.Match[str], *, has_capitals: bool) -> bool:
    following = _NEXT_CHARACTER.match(text, stop.end())
    if has_capitals and following and following[1].islower() and stop[0][0] not in "。！？":
        return False
    if stop[0] != ".":
        return True
    before = text[max(0, stop.start() - 16) : stop.end()]
    opens_line = "\n" in before or stop.start() <= 16
    numbers_item = opens_line and _LIST_NUMBER.fullmatch(before.rsplit("\n", 1)[-1])
    if _LONE_CAPITAL.search(before) and (_UNIT.search(before) or _OPENER.match(text, stop.end())):
        return True
    return not numbers_item and not _ABBREVIATION.search(before)
