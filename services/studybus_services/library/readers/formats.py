"""What kind of file it is. Its content decides, and its name only where the content cannot."""

import re
import zipfile
from pathlib import PurePath
from typing import Literal

from studybus_services.library.readers.source import Source

Kind = Literal["pdf", "docx", "pptx", "epub", "picture", "mhtml", "html", "subtitles", "markdown", "text"]

_NAMED: dict[Kind, str] = {
    "pdf": ".pdf",
    "docx": ".docx .docm .dotx",
    "pptx": ".pptx .pptm .ppsx .potx",
    "epub": ".epub",
    "mhtml": ".mht .mhtml",
    "html": ".html .htm .xhtml",
    "subtitles": ".srt .vtt",
    "markdown": ".md .markdown .mdown .mdx .rmd .qmd",
    "text": ".txt .text .rst .org .adoc .tex .csv .tsv",
}
KINDS: dict[str, Kind] = {suffix: kind for kind, suffixes in _NAMED.items() for suffix in suffixes.split()}

_OTHERS = {
    ".doc .dot .rtf .odt .wps .wpd": "Open it in Word or LibreOffice, save it as DOCX or PDF, and add that.",
    ".ppt .pps .odp": "Open it in PowerPoint or LibreOffice, save it as PPTX or PDF, and add that.",
    ".pages .key .numbers .one .goodnotes .note .xps .djvu": "Export it as PDF from its program, and add that.",
    ".xls .xlsx .xlsm .ods": "Save the sheet as CSV or PDF, and add that.",
    ".gdoc .gslides .gsheet .url .webloc .lnk": "It is only a link: download the document as PDF, and add that.",
    ".webarchive": "Save the page as HTML or PDF, and add that.",
    ".mobi .azw .azw3 .kfx": "Add an EPUB or PDF copy of the book.",
    ".zip .rar .7z .tar .gz .tgz": "Unpack it, and add the folder.",
    ".mp3 .m4a .wav .ogg .flac .mp4 .mov .mkv .webm .avi": "Add its subtitles (SRT or VTT) or a transcript.",
    ".heic .heif .svg": "Save it as JPEG or PNG, and add that.",
}
_ADVICE = {suffix: advice for suffixes, advice in _OTHERS.items() for suffix in suffixes.split()}
_USUAL_ADVICE = "Save it as PDF, DOCX, PPTX, EPUB, HTML or text, and add that."

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP|BM.{4}\x00{4}", re.DOTALL)
_PDF = re.compile(rb"%PDF-\d\.\d")
_PAGE = re.compile(rb"\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_CUE = re.compile(rb"\s*(?:WEBVTT\b|\d+\s+\d+:\d\d:\d\d[.,]\d+ *-->)")
_BINARY = ("pdf", "docx", "pptx", "epub")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIPPED: dict[str, Kind] = {"word/": "docx", "ppt/": "pptx", "meta-inf/container.xml": "epub"}


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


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
        raise _other(source, {"docx": ".doc", "pptx": ".ppt"}.get(named or "", suffix))
    if head.startswith(b"{\\rtf"):
        raise _other(source, ".rtf")
    # Without marks and zeros, the ASCII of any encoding looks alike.
    start = head.replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    if named != "markdown" and _PAGE.match(start):
        if named in _BINARY:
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
    return named if named in ("html", "subtitles", "markdown") else "text"


def not_text(source: Source) -> Exception:
    return source.refusal(f"is not text, nor any kind of document that can be read. {_USUAL_ADVICE}")


def _zipped(source: Source, suffix: str) -> Kind:
    try:
        with zipfile.ZipFile(source.path) as archive:
            names = [name.replace("\\", "/").lower() for name in archive.namelist()]
            kinds = [kind for start, kind in _ZIPPED.items() if any(name.startswith(start) for name in names)]
            if not kinds or (kinds[0] != "epub" and "[content_types].xml" not in names):
                raise _other(source, suffix)
            source.check_unpacked(archive)
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise source.locked()
    except zipfile.BadZipFile:
        raise (_other(source, suffix) if suffix in _ADVICE else source.damaged()) from None
    return kinds[0]


def _other(source: Source, suffix: str) -> Exception:
    kind = f"a {suffix} file, which" if suffix in _ADVICE else "a kind of file that"
    return source.refusal(f"is {kind} cannot be read. {_ADVICE.get(suffix, _USUAL_ADVICE)}")
