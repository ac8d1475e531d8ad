"""How one version of a text answers to another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from studybus.text.words import text_terms
from studybus_services.library.cutting import Cut

_COMPARED_CHARACTERS = 100_000
_FEW_TERMS = 30
_COMMON = 20
"""A pair of words in more passages than this says nothing about which is which."""


def are_related(one: str, other: str) -> bool:
    """Whether one is a version of the other. Two weeks' notes share their words, but seldom their order."""
    shorter, longer = sorted((text_terms(text[:_COMPARED_CHARACTERS]) for text in (one, other)), key=len)
    if len(longer) < _FEW_TERMS:
        return 4 * len({*shorter} & {*longer}) >= len({*shorter}) + len({*longer}) > 0
    fewer, more = set(pairwise(shorter)), set(pairwise(longer))
    # Two people's notes of one lecture share some lines, and neither is the other cut down or carried on.
    return len(fewer & more) > min(0.4 * len(more), 0.7 * len(fewer))


def successors(old: Sequence[Cut], new: Sequence[Cut]) -> list[tuple[Cut, Cut]]:
    """Each old passage that lives on, with the new one that holds most of it."""
    same = {each.id: each for each in new}
    pairs = [(each, same[each.id]) for each in old if each.id in same]
    changed = [each for each in old if each.id not in same]
    holders = defaultdict[tuple[str, str], list[int]](list)
    for number, each in enumerate(new if changed else ()):
        for pair in _word_pairs(each):
            holders[pair].append(number)
    for each in changed:
        wanted = [holders.get(pair, []) for pair in _word_pairs(each)]
        telling = [numbers for numbers in wanted if len(numbers) <= _COMMON]
        for number, shared in Counter(number for numbers in telling for number in numbers).most_common(1):
            if shared >= 0.3 * len(telling):
                pairs.append((each, new[number]))
    return pairs


def renamed_sections(old: Sequence[Cut], new: Sequence[Cut]) -> dict[str, str]:
    """Where most of each section that is gone now stands."""
    present = {each.section for each in new}
    homes = defaultdict[str, Counter[str]](Counter)
    for before, after in successors([each for each in old if each.section not in present], new):
        if before.section and after.section:
            homes[before.section][after.section] += before.words
    return {section: words.most_common(1)[0][0] for section, words in homes.items()}


def _word_pairs(passage: Cut) -> list[tuple[str, str]]:
    return list(dict.fromkeys(pairwise(["", *text_terms(passage.text)])))
