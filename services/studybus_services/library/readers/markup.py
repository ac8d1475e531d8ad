"""HTML's headings, paragraphs, lists and tables as blocks."""

import re
from collections.abc import Callable

from lxml import etree, html

from studybus_services.library.readers.blocks import STRUCK_OUT, Blocks, fenced
from studybus_services.library.readers.equations import from_mathml, in_dollars
from studybus_services.library.readers.inline import UNKNOWN, as_drawn, lowered, raised
from studybus_services.library.readers.numbering import numeral
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.tables import LONGEST_CELL, Cell, spread

Element = html.HtmlElement
OnPicture = Callable[[str, str], None]
"""Takes a picture's address and its description."""

_XML_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_PREFIXED_MATHS = re.compile(r"(</?)(?:m|mml):(?=m[a-z]+|semantics|annotation|none)")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_OF_HEAD = ("title", "meta", "link", "base", "script", "style", "template", "noscript")
_NOT_TEXT = frozenset(["head", "title", "script", "style", "template", "svg", "iframe", "select", "rt", "rp"])
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    header hr legend li main nav ol p section summary table td textarea th tr ul""".split()  # noqa: SIM905
)
_NOTE_MARK = re.compile(r"(?:\s*\[[^\]]{1,25}\])+\s*")
_SHIFT = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_FONT = re.compile(r"(?<![\w-])font-family\s*:\s*[\"']?([^;,\"']+)", re.IGNORECASE)
_CLASS_RULE = re.compile(r"\w*\.([\w-]+)")


def parse_html(text: str) -> Element:
    # An HTML parser takes all that follows <title/> for the title, and may drop what follows </html>.
    text = _PAGE_END.sub("", _SELF_CLOSED.sub("", _XML_DECLARATION.sub("", _NOT_XML.sub(" ", text))))
    parser = html.HTMLParser(huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        root = html.document_fromstring(_PREFIXED_MATHS.sub(r"\1", text), parser)
    except etree.ParserError:
        return html.Element("html")
    # With no <body>, the parser leaves the newer tags in the head.
    for element in reversed([element for element in root.findall("head/*") if element.tag not in _OF_HEAD]):
        root.insert(1, element)
    apply_styles(root, " ".join(sheet.text or "" for sheet in root.iter("style")))
    return root


def apply_styles(root: Element, sheet: str) -> None:
    """Gives elements the rules of their classes that change what text means, as word processors write them."""
    rules: dict[str, str] = {}
    for selectors, _, rule in (part.rpartition("{") for part in sheet.split("}")):
        if _SHIFT.search(rule) or _STRUCK.search(rule) or "symbol" in rule.lower():
            rules |= {found[1]: rule for name in selectors.split(",") if (found := _CLASS_RULE.fullmatch(name.strip()))}
    for element in root.xpath("//span[@class]") if rules else ():
        own = [rules[name] for name in element.classes if name in rules]
        element.set("style", ";".join([element.get("style", ""), *own]))


def write_blocks(root: Element, blocks: Blocks, source: Source, on_picture: OnPicture | None = None) -> None:
    _write_equations(root, source)
    writer = _Writer(blocks, on_picture)
    writer.walk(root)
    writer.flush()


def _write_equations(root: Element, source: Source) -> None:
    """Leaves each equation with its LaTeX as its only content."""
    written: dict[Element, str] = {}
    for maths in root.iter("math"):
        latex = maths.findtext(".//annotation[@encoding='application/x-tex']") or maths.get("alttext", "")
        # Some books describe the equation in words there.
        if latex and (re.search(r"[\\^_=]", latex) or not len(maths)):
            written[maths] = in_dollars(latex, is_displayed=maths.get("display") == "block")
    others = [maths for maths in root.iter("math") if maths not in written]
    for maths, text in [*written.items(), *zip(others, from_mathml(list(others), source), strict=True)]:
        maths.clear(keep_tail=True)
        maths.text = text


class _Writer:
    def __init__(self, blocks: Blocks, on_picture: OnPicture | None) -> None:
        self._blocks, self._on_picture = blocks, on_picture
        self._pieces: list[str] = []
        self._pictures: list[tuple[str, str]] = []
        self._mark = ""
        self._counts: dict[Element | None, int] = {}

    def walk(self, element: Element) -> None:
        tag = element.tag
        if tag in _NOT_TEXT or {"footnote-ref", "footnote-back"} & set(element.get("class", "").split()):
            return
        if (inline := self._inline(element)) is not None:
            self._pieces.append(inline)
        elif tag in _HEADINGS and not element.xpath(".//p | .//table | .//ul"):
            self.flush()
            self._blocks.heading(int(str(tag)[1]), self._flat(element).rstrip("¶§ "))
        elif tag == "pre":
            self.flush()
            for line_break in element.iter("br"):
                line_break.tail = f"\n{line_break.tail or ''}"
            self._blocks.add(fenced(element.text_content()))
        elif tag == "table" and (grid := self._grid(element)):
            self.flush()
            self._blocks.add(" ".join(map(self._flat, element.findall("caption"))))
            self._blocks.table(grid)
        elif tag in _BLOCKS or tag in _HEADINGS:
            self.flush()
            if tag == "li":
                self._mark = self._list_mark(element)
            self._walk_inside(element)
            self.flush()
            self._mark = "" if tag == "li" else self._mark
        else:
            self._walk_inside(element)

    def flush(self) -> None:
        text = "\n".join(" ".join(line.split()) for line in "".join(self._pieces).split("\n")).strip()
        for paragraph in re.split(r"\n{2,}", text) if text else ():
            if self._mark:
                self._blocks.item(self._mark + paragraph)
            else:
                self._blocks.add(paragraph)
            self._mark = ""
        for link, description in self._pictures:
            if self._on_picture:
                self._on_picture(link, description)
        self._pieces, self._pictures = [], []

    def _walk_inside(self, element: Element) -> None:
        font = named[1] if (named := _FONT.search(element.get("style", ""))) else element.get("face", "")
        self._pieces.append(as_drawn(element.text or "", font).replace("\n", " "))
        for child in element:
            self.walk(child)
            self._pieces.append(as_drawn(child.tail or "", font).replace("\n", " "))

    def _flat(self, element: Element) -> str:
        blocks = Blocks()
        writer = _Writer(blocks, lambda *picture: self._pictures.append(picture))
        writer._walk_inside(element)
        writer.flush()
        for notice in blocks.notices:
            self._blocks.notice(notice)
        return " ".join(word for block in blocks.found for word in block.text.split() if word != "```")

    def _inline(self, element: Element) -> str | None:
        """The text of an element that does not read as its content does."""
        tag, style = element.tag, element.get("style", "")
        if tag in ("s", "strike", "del") or _STRUCK.search(style):
            self._blocks.notice(STRUCK_OUT)
            return ""
        shift = found[1].lower() if tag == "span" and (found := _SHIFT.search(style)) else tag
        if shift in ("sup", "sub"):
            text, written = self._flat(element), element.text_content()
            # A note's mark, such as [3], would pass for one of our own citations.
            text = "" if _NOTE_MARK.fullmatch(text) else raised(text) if shift == "sup" else lowered(text)
            return " " * written[:1].isspace() + text + " " * written[-1:].isspace()
        if tag == "img":
            description = element.get("alt", "")
            if re.search("latex|math|equation", element.get("class", "")) and element.get("aria-hidden") != "true":
                return in_dollars(description.strip("$"))
            self._pictures.append((element.get("src", ""), description))
            # In the middle of a sentence it stands for words, most often an equation.
            if "".join(self._pieces).rstrip()[-1:].isalnum() and re.match(r"\s*[a-z.,]", element.tail or ""):
                return f"[picture {UNKNOWN}]" if element.get("alt") is None else description
        if tag == "input" and element.get("type") in ("checkbox", "radio"):
            return "☐ " if element.get("checked") is None else "☒ "
        if tag == "input" and element.get("type", "text") in ("text", "number"):
            return element.get("value", "")
        return "\n" if tag == "br" else None

    def _list_mark(self, item: Element) -> str:
        parent = item.getparent()
        indent = "  " * max(0, len(list(item.iterancestors("ul", "ol"))) - 1)
        if parent is None or parent.tag != "ol":
            return f"{indent}- "
        step = 1 if parent.get("reversed") is None else -1
        start = _number(parent, "start", 1 if step > 0 else len(parent.findall("li")))
        self._counts[parent] = _number(item, "value", self._counts.get(parent, start - step) + step)
        named = re.search(r"(lower|upper)-(alpha|latin|roman)", parent.get("style", ""))
        style = ("i" if named[2] == "roman" else "a") if named else parent.get("type", "1")
        return f"{indent}{numeral(self._counts[parent], style.upper() if named and named[1] == 'upper' else style)}. "

    def _grid(self, table: Element) -> list[list[Cell]] | None:
        """None for a table that only lays out the page."""
        if table.xpath(".//table | .//h1 | .//h2 | .//h3 | .//pre") or not table.xpath(".//tr[count(td | th) > 1]"):
            return None
        if any(len(" ".join(cell.text_content().split())) > LONGEST_CELL for cell in table.iter("td", "th")):
            return None
        rows = [list(row.iter("td", "th")) for row in table.iter("tr")]
        return spread(
            [[Cell(self._flat(at), _number(at, "colspan", 1), _number(at, "rowspan", 1)) for at in row] for row in rows]
        )


def _number(element: Element, name: str, otherwise: int) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else otherwise
