"""DOCX. Its XML is walked directly, since python-docx passes over text boxes, footnotes and tracked insertions."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator

from studybus_services.library.readers.archive import Archive, Element, attribute, local_name
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.ocr import Ocr
from studybus_services.library.readers.office import chart_rows, diagram_text, paragraph_text
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading

_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_LONGEST_CELL = 1500


def read_word(source: Source) -> Reading:
    with zipfile.ZipFile(source.path) as file:
        return _Document(Archive(file), Ocr(source)).read()


class _Document:
    def __init__(self, archive: Archive, ocr: Ocr) -> None:
        self._archive, self._ocr, self._blocks = archive, ocr, Blocks()
        self._path = self._links("")["officeDocument"]
        self._parts = self._links(self._path)
        self._styles = self._by_id("styles", "style", "styleId")
        self._lists = self._by_id("numbering", "num", "numId")
        self._list_kinds = self._by_id("numbering", "abstractNum", "abstractNumId")
        self._notes = {kind: self._by_id(f"{kind}s", kind, "id") for kind in ("footnote", "endnote")}
        self._counts: Counter[tuple[str, int]] = Counter()
        self._pictures = 0
        self._read_pictures: list[int] = []
        self._bold_is_heading = False

    def read(self) -> Reading:
        root = self._archive.xml(self._path)
        self._bold_is_heading = not any(self._level(paragraph) for paragraph in root.iter("{*}p"))
        self._walk(root)
        if self._pictures and not self._blocks.found:
            raise self._ocr.refusal()
        unread = [number for number in range(1, self._pictures + 1) if number not in self._read_pictures]
        notices = self._ocr.notices("picture", read=self._read_pictures, unread=unread)
        return Reading(format="docx", blocks=self._blocks.found, notices=notices)

    def _walk(self, parent: Element) -> None:
        for element in _within(parent, "p", "tbl"):
            if local_name(element) == "tbl":
                self._table(element)
            else:
                self._paragraph(element)

    def _paragraph(self, paragraph: Element) -> None:
        text, level = paragraph_text(paragraph).strip(), self._level(paragraph)
        if level is not None:
            self._blocks.heading(level, text)
        elif text and (mark := self._list_mark(paragraph)):
            self._blocks.item(mark + text)
        elif self._bold_is_heading and _looks_like_heading(paragraph, text):
            self._blocks.heading(1, text)
        else:
            self._blocks.add(text)
        self._attachments(paragraph)

    def _table(self, table: Element) -> None:
        rows: list[list[str]] = []
        for row in _within(table, "tr"):
            cells: list[str] = []
            for cell in _within(row, "tc"):
                text = " ".join(map(paragraph_text, _within(cell, "p")))
                if cell.find("{*}tcPr/{*}vMerge") is not None and not text.strip() and rows:
                    text = "".join(rows[-1][len(cells) : len(cells) + 1])
                cells += [text] + [""] * (min(int(_value(cell, "tcPr/gridSpan") or 1), 64) - 1)
            rows.append(cells)
        if all(len(cells) == 1 for cells in rows) or any(len(text) > _LONGEST_CELL for row in rows for text in row):
            # The table only lays out the page.
            self._walk(table)
        else:
            self._blocks.table(rows)
            self._attachments(table)

    def _attachments(self, parent: Element) -> None:
        """Text boxes, notes, diagrams, charts and pictures follow the paragraph that holds them."""
        kinds = ("txbxContent", "footnoteReference", "endnoteReference", "relIds", "chart", "blip", "imagedata")
        for element in _within(parent, *kinds):
            name = local_name(element)
            link = attribute(element, "dm") or attribute(element, "embed") or attribute(element, "id") or ""
            if name == "txbxContent":
                self._walk(element)
            elif name.endswith("Reference"):
                note = self._notes[name.removesuffix("Reference")].pop(link, None)
                if note is not None:
                    self._blocks.add(" ".join(map(paragraph_text, _within(note, "p"))).strip())
            elif link in self._parts:
                self._drawing(name, self._archive.read(self._parts.pop(link)))

    def _drawing(self, name: str, data: bytes) -> None:
        if name == "chart":
            title, rows = chart_rows(data)
            self._blocks.add(title)
            self._blocks.table(rows)
        elif name == "relIds":
            for label in diagram_text(data):
                self._blocks.item(f"- {label}")
        else:
            self._pictures += 1
            paragraphs = self._ocr.read(data)
            self._read_pictures += [self._pictures] if paragraphs else []
            for text in paragraphs:
                self._blocks.add(text)

    def _level(self, paragraph: Element) -> int | None:
        for holder in self._with_styles(paragraph):
            if named := _HEADING_STYLE.fullmatch(_value(holder, "name") or ""):
                return int(named[1] or 0)
            if level := _value(holder, "pPr/outlineLvl"):
                return int(level) + 1 if int(level) < 9 else None
        return None

    def _list_mark(self, paragraph: Element) -> str:
        numbers = (_value(holder, "pPr/numPr/numId") for holder in self._with_styles(paragraph))
        number = next(filter(None, numbers), "")
        if number not in self._lists:
            return ""
        depth = min(int(_value(paragraph, "pPr/numPr/ilvl") or 0), 8)
        kind = self._list_kinds.get(_value(self._lists[number], "abstractNumId") or "")
        level = next(iter([] if kind is None else kind.findall("{*}lvl")[depth:]), paragraph)
        self._counts[number, depth] += 1
        del self._counts[number, depth + 1]
        count = self._counts[number, depth] + int(_value(level, "start") or 1) - 1
        letter = chr(ord("a") + (count - 1) % 26)
        marks = {"bullet": "-", "none": "-", "lowerLetter": f"{letter})", "upperLetter": f"{letter.upper()})"}
        return f"{'  ' * depth}{marks.get(_value(level, 'numFmt') or 'bullet', f'{count}.')} "

    def _with_styles(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and those that the style is based on."""
        chain, name = [paragraph], _value(paragraph, "pPr/pStyle")
        while name in self._styles and self._styles[name] not in chain:
            chain.append(self._styles[name])
            name = _value(chain[-1], "basedOn")
        return chain

    def _links(self, origin: str) -> dict[str, str]:
        """The paths of the entries that `origin` links to, by each link's id and by its kind."""
        folder, slash, name = origin.rpartition("/")
        listing, links = f"{folder}{slash}_rels/{name}.rels", {}
        for link in self._archive.xml(listing) if listing in self._archive else ():
            if (path := self._archive.resolve(origin, link.get("Target", ""))) in self._archive:
                links[link.get("Id", "")] = links[link.get("Type", "").rpartition("/")[2]] = path
        return links

    def _by_id(self, part: str, tag: str, key: str) -> dict[str, Element]:
        found = self._archive.xml(self._parts[part]).iterchildren(f"{{*}}{tag}") if part in self._parts else ()
        return {attribute(element, key) or "": element for element in found}


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, leaving out deleted text and the copies kept for older programs."""
    for child in parent:
        name = local_name(child)
        if name in names:
            yield child
        elif name not in ("del", "moveFrom", "Fallback"):
            yield from _within(child, *names)


def _value(element: Element, path: str) -> str | None:
    return attribute(element.find("{*}" + path.replace("/", "/{*}")), "val")


def _looks_like_heading(paragraph: Element, text: str) -> bool:
    if not 2 < len(text) < 80 or text.endswith((".", ",", "!")) or "\n" in text:
        return False
    runs = [run for run in paragraph.iter("{*}r") if paragraph_text(run).strip()]
    return all(run.find("{*}rPr/{*}b") is not None and _value(run, "rPr/b") not in ("0", "false") for run in runs)
