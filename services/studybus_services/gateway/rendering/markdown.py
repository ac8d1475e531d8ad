"""Markdown with no HTML, no images and only web links; with maths, citation markers and the critic's marks."""

import html
import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from studybus.text.quotes import ANALOGY_MARK, EXAMPLE_MARK, GENERAL_MARK, MARKER, UNSUPPORTED_MARK
from studybus_services.gateway.rendering.maths import to_mathml

_WEB_LINK = re.compile(r"https?://", re.IGNORECASE)
_MARKS = {UNSUPPORTED_MARK: "unsupported", ANALOGY_MARK: "aside", EXAMPLE_MARK: "aside", GENERAL_MARK: "aside"}
# A lone dollar opens maths only before a non-space, and closes it only after one and before no digit.
_INLINE_MATHS = re.compile(
    r"\$\$(?P<shown>[^$]{1,2000})\$\$|\\\((?P<bracketed>[^\n]{1,500}?)\\\)"
    r"|(?<![A-Za-z0-9])\$(?![\s$])(?P<plain>[^$\n]{1,500})(?<![\s\\])\$(?!\d)"
)
_BLOCK_MATHS = re.compile(r"(?:\$\$([^$]{1,2000})\$\$|\\\[((?:(?!\\\]).){1,2000})\\\])[ \t]*(?=\n|$)", re.DOTALL)
# `\[1\]` alone on a line is an escaped bracket, and no formula.
_FORMULA = re.compile(r"[\\=^_+]")
# Stars within a sum, as in 2*3*4 or x**2, are no emphasis.
_TIMES = re.compile(r"(?<=[A-Za-z0-9)])(?:\*(?=[A-Za-z0-9(])|\*\*(?=\d))")
_HEADING_OFFSET = 2
_LONGEST_WORD = 12


def to_html(text: str, citations: int = 0, *, inline: bool = False) -> str:
    parser = _parser(inline)
    return str((parser.renderInline if inline else parser.render)(text, {"citations": citations}))


class _WebLinksOnly(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_WEB_LINK.match(url))


@cache
def _parser(inline: bool) -> MarkdownIt:
    parser = _WebLinksOnly("commonmark", {"html": False, "xhtmlOut": False})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference", "lheading"])
    if inline:
        parser.disable(["link", "autolink"])
    parser.inline.ruler.before("escape", "maths", _inline_maths)
    parser.inline.ruler.before("emphasis", "times", _times)
    parser.inline.ruler.before("link", "marker", _marker)
    parser.block.ruler.before("fence", "maths", _block_maths, {"alt": ["paragraph"]})
    parser.core.ruler.push("fit", _fit_to_page)
    return parser


def _inline_maths(state: StateInline, silent: bool) -> bool:
    found = _INLINE_MATHS.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    latex = found["shown"] or found["bracketed"] or found["plain"]
    return _emit(state, silent, found.end(), lambda: to_mathml(latex, block=bool(found["shown"])))


def _times(state: StateInline, silent: bool) -> bool:
    found = _TIMES.match(state.src, state.pos, state.posMax)
    return bool(found and _emit(state, silent, found.end(), lambda: found[0]))


def _marker(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "[" or silent or state.linkLevel:
        return False
    if mark := next((mark for mark in _MARKS if state.src.startswith(mark, state.pos)), None):
        label = f'<span class="mark {_MARKS[mark]}">{html.escape(mark[1:-1])}</span>'
        return _emit(state, silent, state.pos + len(mark), lambda: label)
    found = MARKER.match(state.src, state.pos, state.posMax)
    numbers = [int(number) for number in found[1].split(",")] if found else []
    if not found or not all(1 <= number <= state.env["citations"] for number in numbers):
        return False
    button = '<button type="button" class="cite" data-cite="{0}" aria-label="Source {0}">{0}</button>'
    # The word before goes with them, so that no line starts with a marker.
    before = state.pending.removesuffix(" ")
    word = before[-_LONGEST_WORD:].rpartition(" ")[2]
    state.pending = before.removesuffix(word)
    cited = f'<span class="cited">{html.escape(word)}{"".join(map(button.format, numbers))}</span>'
    return _emit(state, silent, found.end(), lambda: cited)


def _emit(state: StateInline, silent: bool, end: int, markup: Callable[[], str]) -> bool:
    if not silent:
        state.push("html_inline", "", 0).content = markup()
    state.pos = end
    return True


def _block_maths(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opening = state.bMarks[start] + state.tShift[start]
    if state.is_code_block(start) or not state.src.startswith(("$$", "\\["), opening):
        return False
    found = _BLOCK_MATHS.match(state.getLines(start, min(end, start + 60), state.blkIndent, False).lstrip())
    if found is None or not (found[1] or _FORMULA.search(found[2])):
        return False
    if not silent:
        formula = to_mathml((found[1] or found[2]).strip(), block=True)
        state.push("html_block", "", 0).content = f'<div class="formula">{formula}</div>\n'
        state.line = start + found[0].count("\n") + 1
    return True


def _fit_to_page(state: StateCore) -> None:
    top = min((int(token.tag[1]) for token in state.tokens if token.type == "heading_open"), default=1)
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):  # They stand under the page's and the artifact's own.
            token.tag = f"h{min(int(token.tag[1]) - top + 1 + _HEADING_OFFSET, 6)}"
        if token.type in ("paragraph_open", "heading_open", "bullet_list_open", "ordered_list_open", "table_open"):
            token.attrSet("dir", "auto")
        if style := token.attrs.pop("style", None):  # A column's alignment. The content policy allows no style.
            token.attrSet("class", str(style).removeprefix("text-align:"))
        for child, following in pairwise(token.children or ()):
            if child.type == "link_open":
                child.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
            if child.type == "softbreak" and following.content.startswith("|"):  # A row of a table with no head.
                child.type = "hardbreak"
