"""ODT and ODP. Their XML is walked directly: pandoc reads no slides, and loses a text's numbers and equations."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from studybus_services.library.readers.archive import Archive, Element, attribute, local_name
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.equations import from_mathml
from studybus_services.library.readers.inline import MONOSPACED, Run, as_drawn
from studybus_services.library.readers.numbering import count_on, numeral
from studybus_services.library.readers.pictures import Pictures, SlidePictures
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.tables import LONGEST_CELL, Cell, spread
from studybus_services.library.reading import Reading

_UNREAD = ("tracked-changes", "forms", "title", "desc", "number", "creator", "date", "ruby-text", "page-thumbnail")
_FURNITURE = ("page-number", "date-time", "footer", "header")
_SET_APART = ("frame", "custom-shape", "g", "rect", "ellipse", "note", "annotation")
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_SPACE = re.compile(r"[ \t\r\n]+")


def read_opendocument(source: Source) -> Reading:
    with zipfile.ZipFile(source.path) as file:
        return _Document(Archive(file), source).read()


class _Document:
    def __init__(self, archive: Archive, source: Source) -> None:
        self._archive, self._source, self._blocks = archive, source, Blocks()
        self._root = archive.xml("content.xml")
        sheets = [archive.xml("styles.xml"), self._root] if "styles.xml" in archive else [self._root]
        styles = [style for sheet in sheets for style in sheet.iter("{*}style", "{*}list-style", "{*}outline-style")]
        self._styles = {(local_name(style), attribute(style, "name")): style for style in styles}
        self._outline = next((style for style in styles if local_name(style) == "outline-style"), None)
        self._slides = self._root.findall("{*}body/{*}presentation/{*}page")
        self._pictures, self._on_slide = Pictures(source, self._blocks), list[bytes]()
        self._counts: defaultdict[Element | None, dict[int, int]] = defaultdict(dict)
        self._equations: dict[Element, str] = {}

    def read(self) -> Reading:
        self._source.check_pages(len(self._slides))
        found = {frame: maths for frame in self._root.iter("{*}frame") if (maths := self._maths(frame)) is not None}
        self._equations = dict(zip(found, from_mathml(list(found.values()), self._source), strict=True))
        if not self._slides:
            self._walk(self._root.findall("{*}body")[0])
            return self._pictures.reading("odt")
        pictures = SlidePictures(self._source, self._blocks)
        for number, slide in enumerate(self._slides, 1):
            self._blocks.page, self._on_slide = number, []
            self._blocks.leave(1)
            for title in [shape for shape in slide if attribute(shape, "class") == "title"]:
                self._blocks.heading(1, " ".join(map(self._text, title.iter("{*}p"))))
                slide.remove(title)
            self._walk(slide)
            pictures.add(number, self._on_slide)
        return pictures.reading("odp", len(self._slides))

    def _walk(self, element: Element) -> None:
        name = local_name(element)
        if name in _UNREAD or attribute(element, "class") in _FURNITURE or attribute(element, "display") == "none":
            return
        if element in self._equations:
            self._blocks.add(self._equations[element])
        elif name in ("p", "h"):
            self._paragraph(element)
        elif name == "image":
            self._image(element)
        elif name == "object":
            self._chart(element)
        elif name == "annotation":
            self._blocks.add(f"Comment: {' '.join(map(self._text, element.iter('{*}p')))}")
        elif name != "table" or not self._table(element):
            for child in element:
                if name != "note" or local_name(child) != "note-citation":
                    self._walk(child)

    def _paragraph(self, paragraph: Element) -> None:
        text, mark = self._text(paragraph), self._mark(paragraph)
        if local_name(paragraph) == "h" or self._look(paragraph).get("style") == "Title":
            level = int(attribute(paragraph, "outline-level") or local_name(paragraph) == "h")
            self._blocks.heading(level, text.strip() and mark.lstrip(" -") + text)
        elif mark and text.strip():
            self._blocks.item(mark + text.strip())
        elif MONOSPACED.search(self._look(paragraph).get("font", "")):
            self._blocks.code_line(text)
        else:
            self._blocks.add(text.strip())
        self._attachments(paragraph)

    def _attachments(self, parent: Element) -> None:
        for child in parent:
            if child not in self._equations:
                (self._walk if local_name(child) in _SET_APART else self._attachments)(child)

    def _table(self, table: Element) -> bool:
        """False for one that only lays out the page."""
        rows = [
            row.findall("{*}table-cell")
            for row in table.iter("{*}table-row")
            if next(row.iterancestors("{*}table")) is table
        ]
        lengths = (len("".join(cell.itertext())) for row in rows for cell in row)
        if all(len(row) < 2 for row in rows) or max(lengths) > LONGEST_CELL:
            return False
        self._blocks.table(spread([[cell for element in row for cell in self._cells(element)] for row in rows]))
        self._attachments(table)
        return True

    def _cells(self, element: Element) -> list[Cell]:
        apart = [f"{{*}}{name}" for name in _SET_APART]
        own = [inner for inner in element.iter("{*}p", "{*}h") if _depth(inner, *apart) == _depth(element, *apart)]
        text = " ".join(self._mark(paragraph) + self._text(paragraph) for paragraph in own)
        across, down, times = (
            int(attribute(element, f"number-{name}") or 1)
            for name in ("columns-spanned", "rows-spanned", "columns-repeated")
        )
        return [Cell(text, across, down) for _ in range(min(times, 64))]

    def _image(self, image: Element) -> None:
        frame, path = image.getparent(), self._archive.resolve("", attribute(image, "href") or "")
        # After a table, a chart or a drawing, it is only their likeness.
        if frame is None or path not in self._archive or local_name(image.getprevious()) in ("table", "object"):
            return
        data, description = self._archive.read(path), frame.findtext("{*}desc") or frame.findtext("{*}title") or ""
        if self._slides:
            self._blocks.figure(data, description)
            self._on_slide.append(data)
        else:
            self._pictures.add(data, description)

    def _chart(self, link: Element) -> None:
        embedded = self._embedded(link)
        for part in () if embedded is None else embedded.findall(".//{*}chart/{*}title/{*}p"):
            self._paragraph(part)
        for table in () if embedded is None else embedded.findall(".//{*}chart/{*}table"):
            self._table(table)

    def _maths(self, frame: Element) -> Element | None:
        link = frame.find("{*}object")
        embedded = None if link is None else self._embedded(link)
        return embedded if local_name(embedded) == "math" else frame.find("{*}object/{*}math")

    def _embedded(self, link: Element) -> Element | None:
        path = self._archive.resolve("", f"{attribute(link, 'href')}/content.xml")
        return self._archive.xml(path) if path in self._archive else None

    def _mark(self, paragraph: Element) -> str:
        """Its indented number or dash, if it has one. Each paragraph is asked once, in order."""
        item, lists = paragraph.getparent(), list(paragraph.iterancestors("{*}list"))
        if item is not None and local_name(item) == "list-item" and item.find("*") is paragraph:
            depth, name = len(lists) - 1, attribute(lists[-1], "style-name")
            counted = design = self._styles.get(("list-style", name), self._styles.get(("outline-style", name)))
            goes_on = attribute(lists[-1], "continue-numbering") == "true" or bool(
                attribute(lists[-1], "continue-list")
            )
            if self._slides:
                # Impress starts a list wherever the style changes, and counts on through those that touch.
                before = lists[-1].getprevious()
                goes_on, counted = before is not None and local_name(before) == "list", lists[-1].getparent()
            if not goes_on and next(lists[-1].iter("{*}p", "{*}h")) is paragraph:
                self._counts[counted].clear()
        elif local_name(paragraph) == "h" and attribute(paragraph, "is-list-header") != "true":
            depth, design, item = int(attribute(paragraph, "outline-level") or 1) - 1, self._outline, paragraph
            counted = design
        else:
            return ""
        levels = {int(attribute(level, "level") or 1) - 1: level for level in (() if design is None else design)}
        level, counts, indent = levels.get(depth), self._counts[counted], "  " * min(depth, 9)
        count_on(counts, depth, int(attribute(level, "start-value") or 1))
        counts[depth] = int(attribute(item, "start-value") or counts[depth])
        if not attribute(level, "num-format"):
            if self._slides:
                del counts[depth]
            return f"{indent}- "
        shown = range(depth + 1 - min(int(attribute(level, "display-levels") or 1), 10), depth + 1)
        styles = {at: style for at in shown if (style := attribute(levels.get(at), "num-format"))}
        label = ".".join(numeral(counts.setdefault(at, 1), style) for at, style in styles.items())
        return f"{indent}{attribute(level, 'num-prefix') or ''}{label}{attribute(level, 'num-suffix') or ''} "

    def _text(self, paragraph: Element) -> str:
        return self._blocks.text_of(self._runs(paragraph, {}))

    def _runs(self, element: Element, look: dict[str, str]) -> Iterator[Run]:
        look = look | self._look(element)
        if look.get("display") == "none":
            return
        place = (look.get("text-position") or "0").split()[0]
        shift = -1 if place == "sub" or place.startswith("-") else int(bool(place.strip("0.%")))
        is_struck = look.get("text-line-through-style", "none") != "none"

        def run(text: str | None) -> Run:
            return Run(as_drawn(_SPACE.sub(" ", text or ""), look.get("font", "")), shift, is_struck)

        yield run(element.text)
        for child in element:
            name = local_name(child)
            if child in self._equations:
                yield Run(self._equations[child])
            elif name == "s" or name in _CHARACTERS:
                yield Run(_CHARACTERS.get(name) or " " * min(int(attribute(child, "c") or 1), 200), shift, is_struck)
            elif name not in _SET_APART and name not in _UNREAD:
                yield from self._runs(child, look)
            yield run(child.tail)

    def _look(self, element: Element) -> dict[str, str]:
        """The text properties of its style and of those that it is based on, and the nearest named style."""
        look: dict[str, str] = {}
        name, seen = attribute(element, "style-name"), set[str]()
        while name and name not in seen and (style := self._styles.get(("style", name))) is not None:
            seen.add(name)
            own = {
                key.rpartition("}")[2]: value
                for part in style.findall("{*}text-properties")
                for key, value in part.items()
            }
            if font := own.get("font-name") or own.get("font-family"):
                own["font"] = font.strip("'").rstrip("1")
            if local_name(style.getparent()) == "styles":
                own["style"] = name
            look, name = own | look, attribute(style, "parent-style-name")
        return look


def _depth(element: Element, *tags: str) -> int:
    return len(list(element.iterancestors(*tags)))
