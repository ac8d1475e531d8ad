"""Office's equations and MathML as LaTeX, a file's worth in one call to pandoc."""

import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from lxml import etree

from studybus_services.library.readers.archive import Element, local_name
from studybus_services.library.readers.inline import UNKNOWN
from studybus_services.library.readers.pandoc import NotConverted, convert
from studybus_services.library.readers.source import Source

UNREAD_EQUATION = f"[equation {UNKNOWN}]"

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
_OFFICE_MATHS = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_STRICT_MATHS = "http://purl.oclc.org/ooxml/officeDocument/math"
_ITALIC_LETTER = re.compile("[\u210e\U0001d434-\U0001d467\U0001d6e2-\U0001d71b]")
_UNPRINTED = re.compile(r"(?<!\\)%.*|\\label\s*\{[^{}]*\}|\\(?:nonumber|notag)\b")
_WRAPPED = re.compile(r"\\begin\{(equation\*?|displaymath|array)\}(?:\{[lcr]\})?((?:(?!\\\\|&).)*)\\end\{\1\}")
_NUMBERED = re.compile(r"\\(?:begin|end)\{(?:equation\*?|displaymath)\}")
_SPACE_AROUND = re.compile(r"^(?:\\? )+|(?:(?<!\\)\\ |(?<!\\)\\$| )+$")


def in_dollars(latex: str, *, is_displayed: bool = False) -> str:
    """On one line, without comments and labels."""
    latex = _NUMBERED.sub("", " ".join(_UNPRINTED.sub("", latex).split())).strip()
    if wrapped := _WRAPPED.fullmatch(latex):
        latex = wrapped[2]
    latex, mark = _SPACE_AROUND.sub("", latex), "$$" if is_displayed else "$"
    return f"{mark}{latex}{mark}" if latex else ""


def write_office_equations(root: Element, source: Source) -> None:
    """Leaves each equation with its LaTeX as its only content."""
    found = [equation for equation in root.iter("{*}oMath") if next(equation.iterancestors("{*}oMath"), None) is None]
    if not found:
        return
    written = (etree.tostring(equation, encoding="unicode", with_tail=False) for equation in found)
    body = "".join(f"<w:p><w:r><w:t>{at}</w:t></w:r>{xml}</w:p>" for at, xml in enumerate(written))
    # PowerPoint stores a variable as an italic character, where Word stores the letter.
    body = _ITALIC_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), body)
    body, file = body.replace(_STRICT_MATHS, _OFFICE_MATHS), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        link = f'<Relationship Id="r" Type="{_RELATION}" Target="word/document.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        spaces = f'xmlns:w="{_WORD}" xmlns:m="{_OFFICE_MATHS}"'
        archive.writestr("word/document.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
    for equation, latex in zip(found, _latex(source, file.getvalue(), "docx", len(found)), strict=True):
        parent = equation.getparent()
        text = _shown(equation, latex, is_displayed=parent is not None and local_name(parent) == "oMathPara")
        equation.clear(keep_tail=True)
        equation.text = text


def from_mathml(found: list[Element], source: Source) -> list[str]:
    if not found:
        return []
    page = "".join(f"<p>{at}{_bare(equation)}</p>" for at, equation in enumerate(found))
    return [
        _shown(equation, latex, is_displayed=equation.get("display") == "block")
        for equation, latex in zip(found, _latex(source, page.encode(), "html", len(found)), strict=True)
    ]


def _shown(equation: Element, latex: str, *, is_displayed: bool) -> str:
    if not latex and "".join(equation.itertext()).strip():
        return UNREAD_EQUATION
    return in_dollars(latex, is_displayed=is_displayed)


def _bare(equation: Element) -> str:
    """Without namespaces and annotations."""
    copy = deepcopy(equation)
    for element in copy.iter(etree.Element):
        element.tag = local_name(element).rpartition(":")[2]
        for name in [name for name in element.attrib if ":" in name or name == "xmlns"]:
            del element.attrib[name]
    etree.strip_elements(copy, "annotation", "annotation-xml", with_tail=False)
    etree.cleanup_namespaces(copy)
    return etree.tostring(copy, encoding="unicode", with_tail=False)


def _latex(source: Source, document: bytes, kind: str, count: int) -> list[str]:
    """Each paragraph of the document is a number and an equation."""
    found = [""] * count
    with suppress(NotConverted):
        for block in json.loads(convert(source, document, f"--from={kind}", "--to=json")[0])["blocks"]:
            number, formulas = next(_contents(block, "Str"), ""), _contents(block, "Math")
            if number.isdecimal() and int(number) < count:
                found[int(number)] = " ".join(latex for _, latex in formulas)
    return found


def _contents(node: Any, kind: str) -> Iterator[Any]:
    if isinstance(node, dict):
        yield from [node["c"]] if node.get("t") == kind else _contents(node.get("c"), kind)
    elif isinstance(node, list):
        for child in node:
            yield from _contents(child, kind)
