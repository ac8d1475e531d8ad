"""Cutting text to a prompt's room."""

from studybus.text.words import estimate_tokens


def shortened(text: str, tokens: int) -> str:
    while text and (size := estimate_tokens(text)) > tokens:
        text = text[: len(text) * tokens // (size + 1)]
    return text
