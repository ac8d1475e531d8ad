"""Counting tokens for a small context, where a low guess loses text."""

import re

from studybus.text.words import estimate_tokens

_DIGITS_AND_SIGNS = re.compile(r"[!-@\[-`{-~\n]| (?![A-Za-z\x80-\U0010ffff])")
_ASCII = re.compile(r"[\x00-\x7f]+")


def cautious_tokens(text: str) -> int:
    """Small models' tokenizers spend a token on each digit or sign, so tables and maths cost far more than prose."""
    rest, signs = _DIGITS_AND_SIGNS.subn("", text)
    beyond_ascii = _ASCII.sub("", rest)
    return max(estimate_tokens(text), signs + (len(rest) - len(beyond_ascii)) // 4 + estimate_tokens(beyond_ascii))
