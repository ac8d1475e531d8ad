"""What kind of file it is. Its content decides, and its name only where the content cannot."""

import re
import zipfile
import zlib
from pathlib import PurePath
from typing import Literal

from studybus_services.library.readers.source import Source

Kind = Literal[
    "pdf",
    "docx",
    "pptx",
    "opendocument",
    "sheets",
    "rtf",
    "latex",
    "notebook",
    "epub",
    "picture",
    "mhtml",
    "html",
    "subtitles",
    "markdown",
    "csv",
    "text",
]

_NAMED: dict[Kind, str] = {
    "pdf": ".pdf",
    "docx": ".docx .docm .dotx",
    "pptx": ".pptx .pptm .ppsx .potx",
    "opendocument": ".odt .ott .odp .otp",
    "sheets": ".xlsx .xlsm .xls .ods",
    "rtf": ".rtf",
    "latex": ".tex .latex .ltx",
    "notebook": ".ipynb",
    "epub": ".epub",
    "picture": ".heic .heif",
    "mhtml": ".mht .mhtml",
    "html": ".html .htm .xhtml",
    "subtitles": ".srt .vtt",
    "markdown": ".md .markdown .mdown .mdx .rmd .qmd",
    "csv": ".csv .tsv",
    "text": ".txt .text .rst .org .adoc",
}
KINDS: dict[str, Kind] = {suffix: kind for kind, suffixes in _NAMED.items() for suffix in suffixes.split()}

_OTHERS = {
    ".doc .dot .wps .wpd": "Open it in Word or LibreOffice, save it as DOCX or PDF, and add that.",
    ".ppt .pps": "Open it in PowerPoint or LibreOffice, save it as PPTX or PDF, and add that.",
    ".pages .key .numbers .one .goodnotes .note .xps .djvu .odg": "Export it as PDF from its program, and add that.",
    ".gdoc .gslides .gsheet .url .webloc .lnk": "It is only a link: download the document as PDF, and add that.",
    ".webarchive": "Save the page as HTML or PDF, and add that.",
    ".mobi .azw .azw3 .kfx": "Add an EPUB or PDF copy of the book.",
    ".zip .rar .7z .tar .gz .tgz": "Unpack it, and add the folder.",
    ".mp3 .m4a .wav .ogg .flac .mp4 .mov .mkv .webm .avi": "Add its subtitles (SRT or VTT) or a transcript.",
    ".apkg .colpkg": "It is a deck of cards: import it under Cards.",
    ".svg": "Save it as JPEG or PNG, and add that.",
}
_ADVICE = {suffix: advice for suffixes, advice in _OTHERS.items() for suffix in suffixes.split()}
_USUAL_ADVICE = "Save it as PDF, DOCX, PPTX, EPUB, HTML or text, and add that."

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP|BM.{4}\x00{4}|.{4}ftyp(?:hei[cxms]|mif1|avif)",
    re.DOTALL,
)
# As cameras, phones and scanners name their files.
_PHOTO = re.compile(
    r"(?:(?:img|pxl|dsc[nf]?|scan|photo|page|whatsapp image)[\W_]*\d.*|\d{8}[_-]\d{6}.*)\.jpe?g", re.IGNORECASE
)
_PDF = re.compile(rb"%PDF-\d\.\d")
_PAGE = re.compile(rb"\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_CUE = re.compile(rb"\s*(?:WEBVTT\b|\d+\s+\d+:\d\d:\d\d[.,]\d+ *-->)")
_BINARY = ("pdf", "docx", "pptx", "opendocument", "sheets", "epub", "picture")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIPPED: dict[str, Kind] = {"word/": "docx", "ppt/": "pptx", "xl/": "sheets", "meta-inf/container.xml": "epub"}
_OPEN_DOCUMENTS: dict[bytes, Kind] = {
    b"text": "opendocument",
    b"presentation": "opendocument",
    b"spreadsheet": "sheets",
}


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def is_photo(name: str) -> bool:
    """Whether it is likely to show a page or a board, unlike the pictures that notes or a saved page link to."""
    path = PurePath(name)
    return _PHOTO.fullmatch(path.name) is not None and not path.parent.name.endswith("_files")


def recognise(source: Source) -> Kind:
    suffix = suffix_of(source.name)
    named = KINDS.get(suffix)
    with source.path.open("rb") as file:
        head = file.read(4096)
    if _PDF.match(head.lstrip()) or (named in ("pdf", None) and _PDF.search(head)):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return _zipped(source, suffix)
    if _PICTURE.match(head):
        return "picture"
    if head.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in source.path.read_bytes():
            raise source.locked()
        if named == "sheets":
            return "sheets"
        raise _other(source, {"docx": ".doc", "pptx": ".ppt"}.get(named or "", suffix))
    if head.startswith(b"{\\rtf"):
        return "rtf"
    # Without marks and zeros, the ASCII of any encoding looks alike.
    start = head.replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    if named != "markdown" and _PAGE.match(start):
        # Some sites export a table as a web page under Excel's name.
        if named in _BINARY and suffix != ".xls":
            # Most often a sign-in page, saved in the place of the download.
            raise source.refusal("is a web page. Download the document again or, to add the page, rename it to .html.")
        return "html"
    if re.search(rb"(?im)^content-type: *multipart/related", start) and named in ("mhtml", "html", None):
        return "mhtml"
    if _CUE.match(start):
        return "subtitles"
    if suffix in _ADVICE:
        raise _other(source, suffix)
    if named in _BINARY and start.strip():
        # Read as text, a server's "Not found" would pass for the document.
        raise source.damaged()
    if named is None and re.search(rb"(?m)^\\documentclass\b", start):
        return "latex"
    return named if named in ("html", "subtitles", "markdown", "csv", "latex", "notebook") and start.strip() else "text"


def not_text(source: Source) -> Exception:
    return source.refusal(f"is not text, nor any kind of document that can be read. {_USUAL_ADVICE}")


def _zipped(source: Source, suffix: str) -> Kind:
    try:
        with zipfile.ZipFile(source.path) as archive:
            names = [name.replace("\\", "/").lower() for name in archive.namelist()]
            kinds = [kind for start, kind in _ZIPPED.items() if any(name.startswith(start) for name in names)]
            if "meta-inf/manifest.xml" in names and {"content.xml", "encrypted-package"} & set(names):
                source.check_unpacked(archive)
                kinds = _open_document(source, archive)
            elif kinds and kinds[0] != "epub" and "[content_types].xml" not in names:
                kinds = []
            if not kinds:
                raise _other(source, suffix)
            source.check_unpacked(archive)
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise source.locked()
    except (zipfile.BadZipFile, zlib.error, RuntimeError):
        raise (_other(source, suffix) if suffix in _ADVICE else source.damaged()) from None
    return kinds[0]


def _open_document(source: Source, archive: zipfile.ZipFile) -> list[Kind]:
    name = next(name for name in archive.namelist() if name.replace("\\", "/").lower() == "meta-inf/manifest.xml")
    with archive.open(name) as file:
        manifest = file.read(2**20)
    if b"encryption-data" in manifest:
        raise source.locked()
    entry = re.search(rb"""<[^<>]*full-path=["']/["'][^<>]*>""", manifest)
    return [kind for word, kind in _OPEN_DOCUMENTS.items() if entry and b"opendocument." + word in entry[0]]


def _other(source: Source, suffix: str) -> Exception:
    kind = f"a {suffix} file, which" if suffix in _ADVICE else "a kind of file that"
    return source.refusal(f"is {kind} cannot be read. {_ADVICE.get(suffix, _USUAL_ADVICE)}")
