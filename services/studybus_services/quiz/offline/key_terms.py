"""How likely a teacher is to test each term."""

import math
from collections.abc import Mapping

from studybus.text.grammar import is_plural, key_of
from studybus_services.quiz.offline.glossary import DEFINING, Entry, Glossary

IN_NOTES = 0.4
LIKELY_KEY_TERM = 0.25
SOON = 300
"""In characters: a writer who brings in a key term mostly uses it again at once."""


def weights(glossary: Glossary, specialness: Mapping[Entry, float]) -> dict[Entry, float]:
    """From 0 to 1. The factors are log odds that a textbook's authors list the term."""
    sections = {each.section or "" for each in glossary.passages.values()}
    titles = {key_of(each.rpartition(" > ")[2].removeprefix("The ")) for each in sections}
    defined = [each for each in glossary.entries if definedness(each) > 0.15]

    def weight(entry: Entry) -> float:
        cues, stated = [each.cue for each in entry.definitions], definedness(entry)
        if glossary.is_in_notes(entry.home):
            return max(stated, IN_NOTES) if {*DEFINING, "marked"}.intersection(cues) else stated / 2
        odds = (
            0.5 * math.log(stated / (1 - stated))
            + 0.55 * math.log(2 * entry.home.importance + 0.002)
            + 0.85 * specialness.get(entry, 0)
            + 0.9 * (entry.key in titles)
            + 0.3 * bool(entry.listed_with)
            + 0.6 * any(definedness(each) > 0.3 for each in entry.listed_with)
            + 0.35 * math.log1p(sum(each.head == entry.head and each is not entry for each in defined))
            + 0.4 * entry.is_proper * entry.counted  # A law, a body or an event, and not a person.
            + 0.65 * (len(entry.key) == 1)
            - 1.5 * (cues[0] == "listed")  # A chapter defines its key terms in prose, and lists only details.
            - 0.55 * any(each.words > entry.words for each in defined)
            - 0.65 * is_plural(entry.name)
            + 0.4 * _is_taken_up(entry)
            + 0.4 * entry.home.term[0].islower()  # Not merely the word that its sentence opens with.
            - 0.6 * entry.key[0].endswith("ing")
            - 1
        )
        return 1 / (1 + math.exp(-odds))

    return {entry: weight(entry) for entry in glossary.entries}


def _is_taken_up(entry: Entry) -> bool:
    home = entry.home
    return any(each.passage == home.passage and 0 <= each.start - home.end < SOON for each, _ in entry.uses)


def definedness(entry: Entry) -> float:
    """How surely the library found it defined."""
    return min(max(1 - math.prod(1 - each.importance for each in entry.definitions[:3]), 0.02), 0.98)
