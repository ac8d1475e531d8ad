"""Subtasks with no model: the material's own sections or, where it has none, the points at which its subject shifts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from studybus.contracts.library import Material, Passage
from studybus.text.grammar import VAGUE_MODIFIERS, VAGUE_NOUNS, is_participle, may_be_in_term, singular
from studybus.text.words import count_words, query_terms, terms
from studybus_services.researcher.notebook import MOST_SUBTASKS, Subtask

_MOST_THEMES = 25
_LEADING_THEMES = 8
_WORDS_A_THEME = 250
_MOST_BLOCKS = 30
_CORE = 0.35
"""Below this relevance a passage is only near the topic."""
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*[.:)]?|[A-Z]\.\d*)\s+")
_APPARATUS = re.compile(
    r"references|bibliography|acknowledge?ments?|(?:table of )?contents|see also|further reading|learning objectives",
    re.IGNORECASE,
)
_OPENS_NO_NAME = re.compile(r"is|are|was|were|be|been|to|very|too|so|more|less|\w+ly|\d+")
"""After these comes an adjective, a verb or an amount."""
_AMOUNT = re.compile(r"(?:half|percent|hundred|thousand|[mb]illion)s?\b")
_TOKEN = re.compile(r"\w+(?:[-’']\w+)*|\S")


class Part(NamedTuple):
    title: str
    passages: list[Passage]
    themes: Sequence[str] = ()


def find_themes(material: Material, topic: str | None) -> tuple[list[Subtask], list[str]]:
    """The subtasks, and the titles of the parts that there was no room for."""
    passages = _on_topic(material, topic)
    parts = _by_heading(passages)
    if len(parts) < 2:
        parts = _by_subject(passages, topic)

    def weight(part: Part) -> float:
        return sum(count_words(each.text) * material.relevance.get(each.id, 1) for each in part.passages)

    kept = sorted(parts, key=weight, reverse=True)[:MOST_SUBTASKS]
    subtasks = [
        Subtask(title=title, query=f"{topic or ''} {title}".strip(), passages=[p.id for p in own], themes=list(themes))
        for title, own, themes in (part for part in parts if part in kept)
    ]
    return subtasks, [part.title for part in parts if part not in kept]


def _on_topic(material: Material, topic: str | None) -> list[Passage]:
    passages = [each for each in material.passages if not any(map(_APPARATUS.fullmatch, _headings(each)))]
    passages = _in_documents_on(topic, passages) if topic else passages
    core = [each for each in passages if material.relevance.get(each.id, 1) >= _CORE]
    return core if len(core) > 1 and _size(core) >= _WORDS_A_THEME else passages or material.passages


def _in_documents_on(topic: str, passages: list[Passage]) -> list[Passage]:
    """A document that holds far less of the topic's wording than another shares its words by chance."""
    named = query_terms(topic)
    wanted = {*named, *pairwise(named)}
    held: dict[str, set[object]] = defaultdict(set)
    for each in passages:
        said = terms(f"{each.document} {each.section or ''} {each.text}")
        held[each.document_id] |= wanted & {*said, *pairwise(said)}
    most = max(map(len, held.values()), default=0)
    return [each for each in passages if 3 * len(held[each.document_id]) >= 2 * most]


def _size(passages: Sequence[Passage]) -> int:
    return sum(count_words(each.text) for each in passages)


def _headings(passage: Passage) -> list[str]:
    return [_NUMBERING.sub("", heading) for heading in passage.section.split(" > ")] if passage.section else []


def _by_heading(passages: Sequence[Passage]) -> list[Part]:
    """At the first level where no one part holds nearly everything. Slides have too many headings to serve."""
    total = _size(passages)
    paths = [[each.document, *_headings(each)] for each in passages]
    for depth in range(1, max(map(len, paths)) + 1):
        groups: dict[tuple[str, ...], list[Passage]] = {}
        for path, passage in zip(paths, passages, strict=True):
            groups.setdefault(tuple(path[:depth]), []).append(passage)
        sizes = sorted(map(_size, groups.values()), reverse=True)
        if sizes[0] > 0.8 * total:
            continue
        if sum(sizes[:MOST_SUBTASKS]) < 0.5 * total and sizes[0] < _WORDS_A_THEME:
            return []
        least = 0.15 * sizes[0]
        return [Part(_part_title(path, own), own) for path, own in groups.items() if _size(own) >= least]
    return []


def _part_title(path: tuple[str, ...], passages: Sequence[Passage]) -> str:
    if len(path) > 1:
        return path[-1]
    tops = {heading for each in passages for heading in _headings(each)[:1]}
    return tops.pop() if len(tops) == 1 else re.sub(r"\.\w{1,5}$", "", path[0]).replace("_", " ")


