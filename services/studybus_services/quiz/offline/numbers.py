"""When, and how many: a gap for a year, a count or an amount, among others of its size."""

import random
import re
from collections.abc import Iterator

from studybus.contracts.parts import Sentence
from studybus.text.numbers import CARDINALS
from studybus.text.questions import GAP
from studybus.text.words import count_words
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.stems import is_general

QUALITY = 0.5
WORDS = range(8, 36)
YEARS_APART = 4
_SPELT = {value: word for word, value in CARDINALS.items()}
_NUMBER = re.compile(
    r"\b(?:[Ii]n (?:[A-Z][a-z]+ (?:of )?)?|of )(?P<year>(?:1\d|20)\d\d)(?=[,.]? |\.$)"
    # After "than" or "over", a smaller number would be as true. A count is given away by the list that follows it.
    r"|(?<!than)(?<!over)(?<!least)(?<! to)(?<! or)(?<! and) (?P<amount>[1-9]\d{0,2}(?= [a-z]{3}|%)"
    rf"|(?:{'|'.join(_SPELT[value] for value in range(3, 13))})(?= [a-z]+s\b(?!.*(?:[:—(]|, and ))))(?! (?:and|times))"
)


def choices(glossary: Glossary) -> Iterator[Candidate]:
    for sentence in glossary.parts.of(Sentence):
        text = sentence.text
        if not (found := _NUMBER.search(text)) or not sentence.stands_alone or not is_general(sentence, glossary):
            continue
        place = "year" if found["year"] else "amount"
        stem = text[: found.start(place)] + GAP + text[found.end(place) :]
        # A year needs something to date. An amount needs a term as its subject, or it is mostly of some example.
        uses = glossary.named_in(text)
        is_on_a_term = any(found["year"] or (use.is_subject and use.entry.is_defined) for use in uses)
        if is_on_a_term and count_words(text) in WORDS and not re.search(r"\d", stem):
            wrong = _others(found[place], bool(found["year"]), random.Random(text))
            yield Candidate(
                paper.choice(stem, found[place], wrong, text, [glossary.cite(sentence)]),
                sentence,
                QUALITY,
                is_a_number=True,
            )


def _others(key: str, is_year: bool, chance: random.Random) -> list[str]:
    """The rest of an even series, in which the key may have any place."""
    value = CARDINALS.get(key) or int(key)
    roundness = next(each for each in (100, 10, 5, 1) if value % each == 0 and (each == 1 or value > 2 * each))
    step = YEARS_APART if is_year else roundness * max(1, value // (4 * roundness))
    below = chance.randint(0, min(3, max(0, value - 2) // step))
    if value < 100 < value + (3 - below) * step and value > 3 * step:  # It may be a percentage.
        below = 3
    series = (value + step * (at - below) for at in range(4) if at != below)
    return [str(each) if key.isdigit() else _SPELT.get(each, str(each)) for each in series]
