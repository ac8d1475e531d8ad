"""What a typed answer may have beside its words: a hedge, or a slip of spelling."""

import re
from itertools import zip_longest

from rapidfuzz.distance import OSA

from studybus.text.words import words

_UNSURE = r"i (?:think|guess|believe|reckon)|maybe|perhaps|probably"
_POINTS = r"(?:it|that)(?:['’]?s| is)|they(?:['’]re| are)|(?:the |my )?answer(?: is| to| for)?"
PAUSE = r"(?:[\s,:]|\.(?!\d))*"
"""The point of ".5" is the answer's."""
HEDGE = rf"(?:(?:{_UNSURE}|um+|{_POINTS})\b{PAUSE})"
DONT_KNOW = r"(?:(?:i )?(?:do ?n[o'’]?t know|dunno|(?:have )?no (?:idea|clue))|idk)"
_AROUND = re.compile(rf"^(?:{HEDGE}|(?:is it|called)\b\W+)+(?=\W*\w)|[\s,;.(]+(?:{_UNSURE})\W*$", re.IGNORECASE)


def unhedged(answer: str) -> str:
    return _AROUND.sub("", answer.strip())


def is_a_slip(typed: str, name: str) -> bool:
    """One letter of one long word. Terms often differ at the front alone, as afferent and efferent do."""
    pairs = [pair for pair in zip_longest(words(typed), words(name), fillvalue="") if pair[0] != pair[1]]
    own, other = pairs[0] if len(pairs) == 1 else ("", "")
    return len(own) > 5 and own.isalpha() and own[:3] == other[:3] and OSA.distance(own, other) == 1
