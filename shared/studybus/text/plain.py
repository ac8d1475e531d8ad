"""A sentence as it would be read aloud."""

import re

from studybus.text.date_words import MONTH
from studybus.text.sentences import BULLET, verbatim_spans

_SPECIAL = re.compile(r"[*_`(\[\\¹²³⁴-⁹]|==")
_REFERENCE = re.compile(
    # A case, a date, or a note's name and year is there to be learnt, unlike an author who is cited in prose.
    rf" ?\((?![^()]* vs?\.? |(?i:{MONTH}) )"
    r"(?:(?:[^()]*(?:[A-ZÀ-Þ][\w’'-]*,|\.,?)|(?:[^()]*(?: and| &|;) )?[A-ZÀ-Þ][\w’'-]*)"
    r" (?:1[6-9]|20)\d\d[a-z]?(?=\)(?:[.,;]| [a-z]))"
    r"|(?:see |cf\. )?(?:Fig|Table|Section|Chapter|Eq)[^()]*)\)"
    r"| ?\((?:[^()]*\((?:19|20)\d\d[a-z]?\))+[^()]*\)"
    r"| ?\[(?:[1-9][\d, –-]*|citation needed|\^\w+)\]|(?:^|(?<=[a-z]{3})|(?<=[.,]))[¹²³⁴-⁹]+"
)
_BULLET = re.compile(rf"^\s*(?:{BULLET})\s+")
_MARKUP = re.compile(
    r"^\s*(?:(?:[-*+•>]|\d{1,3}[.)]|\[[ xX]\])\s+)+"
    r"|(?<![\w)])\*\*|\*\*(?![\w(])|(?<!\w)__?(?=[^\W_])|(?<=[^\s_])__?(?!\w)|\\(?=\$\d)"
)
_EMPHASIS = re.compile(r"(?<![\w*])\*(?=\S)([^*]+)(?<=\S)\*(?!\w)|==(?=\S)([^=]+)(?<=\S)==")
_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")
_MARKED = re.compile(r"(?<![\w)])(\*\*|__|==)(?=\S)(.{2,80}?)(?<=\S)\1|(?<!!)\[\[(?:[^\[\]|]*\|)?([^\[\]]{2,80})\]\]")
_HELD = "\ue000"


def marked_phrases(sentence: str) -> list[str]:
    """What the writer set in bold, highlighted or made a [[link]]."""
    return [plain_sentence(found[2] or found[3]).strip(" .,:") for found in _MARKED.finditer(sentence)]


def plain_sentence(sentence: str) -> str:
    """Without Markdown, highlights, links, list markers and references. Maths and code stay as they are."""
    text = " ".join(_BULLET.sub("", sentence.replace(_HELD, "")).split())
    if text[:1].isalpha() and not _SPECIAL.search(text):
        return text
    held = []
    for start, end in reversed(verbatim_spans(text)):
        held.append(text[start:end])
        text = text[:start] + _HELD + text[end:]
    # Whatever goes must leave each held piece in its place.
    text = _LINK.sub(lambda link: link[0] if _HELD in link[0] else link[1] or link[2] or "", text)
    text = _EMPHASIS.sub(r"\1\2", _MARKUP.sub("", text))
    text = _REFERENCE.sub(lambda found: found[0] if _HELD in found[0] else "", text)
    if text.startswith("|") and text.endswith("|") and len(cells := text.strip("| ").split("|")) == 2:
        text = f"{cells[0].strip()}: {cells[1].strip()}"
    return re.sub(_HELD, lambda _: held.pop(), text).strip()


def heading_of(section: str | None) -> str:
    """The last of a path such as "Chapter > Part"."""
    return (section or "").rpartition(" > ")[2]
