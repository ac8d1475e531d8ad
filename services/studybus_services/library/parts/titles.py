"""Whether a bare line is a title, where no mark or style says so."""

import re
from collections.abc import Sequence

from studybus.text.words import count_words, terms
from studybus_services.library.parts.lines import ITEM, PAIR
from studybus_services.library.parts.phrases import has_main_verb

SLIDE = re.compile(r"(?i)^slide \d+(?: ?[-–:] |$)")


def is_title(line: str, below: Sequence[str], *, opens: bool) -> bool:
    """A few words over a list or over longer lines, and no sentence. Unless in capitals, it `opens` a paragraph."""
    line = SLIDE.sub("", line) or line
    line = line.rstrip("!?") if line.isupper() else line
    if not below or ITEM.match(line) or PAIR.match(line) or line[-1] in ".!?:。":
        return False
    if ITEM.match(below[0]):
        return count_words(line) <= 8
    name = re.sub(r" \(.*\)", "", line)
    is_short = len(terms(name)) <= 4 and count_words(name) <= 6
    is_a_name = is_short and not re.search(r"[=$\\\t]", name) and not has_main_verb(name)
    stands_out = any(PAIR.match(each) or len(each) > 1.5 * len(name) for each in below[:3])
    return is_a_name and stands_out and (opens or name.isupper())
