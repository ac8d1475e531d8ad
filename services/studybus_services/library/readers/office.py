"""The text of Word's and PowerPoint's paragraphs, as it reads with tracked changes accepted."""

from studybus_services.library.readers.archive import Element, attribute, local_name, parse_xml
from studybus_services.library.readers.blocks import lowered, raised

_SKIPPED = frozenset(["del", "moveFrom", "Fallback", "txbxContent", "pPr", "rPr", "rt"])
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_EQUATION_PARTS = {"num": "{}/", "den": "{}", "sup": "^{}", "sub": "_{}"}


def paragraph_text(element: Element) -> str:
    name = local_name(element)
    if name in _SKIPPED or name.endswith("Pr"):
        return ""
    if name == "t":
        return element.text or ""
    if name in _CHARACTERS:
        return _CHARACTERS[name]
    if name == "sym":
        return _symbol(element)
    text = "".join(map(paragraph_text, element))
    return _run(element, text) if name == "r" else _equation_part(element, name, text)


def diagram_text(data: bytes) -> list[str]:
    """The labels of a SmartArt diagram."""
    return [text for paragraph in parse_xml(data).iter("{*}p") if (text := paragraph_text(paragraph).strip())]


def chart_rows(data: bytes) -> tuple[str, list[list[str]]]:
    """A chart's titles, and its figures with a row for each series."""
    chart, rows = parse_xml(data), list[list[str]]()
    for series in chart.iter("{*}ser"):
        name, labels, values = (
            [value.text or "" for part in parts for value in series.iterfind(f"{{*}}{part}//{{*}}v")]
            for parts in (["tx"], ["cat", "xVal"], ["val", "yVal"])
        )
        rows += [] if ["", *labels] in rows else [["", *labels]]
        rows.append([" ".join(name), *values])
    return " ".join(diagram_text(data)), rows


def _run(run: Element, text: str) -> str:
    style = run.find("{*}rPr")
    if style is None:
        return text
    place, shift = attribute(style.find("{*}vertAlign"), "val"), style.get("baseline", "0")
    if place == "subscript" or shift.startswith("-"):
        return lowered(text)
    return raised(text) if place == "superscript" or shift.strip("0%") else text


def _equation_part(element: Element, name: str, text: str) -> str:
    if name in _EQUATION_PARTS and text:
        return _EQUATION_PARTS[name].format(text if text.isalnum() else f"({text})")
    if name == "rad":
        degree, body = ["", "", *map(paragraph_text, element.iterchildren("{*}deg", "{*}e"))][-2:]
        return f"{raised(degree)}√({body})"
    if name == "d":
        opening, closing = (attribute(element.find(f"{{*}}dPr/{{*}}{end}Chr"), "val") for end in ("beg", "end"))
        inner = ", ".join(map(paragraph_text, element.iterchildren("{*}e")))
        return f"{'(' if opening is None else opening}{inner}{')' if closing is None else closing}"
    if name == "nary":
        return (attribute(element.find("{*}naryPr/{*}chr"), "val") or "∫") + text
    return f"{text} " if name in ("fName", "mr") else text


# The Symbol and Wingdings fonts draw these in the places of other characters.
_SYMBOLS = {
    "Symbol": dict(
        zip(
            "abcdefghiklmnopqrstuwxyzDFGLPQSWY\xa3\xa5\xab\xac\xae\xb0\xb1\xb3\xb4\xb9\xbb\xde",
            "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΨ≤∞↔←→°±≥×≠≈⇒",
            strict=True,
        )
    ),
    "Wingdings": {"\xdf": "←", "\xe0": "→", "\xe7": "←", "\xe8": "→", "\xfc": "✓"},
}


def _symbol(element: Element) -> str:
    place = chr(int(attribute(element, "char") or "20", 16) & 0xFF)
    return _SYMBOLS.get(attribute(element, "font") or "", {}).get(place, " ")
