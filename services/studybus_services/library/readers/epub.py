"""EPUB: a book's web pages, in the order of its spine."""

import zipfile
from functools import partial

from lxml.html import HtmlElement

from studybus.text.decoding import decode
from studybus_services.library.readers.archive import Archive, Element, attribute
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.markup import apply_styles, parse_html, write_blocks
from studybus_services.library.readers.ocr import Ocr
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Reading


def read_epub(source: Source) -> Reading:
    with zipfile.ZipFile(source.path) as file:
        archive = Archive(file)
        origin = archive.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
        package = archive.xml(origin)
        paths = {item.get("id"): archive.resolve(origin, item.get("href", "")) for item in package.iter("{*}item")}
        spine = list(dict.fromkeys(paths.get(entry.get("idref"), "") for entry in package.iter("{*}itemref")))
        if _encrypted(archive) & set(spine):
            raise source.copy_protected()
        titles = _titles(archive, package, paths)
        blocks, ocr, read, unread, count = Blocks(), Ocr(source), list[int](), list[int](), 0
        for path in (path for path in spine if path in archive):
            root, before = _page(archive, path), len(blocks.found)
            for element in root.xpath("//nav | //*[@role='doc-pagebreak' or @*[name()='epub:type']='pagebreak']"):
                element.drop_tree()
            if path in titles and not root.xpath("//h1 | //h2 | //h3"):
                blocks.enter(1, titles[path])
            for sheet in {archive.resolve(path, link) for link in root.xpath("//link[@rel='stylesheet']/@href")}:
                apply_styles(root, archive.read(sheet).decode("latin-1") if sheet in archive else "")
            write_blocks(
                root,
                blocks,
                source,
                None if path == spine[0] and len(spine) > 1 else partial(_keep, archive, blocks, path),
            )
            links = root.xpath("//img/@src | //image/@*[name()='xlink:href' or name()='href']")
            # A page that is only a picture may be a scan; the first is the cover.
            for link in links if len(blocks.found) == before and path != spine[0] else ():
                picture, count = archive.resolve(path, link), count + 1
                was_read = picture in archive and ocr.write(archive.read(picture), blocks)
                if was_read is not None:
                    (read if was_read else unread).append(count)
        missing = sum(path not in archive for path in spine)
    if not blocks.found and (unread or missing):
        raise ocr.refusal() if unread else source.damaged()
    notices = ocr.notices("full-page picture", read=read, unread=unread)
    if missing:
        notices.append(f"The file lacks {missing} of the book's {len(spine)} parts.")
    return blocks.reading("epub", notices)


def _page(archive: Archive, path: str) -> HtmlElement:
    return parse_html(decode(archive.read(path)))


def _keep(archive: Archive, blocks: Blocks, page: str, link: str, description: str) -> None:
    if (path := archive.resolve(page, link)) in archive:
        blocks.figure(archive.read(path), description)


def _encrypted(archive: Archive) -> set[str]:
    """Fonts are often listed here in a book that anyone may read."""
    if "META-INF/encryption.xml" not in archive:
        return set()
    entries = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    return {archive.resolve("", entry.get("URI", "")) for entry in entries}


def _titles(archive: Archive, package: Element, paths: dict[str | None, str]) -> dict[str, str]:
    """Each page's name in the table of contents, for books that mark no headings."""
    links: list[tuple[str, str | None, str | None]] = []
    for item in package.iter("{*}item"):
        path = paths[item.get("id")]
        if path in archive and "nav" in item.get("properties", "").split():
            anchors = _page(archive, path).xpath("(//nav)[1]//a")
            links += [(path, anchor.get("href"), anchor.text_content()) for anchor in anchors]
        elif path in archive and path.endswith(".ncx"):
            points = _page(archive, path).iter("navpoint")
            links += [(path, attribute(point.find(".//content"), "src"), point.findtext(".//text")) for point in points]
    return {
        archive.resolve(path, link): " ".join(title.split())[:200]
        for path, link, title in reversed(links)
        if link and title and title.strip()
    }
