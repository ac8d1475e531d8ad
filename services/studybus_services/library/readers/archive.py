"""The zipped XML that DOCX, ODT and EPUB files are made of."""

import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

Element = etree._Element


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True))


def local_name(element: Element | None) -> str:
    return element.tag.rpartition("}")[2] if element is not None and isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str | None:
    """In any namespace: the strict and the usual Office formats differ only in those."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self._names = {name.replace("\\", "/").lower(): name for name in file.namelist()}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._names

    def read(self, path: str) -> bytes:
        return self._file.read(self._names[path.lower()])

    def xml(self, path: str) -> Element:
        return parse_xml(self.read(path))

    def resolve(self, origin: str, link: str) -> str:
        """The path of what the entry at `origin` links to."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), link.partition("#")[0])).lstrip("/")
        return path if path in self else unquote(path)
