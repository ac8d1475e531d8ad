"""Cutting text to the room that it has."""

from studybus.text.words import estimate_tokens


def shortened(text: str, tokens: int) -> str:
    while text and (size := estimate_tokens(text)) > tokens:
        text = text[: len(text) * tokens // (size + 1)]
    return text


def clipped(text: str, characters: int) -> str:
    """With a mark where it was cut, or it would be taken for the whole."""
    return text if len(text) <= characters else f"{text[: characters - 1]}…"
