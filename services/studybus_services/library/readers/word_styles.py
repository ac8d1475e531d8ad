"""What a Word file's styles and lists give a paragraph: its level, its number and the look of its runs."""

import re
from collections import defaultdict

from studybus_services.library.readers.archive import Element, attribute
from studybus_services.library.readers.numbering import count_on, numeral
from studybus_services.library.readers.office import is_on

_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


class WordStyles:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = by_id(styles, "style", "styleId")
        self._lists = by_id(numbering, "num", "numId")
        self._designs = by_id(numbering, "abstractNum", "abstractNumId")
        self._chains: dict[str | None, list[Element]] = {}
        # Lists of one design count on from one another, unless one says where it starts.
        self._counts: defaultdict[Element | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[Element, int]] = set()

    def of_run(self, run: Element) -> list[Element]:
        paragraph = next(run.iterancestors("{*}p"), run)
        styles = self._chain(value(run, "rPr/rStyle")) + self._chain(value(paragraph, "pPr/pStyle"))
        return [look for style in styles for look in style.iterchildren("{*}rPr")]

    def level(self, paragraph: Element) -> int | None:
        for holder in self._with_styles(paragraph):
            if named := _HEADING_STYLE.fullmatch(value(holder, "name") or ""):
                return int(named[1] or 0)
            if level := value(holder, "pPr/outlineLvl"):
                return int(level) + 1 if int(level) < 9 else None
        return None

    def mark(self, paragraph: Element) -> str:
        """Its indented number or dash, if it has one. Each paragraph is asked once, in order."""
        holders = self._with_styles(paragraph)
        number, stated = (
            next(filter(None, (value(holder, f"pPr/numPr/{part}") for holder in holders)), "")
            for part in ("numId", "ilvl")
        )
        if number not in self._lists:
            return ""
        design = self._design(self._lists[number])
        overrides = by_id(self._lists[number], "lvlOverride", "ilvl")
        levels = by_id(design, "lvl", "ilvl")
        levels |= {at: level for at, override in overrides.items() for level in override.iterchildren("{*}lvl")}
        names = {attribute(holder, "styleId") for holder in holders[1:2]}
        linked = next((at for at, level in levels.items() if value(level, "pStyle") in names), "0")
        depth, counts = min(int(stated or linked), 8), self._counts[design]
        level = levels.get(str(depth))
        restart = value(overrides.get(str(depth)), "startOverride")
        if restart and (self._lists[number], depth) not in self._started:
            self._started.add((self._lists[number], depth))
            counts[depth] = int(restart) - 1
        for above in range(depth):
            counts.setdefault(above, int(value(levels.get(str(above)), "start") or 1))
        count_on(counts, depth, int(value(level, "start") or 1))
        if level is None or value(level, "numFmt") == "bullet":
            return f"{'  ' * depth}- "

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "" if is_on(level.find("{*}isLgl")) else value(levels.get(str(at)), "numFmt") or ""
            return "" if style == "none" else numeral(counts.get(at, 1), _NUMERALS.get(style, "1"))

        label = re.sub(r"%(\d)", written, value(level, "lvlText") or "").strip()
        return f"{'  ' * depth}{label} " if label else ""

    def _design(self, numbered: Element) -> Element | None:
        design = self._designs.get(value(numbered, "abstractNumId") or "")
        if link := value(design, "numStyleLink"):
            return next((other for other in self._designs.values() if value(other, "styleLink") == link), design)
        return design

    def _with_styles(self, paragraph: Element) -> list[Element]:
        return [paragraph, *self._chain(value(paragraph, "pPr/pStyle"))]

    def _chain(self, first: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        if first not in self._chains:
            chain, name = self._chains.setdefault(first, []), first
            while name in self._styles and self._styles[name] not in chain:
                chain.append(self._styles[name])
                name = value(chain[-1], "basedOn")
        return self._chains[first]


def by_id(parent: Element | None, tag: str, key: str) -> dict[str, Element]:
    found = () if parent is None else parent.iterchildren(f"{{*}}{tag}")
    return {attribute(element, key) or "": element for element in found}


def value(element: Element | None, path: str) -> str | None:
    return None if element is None else attribute(element.find("{*}" + path.replace("/", "/{*}")), "val")
