"""Markdown and plain text. Every block is an exact slice of the file, so a quotation can be found in the original."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from studybus_services.library.readers.bare_titles import Piece, is_one_of_several, pieces_of
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.reading import Reading

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_PARAGRAPH_GAP = re.compile(r"\n(?:[^\S\n]*\n)+")
_MARKED_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_UNDERLINED_HEADING = re.compile(r"(\S.*)\n(?:(={3,})|-{3,}) *")
_NUMBERED_HEADING = re.compile(
    r"(?im)^(?:chapter|lecture|lesson|week|unit|module|topic) ?\d{1,3}(?:\.\d+)?(?: ?[-–—:.(][^\n.!?]{0,80})? *$"
)
"""As in "Lecture 3 - tides". Several in one paragraph are a list of contents."""
_TITLE = re.compile(
    r"(?![-*•#])((?:(?!: | = )[^\t\n]){3,70}(?<![.?,;:\s])) *\n"
    r"(?:\w.{0,19}\n|(?:(?=.*\d).{1,30}\n){1,2})?(?: *\n|[-*•] )"
)
"""The short line with which a page of notes opens, over a gap or a list. Its date and time may stand between."""
_LINES_OF_A_PAGE = 5
_NUMBERED_LEVEL, _BARE_LEVEL = 7, 8
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]")
_HEADING_ID = re.compile(r"\s*\{#[\w-]+\}$")


def read_markdown(text: str) -> Reading:
    blocks = Blocks()
    write_markdown(text, blocks)
    return blocks.reading("markdown")


def write_markdown(text: str, blocks: Blocks) -> None:
    parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin).disable("inline")
    tokens, lines, done = parser.parse(text), text.split("\n"), 0
    for index, token in enumerate(tokens):
        if token.level or token.map is None:
            continue
        start, end = token.map
        # Link definitions and footnotes have no token of their own.
        blocks.add("\n".join(lines[done:start]).strip())
        source, done = "\n".join(lines[start:end]).strip("\n").rstrip(), end
        if token.type == "heading_open":
            blocks.heading(int(token.tag[1]), _title(tokens[index + 1]), text=source)
        elif token.type != "hr":
            blocks.add(source)
    blocks.add("\n".join(lines[done:]).strip())


def read_text(text: str) -> Reading:
    blocks, pieces = Blocks(), pieces_of([each.strip() for each in _PARAGRAPH_GAP.split(text) if each.strip()])
    title, last = _TITLE.match(text.lstrip()), Piece("")
    is_a_page = title and not _NUMBERED_HEADING.match(title[1]) and _count_lines(text) >= _LINES_OF_A_PAGE
    if title and is_a_page and not is_one_of_several(pieces):
        pieces[0] = Piece(pieces[0].text)
        if pieces[0].text == title[1] and pieces[1].title:  # It would be a section with nothing to read.
            blocks.heading(1, pieces.pop(0).text)
        else:
            blocks.enter(1, title[1])
    for piece in pieces:
        source = piece.text
        if marked := _MARKED_HEADING.fullmatch(source):
            blocks.heading(len(marked[1]), marked[2], text=source)
        elif underlined := _UNDERLINED_HEADING.fullmatch(source):
            blocks.heading(1 if underlined[2] else 2, underlined[1], text=source)
        else:
            # The line stays in the text, as it may be all that a syllabus says of that week.
            if (numbered := _NUMBERED_HEADING.match(source)) and len(_NUMBERED_HEADING.findall(source)) == 1:
                blocks.enter(_NUMBERED_LEVEL, numbered[0].strip())
            elif piece.title:
                blocks.enter(_BARE_LEVEL, piece.title)
            elif not piece.goes_on_from(last):
                blocks.leave(_BARE_LEVEL)
            blocks.add(source)
        last = piece
    return Reading(format="text", blocks=blocks.found)


_INLINE = MarkdownIt("commonmark")


def _title(heading: Token) -> str:
    parts = _INLINE.parseInline(_WIKI_LINK.sub(r"\1", _HEADING_ID.sub("", heading.content)))[0].children or []
    return "".join(" " if part.type == "softbreak" else part.content for part in parts if part.type != "html_inline")


def _count_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.split("\n"))
