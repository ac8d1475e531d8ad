"""HTML's headings, paragraphs, lists and tables as blocks."""

import re

from lxml import etree, html

from studybus.text.decoding import decode
from studybus_services.library.readers.blocks import Blocks, lowered, raised

Element = html.HtmlElement

_DECLARED = re.compile(rb"""<(?:meta|\?xml)\b[^>]{0,300}?(?:charset|encoding)\s*=\s*["']?\s*([\w-]+)""", re.IGNORECASE)
_XML_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NOT_TEXT = frozenset(
    ["head", "title", "script", "style", "template", "svg", "iframe", "select", "textarea", "rt", "rp", "annotation"]
)
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    header hr legend li main nav ol p section summary table td th tr ul""".split()  # noqa: SIM905
)
_NOTE_MARK = re.compile(r"(?:\s*\[[^\]]{1,25}\])+\s*")
_LONGEST_CELL = 1500


def parse_html(data: bytes, charset: str | None = None) -> Element:
    declared = _DECLARED.search(data[:16384])
    text = decode(data, declared=charset or (declared[1].decode() if declared else None))
    # An HTML parser takes all that follows <title/> for the title, and may drop what follows </html>.
    text = _PAGE_END.sub("", _SELF_CLOSED.sub("", _XML_DECLARATION.sub("", _NOT_XML.sub(" ", text))))
    parser = html.HTMLParser(huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        return html.document_fromstring(text, parser)
    except etree.ParserError:
        return html.Element("html")


def write_blocks(root: Element, blocks: Blocks) -> None:
    writer = _Writer(blocks)
    writer.walk(root)
    writer.flush()


def flat_text(element: Element) -> str:
    blocks = Blocks()
    writer = _Writer(blocks)
    writer.walk_inside(element)
    writer.flush()
    return " ".join(word for block in blocks.found for word in block.text.split())


class _Writer:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._pieces: list[str] = []
        self._mark = ""
        self._counts: dict[Element | None, int] = {}

    def walk(self, element: Element) -> None:
        tag = element.tag
        if tag in _NOT_TEXT:
            return
        if (inline := _inline(element)) is not None:
            self._pieces.append(inline)
        elif tag in _HEADINGS and not element.xpath(".//p | .//table | .//ul"):
            self.flush()
            self._blocks.heading(int(str(tag)[1]), flat_text(element).rstrip("¶§ "))
        elif tag == "pre":
            self.flush()
            for line_break in element.iter("br"):
                line_break.tail = f"\n{line_break.tail or ''}"
            self._blocks.add(element.text_content().strip("\n").rstrip())
        elif tag == "table" and (rows := _rows(element)):
            self.flush()
            self._blocks.add(" ".join(map(flat_text, element.findall("caption"))))
            self._blocks.table(rows)
        elif tag in _BLOCKS or tag in _HEADINGS:
            self.flush()
            if tag == "li":
                self._mark = self._list_mark(element)
            self.walk_inside(element)
            self.flush()
            self._mark = "" if tag == "li" else self._mark
        else:
            self.walk_inside(element)

    def walk_inside(self, element: Element) -> None:
        self._pieces.append((element.text or "").replace("\n", " "))
        for child in element:
            self.walk(child)
            self._pieces.append((child.tail or "").replace("\n", " "))

    def flush(self) -> None:
        text = "\n".join(" ".join(line.split()) for line in "".join(self._pieces).split("\n")).strip()
        self._pieces = []
        for paragraph in re.split(r"\n{2,}", text) if text else ():
            if self._mark:
                self._blocks.item(self._mark + paragraph)
            else:
                self._blocks.add(paragraph)
            self._mark = ""

    def _list_mark(self, item: Element) -> str:
        parent = item.getparent()
        indent = "  " * max(0, len(list(item.iterancestors("ul", "ol"))) - 1)
        if parent is None or parent.tag != "ol":
            return f"{indent}- "
        self._counts[parent] = self._counts.get(parent, _number(parent, "start") - 1) + 1
        return f"{indent}{self._counts[parent]}. "


def _inline(element: Element) -> str | None:
    """The text of an element that does not read as its content does."""
    if element.tag == "br":
        return "\n"
    if element.tag == "sup":
        text = flat_text(element)
        # A note's mark, such as [3], would pass for one of our own citations.
        return "" if _NOTE_MARK.fullmatch(text) else raised(text)
    if element.tag == "sub":
        return lowered(flat_text(element))
    if element.tag == "math":
        source = element.get("alttext") or element.findtext(".//annotation[@encoding='application/x-tex']")
        return f"${' '.join(source.split())}$" if source else _formula(element)
    return None


def _formula(element: Element) -> str:
    if str(element.tag).startswith("annotation"):
        return ""
    parts = [_formula(child) for child in element]
    sign = {"mfrac": "/", "msup": "^", "msub": "_"}.get(str(element.tag))
    if sign:
        return sign.join(part if part.isalnum() else f"({part})" for part in parts)
    text = (element.text or "").strip() + "".join(parts)
    return f"√({text})" if element.tag == "msqrt" else text


def _rows(table: Element) -> list[list[str]] | None:
    """None for a table that only lays out the page."""
    if table.xpath(".//table | .//h1 | .//h2 | .//h3 | .//pre") or not table.xpath(".//tr[count(td | th) > 1]"):
        return None
    rows: list[list[str]] = []
    carried: dict[tuple[int, int], str] = {}
    for number, row in enumerate(table.iter("tr")):
        cells: list[str] = []
        for cell in row.iter("td", "th"):
            while (number, len(cells)) in carried:
                cells.append(carried.pop((number, len(cells))))
            if len(text := flat_text(cell)) > _LONGEST_CELL:
                return None
            carried |= {(number + below, len(cells)): text for below in range(1, min(_number(cell, "rowspan"), 100))}
            cells += [text] + [""] * (min(_number(cell, "colspan"), 20) - 1)
        while (number, len(cells)) in carried:
            cells.append(carried.pop((number, len(cells))))
        rows.append(cells)
    return rows


def _number(element: Element, name: str) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else 1
