"""The text of Word's and PowerPoint's paragraphs, as it reads with tracked changes accepted."""

from collections.abc import Callable, Iterator

from studybus_services.library.readers.archive import Element, attribute, local_name, parse_xml
from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.equations import UNREAD_EQUATION
from studybus_services.library.readers.inline import Run, as_drawn, joined
from studybus_services.library.readers.tables import table_text

Styles = Callable[[Element], list[Element]]
"""Gives the properties that a run has from styles, the nearest first."""

_SKIPPED = frozenset(["del", "moveFrom", "Fallback", "txbxContent", "rt"])
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def runs_of(element: Element, styles: Styles = lambda _: [], look: dict[str, Element] | None = None) -> Iterator[Run]:
    name = local_name(element)
    if name in _SKIPPED or name.endswith("Pr"):
        return
    if name in ("r", "fld"):
        look = look_of(element, styles)
    if name == "oMath":
        yield Run(f"{element.text} " if local_name(element.getnext()) == "oMath" else element.text or "")
    elif (text := _text(element, name, look or {})) is None:
        for child in element:
            yield from runs_of(child, styles, look)
    elif not is_on((look or {}).get("vanish")):
        yield Run(text, *_shift_and_strike(look or {}))


def look_of(run: Element, styles: Styles) -> dict[str, Element]:
    """Its properties by name. PowerPoint keeps some as attributes of the whole, which is under "rPr"."""
    own = run.findall("{*}rPr")
    look = {local_name(part): part for holder in reversed([*own, *styles(run)]) for part in holder}
    return look | {"rPr": own[0]} if own else look


def font_of(look: dict[str, Element]) -> str:
    fonts = look.get("rFonts")
    return attribute(fonts, "ascii") or attribute(fonts, "hAnsi") or attribute(look.get("latin"), "typeface") or ""


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def write_diagram(data: bytes, blocks: Blocks) -> None:
    """The labels of a SmartArt diagram."""
    blocks.add("\n".join(f"- {label}" for label in _labels(parse_xml(data))))


def write_chart(data: bytes, blocks: Blocks) -> None:
    """A chart's titles, and its figures with a row for each series."""
    chart, rows = parse_xml(data), list[list[str]]()
    for series in chart.iter("{*}ser"):
        name, labels, values = (_points(series, *parts) for parts in (["tx"], ["cat", "xVal"], ["val", "yVal"]))
        places = sorted({*labels, *values})
        header = ["", *(labels.get(at, "") for at in places)]
        rows += [] if header in rows else [header]
        rows.append([" ".join(name.values()), *(values.get(at, "") for at in places)])
    blocks.add(" ".join(_labels(chart)))
    blocks.add(table_text(rows))


def _points(series: Element, *parts: str) -> dict[int, str]:
    """By their places, as a point with no value is left out of the file."""
    values = [value for part in parts for value in series.iterfind(f"{{*}}{part}//{{*}}v")]
    return {int(attribute(value.getparent(), "idx") or 0): value.text or "" for value in reversed(values)}


def _labels(root: Element) -> list[str]:
    return [text for paragraph in root.iter("{*}p") if (text := joined(runs_of(paragraph)).strip())]


def _text(element: Element, name: str, look: dict[str, Element]) -> str | None:
    """None for an element that only holds others."""
    if name == "t":
        return as_drawn(element.text or "", font_of(look), attribute(look.get("sym"), "typeface") or "")
    if name == "sym":
        code, font = int(attribute(element, "char") or "20", 16), attribute(element, "font") or ""
        return as_drawn(chr(code), font)
    if name == "checkBox":
        state = [*element.findall("{*}checked"), *element.findall("{*}default"), None][0]
        return "☒" if is_on(state) else "☐"
    if name == "ddList":
        chosen = int(attribute(element.find("{*}result"), "val") or 0)
        return "".join(attribute(entry, "val") or "" for entry in element.findall("{*}listEntry")[chosen : chosen + 1])
    if name == "OLEObject" and element.get("ProgID", "").startswith("Equation"):
        return UNREAD_EQUATION
    return _CHARACTERS.get(name)


def _shift_and_strike(look: dict[str, Element]) -> tuple[int, bool]:
    whole, place = look.get("rPr"), attribute(look.get("vertAlign"), "val")
    baseline = attribute(whole, "baseline") or "0"
    is_lowered = place == "subscript" or baseline.startswith("-")
    shift = -1 if is_lowered else int(place == "superscript" or bool(baseline.strip("0%")))
    is_struck = is_on(look.get("strike")) or is_on(look.get("dstrike"))
    return shift, is_struck or attribute(whole, "strike") in ("sngStrike", "dblStrike")
