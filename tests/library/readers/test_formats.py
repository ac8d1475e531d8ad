import random

import pytest

from studybus_services.library.readers import is_supported
from studybus_services.library.reading import Unreadable
from tests.library.readers.files import Text, pdf, zipped

OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(600)
NOISE = random.Random(0).randbytes(3000)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.txt", pdf([Text("Tides")]), "pdf"),
        ("download", pdf([Text("Tides")]), "pdf"),
        ("a.doc", "<html><p>Tides", "html"),
        ("NOTES", "Tides", "text"),
        ("A.MD", "A PDF starts with %PDF-1.7", "markdown"),
    ],
    ids=range(5),
)
def test_content_decides_where_the_name_misleads(read, name, content, kind):
    assert read(name, content).format == kind


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "   ", "is empty"),
        ("a.pdf", "", "is empty"),
        ("a.doc", OLD_OFFICE, "save it as DOCX"),
        ("a.docx", OLD_OFFICE, "save it as DOCX"),
        ("a.ppt", OLD_OFFICE, "save it as PPTX"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        ("a.pages", zipped({"Index/Document.iwa": "x"}), "Export it as PDF"),
        ("a.zip", zipped({"word/list.txt": "x"}), "Unpack it"),
        ("a.mp4", NOISE, "subtitles"),
        ("a.txt", NOISE, "is not text"),
        ("a.pdf", NOISE, "damaged"),
        ("a.pdf", "Not found", "damaged"),
        ("a.pdf", "<!DOCTYPE html><p>Sign in", "is a web page"),
        ("a.docx", zipped({"word/document.xml": "x"})[:40], "damaged"),
        ("a.pptx", zipped({"[Content_Types].xml": "<", "ppt/presentation.xml": "<"}), "damaged"),
    ],
    ids=range(15),
)
def test_a_refusal_names_the_file_and_the_cause_or_the_cure(read, name, content, message):
    with pytest.raises(Unreadable, match=f"^{name} .*{message}"):
        read(name, content)


def test_an_archive_that_unpacks_too_far_is_refused(read):
    with pytest.raises(Unreadable, match="unpacks to more than 1 MB"):
        read("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": bytes(2**21)}), max_unpacked_mb=1)


def test_too_much_text_is_refused(read):
    with pytest.raises(Unreadable, match="STUDYBUS_MAX_TEXT_MB"):
        read("a.txt", "word " * 300_000, max_text_mb=1)


def test_control_characters_do_not_reach_the_library(texts):
    assert texts("a.txt", "Tides rise.\n" * 40 + "\nTides \x1b[32mturn\x1b[0m.\x07")[1] == "Tides turn."


def test_a_folder_yields_documents_and_not_their_trimmings():
    names = [
        "week 1/Notes.PDF",
        "talk.vtt",
        "board.HEIC",
        "IMG_0042.jpg",
        "cell.jpg",
        "page_files/logo.png",
        "page_files/site.css",
    ]
    assert list(map(is_supported, names)) == [True] * 4 + [False] * 3
