"""Print that changes what its characters mean: raised, lowered, struck out, or set in a font of symbols."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

UNKNOWN = "\ufffd"
"""Stands for a character that could not be read. The reading's notices say where."""
MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|nimbusmon|letter ?gothic|(?:cm|sf|ec|tx)s?[il]?tt",
    re.IGNORECASE,
)

_RAISED = dict(
    zip("0123456789+-−–=()abcdefghijklmnoprstuvwxyzT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ", strict=True)
)
_LOWERED = dict(zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_READS_LEVEL = re.compile(r"st|nd|rd|th|er|re|[eè]me|TM|[\s®™©*∗†‡§′″'°º.,;:/]*")
_WORD = re.compile(r"[a-z]{3}")


def _places(*stretches: tuple[int, str]) -> dict[int, str]:
    return {start + at: character for start, characters in stretches for at, character in enumerate(characters)}


# These fonts draw their signs in the places of other characters.
_SYMBOL = _places(
    (0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    (0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
    (0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
)
_WINGDINGS = _places(
    (0x20, " "),
    (0x4A, "☺😐☹"),
    (0x6C, "●○■□□□□◆◆◆❖"),
    (0x9E, "·•"),
    (0xA7, "▪☐"),
    (0xD8, "➢"),
    (0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    (0xFB, "✗✓☒☑"),
)
_SYMBOL_FONT = re.compile(r"(?:[A-Z]{6}\+)?(?:symbol(?: ?mt|ps|neu)?\b|standard ?sym)", re.IGNORECASE)
_WINGDINGS_FONT = re.compile(r"(?:[A-Z]{6}\+)?wingdings(?! ?-?[23])", re.IGNORECASE)
_OTHER_SIGNS = re.compile(r"wingdings|webdings|mt ?extra", re.IGNORECASE)
_PRIVATE = re.compile(r"[\uf020-\uf0ff]")


class Run(NamedTuple):
    text: str
    shift: int = 0
    """1 if raised, and -1 if lowered."""
    is_struck: bool = False


def joined(runs: Iterable[Run]) -> str:
    """Without what is struck out, which would otherwise be quoted as a fact."""
    text, has_gap = "", False
    for (shift, is_struck), group in groupby((run for run in runs if run.text), lambda run: run[1:]):
        piece = "".join(run.text for run in group)
        if not is_struck:
            piece = piece.removeprefix(" ") if has_gap and text[-1:] in ("", " ") else piece
            text += raised(piece) if shift > 0 else lowered(piece) if shift else piece
        has_gap = is_struck
    return text


def raised(text: str) -> str:
    """So that 10⁸ does not become 108, nor 2ⁿ 2n."""
    return _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    core = text.strip()
    if _READS_LEVEL.fullmatch(core):
        return text
    if all(character in forms or character in " ," for character in core) and not _WORD.search(core):
        return text.replace(core, "".join(forms.get(character, character) for character in core.replace(" ", "")))
    return text.replace(core, sign + (core if len(core) == 1 else f"({core})"))


def signs_of(font: str) -> dict[int, str] | None:
    """What a font of symbols draws in each place, or None for a font of letters."""
    if _SYMBOL_FONT.match(font):
        return _SYMBOL
    if _WINGDINGS_FONT.match(font):
        return _WINGDINGS
    return {0x20: " "} if _OTHER_SIGNS.search(font) else None


def as_drawn(text: str, font: str, private_font: str = "") -> str:
    """Office also keeps a symbol as a private character, which `private_font` draws."""
    if (signs := signs_of(font)) is not None:
        text = re.sub(r"[!-~\xa1-\xff]", lambda found: signs.get(ord(found[0]), UNKNOWN), text)
    if text.isascii():
        return text
    private = signs_of(private_font) or signs or _SYMBOL
    return _PRIVATE.sub(lambda found: private.get(ord(found[0]) & 0xFF, UNKNOWN), text)
