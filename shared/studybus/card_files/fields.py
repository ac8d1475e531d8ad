"""From an Anki note and its template to the text of a card's side."""

import re
from collections.abc import Mapping
from html.parser import HTMLParser

_SECTION = re.compile(r"\{\{([#^])\s*([^{}]+?)\s*\}\}(.*?)\{\{/\s*\2\s*\}\}", re.DOTALL)
_FIELD = re.compile(r"\{\{([^{}]+)\}\}")
# The innermost deletion first, as they may be nested.
_DELETION = re.compile(r"\{\{c([\d,]+)::((?:(?!\{\{c\d).)*?)\}\}", re.DOTALL)
_MATHS = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]|\[\$\](.+?)\[/\$\]|\[\$\$\](.+?)\[/\$\$\]", re.DOTALL)
_LINES = {"br", "div", "p", "li", "tr", "hr", "h1", "h2", "h3"}
_SMALL = {"sup": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"), "sub": str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋")}
MEDIA = re.compile(r"<img\b|\[sound:|image-occlusion:", re.IGNORECASE)


def filled(template: str, fields: Mapping[str, str], cloze: int, *, front: bool) -> str:
    """HTML. A back does not repeat the front."""

    def section(found: re.Match[str]) -> str:
        is_set = bool(fields.get(found[2], "").strip()) or found[2] == f"c{cloze}"
        return _SECTION.sub(section, found[3]) if is_set == (found[1] == "#") else ""

    def field(found: re.Match[str]) -> str:
        *filters, name = (part.strip() for part in found[1].split(":"))
        if any(each.startswith("tts") or (front and each in ("type", "hint")) for each in filters):
            return ""
        return _deleted(fields.get(name, ""), cloze, front) if "cloze" in filters else fields.get(name, "")

    if not front:
        template = re.split(r"<hr id=[\"']?answer[\"']?\s*/?>", template)[-1]
    return _FIELD.sub(field, _SECTION.sub(section, template))


def plain_text(markup: str) -> str:
    """Bold and maths are kept, as the cards here write them."""
    reader = _Reader()
    reader.feed(re.sub(r"\[sound:[^\]]*\]", "", markup))
    reader.close()
    text = _MATHS.sub(lambda m: f"${(m[1] or m[3]).strip()}$" if m[1] or m[3] else f"$${m[2] or m[4]}$$", reader.text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _deleted(text: str, cloze: int, front: bool) -> str:
    def shown(found: re.Match[str]) -> str:
        answer, _, hint = found[2].partition("::")
        if str(cloze) not in found[1].split(","):
            return answer
        return "_____" + (f" ({hint})" if hint else "") if front else f"<b>{answer}</b>"

    for _depth in range(10):
        text = _DELETION.sub(shown, text)
    return text


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self._opened: dict[str, int] = {}

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.text += "\n" if tag in _LINES else " " if tag == "td" else ""
        self._opened[tag] = len(self.text)

    def handle_data(self, data: str) -> None:
        self.text += data.replace("\n", " ")

    def handle_endtag(self, tag: str) -> None:
        at = self._opened.pop(tag, len(self.text))
        inner = self.text[at:]
        if tag in ("script", "style"):
            inner = ""
        elif tag in ("b", "strong") and inner.strip() and "\n" not in inner and "**" not in inner:
            inner = inner.replace(inner.strip(), f"**{inner.strip()}**", 1)
        elif tag in _SMALL and inner:
            is_number = re.fullmatch(r"[\d+-]+", inner)
            inner = inner.translate(_SMALL[tag]) if is_number else f"{'^' if tag == 'sup' else '_'}({inner})"
        self.text = self.text[:at] + inner + "\n" * (tag in _LINES)
