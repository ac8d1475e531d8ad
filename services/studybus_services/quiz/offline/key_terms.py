"""How likely a teacher is to test each term."""

import math
from collections import Counter
from collections.abc import Mapping

from studybus.text.grammar import is_plural, key_of
from studybus_services.quiz.offline.glossary import DEFINING, Entry, Glossary

IN_NOTES = 0.4


def weights(glossary: Glossary, specialness: Mapping[Entry, float]) -> dict[Entry, float]:
    """From 0 to 1. The factors are log odds that a textbook's authors list the term."""
    sections = {each.section or "" for each in glossary.passages.values()}
    titles = {key_of(each.rpartition(" > ")[2].removeprefix("The ")) for each in sections}
    defined = [each.words for each in glossary.entries if each.definitions]
    uses = Counter({each.key: len(each.uses) for each in glossary.entries})

    def weight(entry: Entry) -> float:
        cues, stated = [each.cue for each in entry.definitions], definedness(entry)
        if glossary.is_in_notes(entry.home):
            return max(stated, IN_NOTES) if {*DEFINING, "marked"}.intersection(cues) else stated / 2
        odds = (
            0.85 * math.log(stated / (1 - stated))
            + specialness.get(entry, 0)
            + 1.0 * (entry.key in titles)
            + 0.6 * bool(entry.listed_with)
            + 0.6 * entry.is_proper * entry.counted  # A law, a body or an event, and not a person.
            + 0.7 * (not cues)
            - 1.0 * (cues[:1] == ["listed"])  # A chapter defines its key terms in prose, and lists only details.
            - 0.55 * any(each < entry.words for each in defined)
            - 1.5 * any(uses[name] > len(entry.uses) for name in entry.names)  # Its other name is the usual one.
            - 0.35 * is_plural(entry.name)
        )
        return 1 / (1 + math.exp(-odds))

    return {entry: weight(entry) for entry in glossary.entries}


def definedness(entry: Entry) -> float:
    """How surely the library found it defined."""
    return min(max(1 - math.prod(1 - each.importance for each in entry.definitions[:3]), 0.02), 0.98)
