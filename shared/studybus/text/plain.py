"""A sentence as it would be read aloud."""

import re

_SPECIAL = re.compile(r"[*_`(\[¹²³⁴-⁹]")
_REFERENCE = re.compile(
    r" ?\((?:[^()]*[A-Za-z.],? (?:1[6-9]|20)\d\d[a-z]?|(?:see |cf\. )?(?:Fig|Table|Section|Chapter|Eq)[^()]*)\)"
    r"| ?\((?:[^()]*\((?:19|20)\d\d[a-z]?\))+[^()]*\)"
    r"| ?\[(?:\d[\d, –-]*|citation needed|[a-z])\]|(?:^|(?<=[a-z]{3})|(?<=[.,]))[¹²³⁴-⁹]+"
)
_MARKUP = re.compile(r"^\s*(?:(?:[-*+•▪>]|\d{1,3}[.)])\s+)+|\*\*|(?<!\w)__?(?=\w)|(?<=[^\s_])__?(?!\w)|`")
_EMPHASIS = re.compile(r"(?<![\w*])\*(?=\S)([^*]+)(?<=\S)\*(?!\w)")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")


def plain_sentence(sentence: str) -> str:
    """Without Markdown, list markers and references. A table row of two cells reads "first: second"."""
    text = " ".join(sentence.split())
    if text[:1].isalpha() and not _SPECIAL.search(text):
        return text
    text = _EMPHASIS.sub(r"\1", _MARKUP.sub("", _LINK.sub(r"\1", text)))
    if text.startswith("|") and text.endswith("|") and len(cells := text.strip("| ").split("|")) == 2:
        text = f"{cells[0].strip()}: {cells[1].strip()}"
    return _REFERENCE.sub("", text).strip()
