"""DOCX. Its XML is walked directly, since the converters lose automatic numbers, charts and double strikes."""

import zipfile
from collections.abc import Iterator

from studybus_services.library.readers.archive import Archive, Element, attribute, local_name
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.equations import write_office_equations
from studybus_services.library.readers.inline import MONOSPACED
from studybus_services.library.readers.office import font_of, is_on, look_of, runs_of, write_chart, write_diagram
from studybus_services.library.readers.pictures import Pictures
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.tables import LONGEST_CELL, Cell
from studybus_services.library.readers.word_styles import WordStyles, by_id, value
from studybus_services.library.reading import Reading

_NOTES = ("footnote", "endnote", "comment")


def read_word(source: Source) -> Reading:
    with zipfile.ZipFile(source.path) as file:
        return _Document(Archive(file), source).read()


class _Document:
    def __init__(self, archive: Archive, source: Source) -> None:
        self._archive, self._source, self._blocks = archive, source, Blocks()
        self._pictures = Pictures(source, self._blocks)
        self._parts = self._links("")
        self._parts |= self._links(self._parts["officeDocument"])
        self._styles = WordStyles(self._part("styles"), self._part("numbering"))
        self._notes = {kind: by_id(self._part(f"{kind}s"), kind, "id") for kind in _NOTES}
        self._bold_is_heading = self._monospaced_is_code = False
        self._capital = ""

    def read(self) -> Reading:
        root = self._part("officeDocument")
        assert root is not None
        written = [paragraph for paragraph in root.iter("{*}p") if paragraph.find(".//{*}t") is not None]
        self._bold_is_heading = not any(map(self._styles.level, written))
        self._monospaced_is_code = sum(map(self._is_monospaced, written)) < 0.9 * len(written)
        self._walk(root)
        return self._pictures.reading("docx")

    def _walk(self, parent: Element) -> None:
        for element in _within(parent, "p", "tbl"):
            if local_name(element) == "tbl":
                self._table(element)
            else:
                self._paragraph(element)

    def _paragraph(self, paragraph: Element) -> None:
        whole, level = self._capital + self._text(paragraph), self._styles.level(paragraph)
        text, mark, self._capital = whole.strip(), self._mark(paragraph), ""
        if attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin"):
            self._capital = whole
        elif level is not None:
            self._blocks.heading(level, text and mark.lstrip(" -") + text)
        elif text and mark:
            self._blocks.item(mark + text)
        elif self._monospaced_is_code and self._is_monospaced(paragraph):
            self._blocks.code_line(whole)
        elif self._bold_is_heading and self._looks_like_heading(paragraph, text):
            self._blocks.heading(1, text)
        else:
            self._blocks.add(text)
        self._attachments(paragraph)

    def _table(self, table: Element) -> None:
        rows = [(row, list(_within(row, "tc"))) for row in _within(table, "tr") if row.find("{*}trPr/{*}del") is None]
        lengths = (sum(len(text.text or "") for text in cell.iter("{*}t")) for _, cells in rows for cell in cells)
        if all(len(cells) == 1 for _, cells in rows) or max(lengths, default=0) > LONGEST_CELL:
            # The table only lays out the page.
            self._walk(table)
            return
        grid: list[list[Cell]] = []
        for row, cells in rows:
            places = [Cell("") for _ in range(min(int(value(row, "trPr/gridBefore") or 0), 64))]
            for element in cells:
                cell = Cell(" ".join(self._mark(inner) + self._text(inner) for inner in _within(element, "p")))
                is_merged = element.find("{*}tcPr/{*}vMerge") is not None and value(element, "tcPr/vMerge") != "restart"
                if is_merged and not cell.text.strip() and grid and len(places) < len(grid[-1]):
                    cell = grid[-1][len(places)]
                places += [cell] * min(int(value(element, "tcPr/gridSpan") or 1), 64)
            grid.append(places)
        self._blocks.table(grid)
        self._attachments(table)

    def _attachments(self, parent: Element) -> None:
        """Text boxes, notes, diagrams, charts and pictures follow the paragraph that holds them."""
        kinds = ("txbxContent", *(f"{kind}Reference" for kind in _NOTES), "relIds", "chart", "blip", "imagedata")
        for element in _within(parent, *kinds):
            name = local_name(element)
            link = attribute(element, "dm") or attribute(element, "embed") or attribute(element, "id") or ""
            if name == "txbxContent":
                self._walk(element)
            elif name.endswith("Reference"):
                note = self._notes[name.removesuffix("Reference")].pop(link, None)
                if note is not None and (text := " ".join(map(self._text, _within(note, "p"))).strip()):
                    self._blocks.add(f"Comment: {text}" if name == "commentReference" else text)
            elif link in self._parts:
                data = self._archive.read(self._parts.pop(link))
                if name in ("chart", "relIds"):
                    (write_chart if name == "chart" else write_diagram)(data, self._blocks)
                else:
                    drawing = next(element.iterancestors("{*}drawing"), element)
                    self._pictures.add(data, attribute(drawing.find(".//{*}docPr"), "descr") or "")

    def _text(self, paragraph: Element) -> str:
        return self._blocks.text_of(runs_of(paragraph, self._styles.of_run))

    def _mark(self, paragraph: Element) -> str:
        is_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None and paragraph.find("{*}r/{*}t") is None
        return "" if is_deleted else self._styles.mark(paragraph)

    def _looks(self, paragraph: Element) -> Iterator[dict[str, Element]]:
        runs = (run for run in _within(paragraph, "r") if (run.findtext("{*}t") or "").strip())
        return (look_of(run, self._styles.of_run) for run in runs)

    def _is_monospaced(self, paragraph: Element) -> bool:
        fonts = (MONOSPACED.search(font_of(look)) for look in self._looks(paragraph))
        return bool(next(fonts, None)) and all(fonts)

    def _looks_like_heading(self, paragraph: Element, text: str) -> bool:
        if not 2 < len(text) < 80 or text.endswith((".", ",", "!", "$")) or "\n" in text:
            return False
        return {is_on(look.get("b")) for look in self._looks(paragraph)} == {True}

    def _part(self, kind: str) -> Element | None:
        if kind not in self._parts:
            return None
        root = self._archive.xml(self._parts[kind])
        write_office_equations(root, self._source)
        return root

    def _links(self, origin: str) -> dict[str, str]:
        """The paths of the entries that `origin` links to, by each link's id and by its kind."""
        folder, slash, name = origin.rpartition("/")
        listing, links = f"{folder}{slash}_rels/{name}.rels", {}
        for link in self._archive.xml(listing) if listing in self._archive else ():
            if (path := self._archive.resolve(origin, link.get("Target", ""))) in self._archive:
                links[link.get("Id", "")] = links[link.get("Type", "").rpartition("/")[2]] = path
        return links


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements with these names, leaving out deleted text and the copies kept for older programs."""
    for child in parent:
        name = local_name(child)
        if name in names:
            yield child
        elif name not in ("del", "moveFrom", "Fallback"):
            yield from _within(child, *names)
