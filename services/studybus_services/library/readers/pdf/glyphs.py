"""What a font's characters mean where the file does not say, and whether a page's text can be believed."""

import re
from functools import lru_cache
from typing import NamedTuple

from studybus_services.library.readers.inline import MONOSPACED, signs_of

NOTHING = "\x7f"
"""Keeps the place of a character that is left out."""
BRACKET_TOPS = dict(zip("\uf8eb\uf8f6\uf8ee\uf8f9\uf8f1\uf8fc⎛⎞⎡⎤⎧⎫", "()[]{}" * 2, strict=True))
"""A tall bracket is drawn in pieces, of which the top one stands for it."""
BRACKET_PIECES = re.compile(r"[\uf8e5-\uf8fe⎛-⎭]")
NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|bx\d", re.IGNORECASE)
_ITALIC = re.compile(r"ital|oblique", re.IGNORECASE)
_MATHS = re.compile(r"cmmi|cmb?sy|cmex|ms[ab]m|math|symbol|[tp]x(?:mi|sy|ex)", re.IGNORECASE)
# TeX's fonts of signs, by the places that they have had since Computer Modern.
_SIGNS = dict(zip("\x00\x0e\x1c\x1d067bcdefghijkp", f"−◦≪≫′\u0338{NOTHING}⌊⌋⌈⌉{{}}⟨⟩|‖√", strict=True))
_LARGE_SIGNS = dict.fromkeys(map(chr, range(128)), NOTHING) | {
    place: sign
    for sign, places in {
        "(": "\x00\x10\x12 0",
        ")": "\x01\x11\x13!1",
        "[": '\x02h\x14"2',
        "]": "\x03i\x15#3",
        "{": "\x08n\x1a(8",
        "}": "\to\x1b)9",
        "∑": "PX",
        "∏": "QY",
        "∫": "RZ",
        "∮": "HI",
        "⋃": "S[",
        "⋂": "T\\",
        "|": "\x0c",
        "√": "pqrst",
        "⨁": "LM",
        "⨂": "NO",
        "⋀": "V^",
        "⋁": "W_",
    }.items()
    for place in places
}
_TEX = {
    "cmsy|cmbsy|mathsymbols": _SIGNS,
    "cmex|mathextension": _LARGE_SIGNS,
    "msam": {"\x03": "□", "\x04": "■"},
    "msbm": dict(zip("()*-?@", "⊊⊋⊈∤∅∄", strict=True)),
    "cmmi|mathitalic": {"`": "ℓ", "\x0f": "ϵ"},
}

_LATIN_WORD = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]{4,}")
_CONSONANT = re.compile(r"[b-df-hj-np-tv-xz]", re.IGNORECASE)
_ACCENTED = re.compile(r"[À-ÿ]")
_TRIPLED = re.compile(r"([ء-غف-يא-תа-я])\1\1+")
_SOUP = re.compile(r'[!"#$%&*;<>?@\\^`~]')
# For Arabic, Hebrew and Cyrillic: the letters, and those that are rare in every language that uses them.
_RARE = [(re.compile(f"[{letters}]"), rare) for letters, rare in (("ء-ي", "ثخذضظغ"), ("א-ת", "ץףך"), ("а-я", "фщэ"))]
_ENOUGH = 200
_SAMPLE = 1200


class Font(NamedTuple):
    is_bold: bool
    is_monospaced: bool
    signs: dict[int, str] | None
    tex: dict[str, str] | None
    is_maths: bool
    is_italic: bool


@lru_cache(maxsize=1024)
def font_named(raw: bytes) -> Font:
    name = re.sub(r"^[A-Z]{6}\+", "", raw.decode("latin-1"))
    tex = next((table for pattern, table in _TEX.items() if re.search(pattern, name, re.IGNORECASE)), None)
    is_bold, is_monospaced, is_maths, is_italic = (
        bool(kind.search(name)) for kind in (_BOLD, MONOSPACED, _MATHS, _ITALIC)
    )
    return Font(is_bold, is_monospaced, signs_of(name), tex, is_maths, is_italic)


def is_garbled(text: str) -> bool:
    """Whether its letters are mixed as those of no language are, as when a font gives each the wrong meaning."""
    text = text[:_SAMPLE]
    words = _LATIN_WORD.findall(text)
    latin = "".join(words)
    is_varied = len(latin) > _ENOUGH and len(set(latin)) > 15
    if is_varied and (
        len(_CONSONANT.findall(latin)) > 0.77 * len(latin) or len(_ACCENTED.findall(latin)) > 0.6 * len(latin)
    ):
        return True
    if not text.isascii() and len(_TRIPLED.findall(text)) > max(8, text.count(" ") / 15):
        return True
    signs = _SOUP.findall(text)
    if len(signs) > max(_ENOUGH / 4, 0.25 * len(text)) and len(set(signs)) > 5:
        return True
    counts = (
        [] if text.isascii() else [(len(letters.findall(text)), sum(map(text.count, rare))) for letters, rare in _RARE]
    )
    return any(total > _ENOUGH and odd > 0.07 * total for total, odd in counts)
