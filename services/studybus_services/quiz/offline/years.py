"""When did it happen: a gap for the year of a named event, among other years that the material gives."""

import re
from collections.abc import Iterator

from studybus.contracts.parts import Sentence
from studybus.text.questions import GAP
from studybus.text.words import count_words
from studybus_services.quiz import paper
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary

QUALITY = 0.35
WORDS = range(8, 36)
LEAST_APART = 3
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_DATED = re.compile(rf"\b[Ii]n (?:[A-Z][a-z]+ (?:of )?)?({_YEAR.pattern})(?=[,. ])")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+ (?:of |and )?[A-Z][a-z]+")


def choices(glossary: Glossary) -> Iterator[Candidate]:
    dated = [(each, found) for each in glossary.parts.of(Sentence) if (found := _DATED.search(each.text))]
    years = {int(found[1]) for _, found in dated}
    for sentence, found in dated:
        text, year = sentence.text, int(found[1])
        is_event = _NAME.search(text) and len(re.findall(r"\d{2,}", text)) == 1 and count_words(text) in WORDS
        wrong = sorted((each for each in years if abs(each - year) >= LEAST_APART), key=lambda each: abs(each - year))
        if sentence.stands_alone and is_event and len(wrong) >= 3:
            # Taken from the nearest, the key would mostly lie in the middle.
            later_first = sorted(wrong[:6], reverse=sentence.start % 2 == 0)
            options = later_first[:3] if sentence.start % 4 < 2 else wrong[:3]
            citation = glossary.passages[sentence.passage].cite(sentence.quote)
            stem = text[: found.start(1)] + GAP + text[found.end(1) :]
            yield Candidate(
                paper.choice(stem, found[1], [*map(str, options)], text, [citation]), sentence, QUALITY, is_a_date=True
            )