def _by_subject(passages: Sequence[Passage], topic: str | None) -> list[Part]:
    step = math.ceil(len(passages) / _MOST_BLOCKS)
    blocks = [passages[at : at + step] for at in range(0, len(passages), step)]
    count = min(MOST_SUBTASKS, len(blocks), max(2, _size(passages) // _WORDS_A_THEME))
    likeness = _likeness([" ".join(each.text for each in block) for block in blocks])
    cohesion = {
        (start, end): math.sqrt(sum(sum(row[start:end]) for row in likeness[start:end]))
        for start, end in combinations(range(len(blocks) + 1), 2)
    }
    least = max(1, len(blocks) // (2 * count))
    cuttings = (list(pairwise((0, *cuts, len(blocks)))) for cuts in combinations(range(1, len(blocks)), count - 1))
    even = (spans for spans in cuttings if all(end - start >= least for start, end in spans))
    best = max(even, key=lambda spans: sum(cohesion[span] for span in spans))
    runs = [[each for block in blocks[start:end] for each in block] for start, end in best]
    return [Part(title_from(each), run, each) for each, run in zip(_marking_phrases(runs, topic), runs, strict=True)]


def _likeness(texts: Sequence[str]) -> list[list[float]]:
    counts = [Counter(terms(text)) for text in texts]
    spread = Counter(term for each in counts for term in each)
    weighted = [
        {term: math.sqrt(n) * math.log((1 + len(texts)) / spread[term]) for term, n in each.items() if spread[term] > 1}
        for each in counts
    ]
    lengths = [math.hypot(*each.values()) or 1 for each in weighted]
    units = [
        {term: value / length for term, value in each.items()} for each, length in zip(weighted, lengths, strict=True)
    ]
    return [[sum(value * other.get(term, 0) for term, value in one.items()) for other in units] for one in units]


def _marking_phrases(runs: Sequence[Sequence[Passage]], topic: str | None) -> list[list[str]]:
    """For each run, the phrases that recur in it and are rare in the others."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    uses: list[dict[str, float]] = [defaultdict(float) for _ in runs]
    for used, run in zip(uses, runs, strict=True):
        for passage in run:
            phrases = [each for each in _phrases(passage.text) if not set(terms(each)) <= set(terms(topic or ""))]
            for key, count in Counter(map(_key, phrases)).items():
                used[key] += count**0.3
            for phrase in phrases:
                spellings[_key(phrase)][phrase] += 1

    def telling(used: dict[str, float]) -> list[str]:
        marks = {
            key: n**2 / sum(each.get(key, 0) for each in uses) * (2 if " " in key else 1) for key, n in used.items()
        }
        ranked = sorted(marks, key=lambda key: (used[key] <= 1, -marks[key]))
        return [spellings[key].most_common(1)[0][0] for key in ranked[:_MOST_THEMES]]

    return [telling(used) for used in uses]


def title_from(themes: Sequence[str], text: str | None = None) -> str:
    """The leading themes that share no word. With `text`, those that it speaks of."""
    said = None if text is None else set(map(_key, _phrases(text)))
    names: list[str] = []
    for theme in [each for each in themes if said is None or _key(each) in said] or themes:
        # A second name that barely marks the part only makes the title odd.
        has_room = not names or (len(names) == 1 and theme in themes[:_LEADING_THEMES])
        if has_room and set(terms(theme)).isdisjoint(terms(" ".join(names))):
            names.append(theme)
    title = " and ".join(names) or "Findings"
    return title[0].upper() + title[1:]


def _key(phrase: str) -> str:
    return " ".join(map(singular, phrase.split()))


def _names_something(phrase: str) -> bool:
    is_adjective = phrase.islower() and phrase.endswith(("ive", "ous", "ful", "ble", "ical"))
    says_how_much_or_where = phrase.endswith(("where", " ago")) or _AMOUNT.match(phrase)
    return (
        singular(phrase) not in VAGUE_NOUNS
        and not (is_adjective or says_how_much_or_where)
        and not phrase.split()[0].endswith("ing")
    )


def _phrases(text: str) -> list[str]:
    """Whole runs of up to three words that could make a term."""
    phrases, run, before = [], list[str](), ""
    for token in [*_TOKEN.findall(text), "."]:
        if may_be_in_term(token) and len(token) > 1 and token.lower() not in VAGUE_MODIFIERS:
            run.append(token)
            continue
        while run and (is_participle(run[-1]) or run[-1].endswith(("’s", "'s"))):
            run.pop()
        phrase = " ".join(run)
        is_predicate = phrase.islower() and _OPENS_NO_NAME.fullmatch(before)
        if 0 < len(run) <= 3 and len(phrase) <= 40 and not is_predicate and _names_something(phrase):
            phrases.append(phrase)
        run, before = [], token
    return phrases
