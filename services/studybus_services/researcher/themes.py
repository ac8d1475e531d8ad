"""Subtasks with no model: the material's own sections or, where it has none, the points at which its subject shifts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from studybus.agents.lines import Line
from studybus.contracts.library import Material, Passage
from studybus.text.back_matter import is_back_matter
from studybus.text.words import count_words, holds_name, name_key, query_terms, terms
from studybus_services.researcher.notebook import MOST_SUBTASKS, Subtask

_MOST_THEMES = 6
_WORDS_A_THEME = 250
_CORE = 0.35
"""Below this relevance a passage is only near the topic."""
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*[.:)]?|[A-Z]\.\d*)\s+")


class Part(NamedTuple):
    title: str
    passages: list[Passage]
    themes: Sequence[str] = ()


def find_themes(material: Material, lines: Sequence[Line], topic: str | None) -> tuple[list[Subtask], list[str]]:
    """The subtasks, and the titles of the parts that there was no room for."""
    passages = _on_topic(material, topic)
    if len(parts := _by_heading(passages)) < 2:
        runs = _by_subject(passages)
        marked = enumerate(zip(runs, _marking_terms(runs, lines, topic), strict=True), 1)
        plain = "Part {}" if len(runs) > 1 else "Findings"
        parts = [Part(title_from(themes) or plain.format(number), run, themes) for number, (run, themes) in marked]

    def weight(part: Part) -> float:
        return sum(count_words(each.text) * material.relevance.get(each.id, 1) for each in part.passages)

    kept = sorted(parts, key=weight, reverse=True)[:MOST_SUBTASKS]
    subtasks = [
        Subtask(title=title, query=f"{topic or ''} {title}".strip(), passages=[p.id for p in own], themes=list(themes))
        for title, own, themes in (part for part in parts if part in kept)
    ]
    return subtasks, [part.title for part in parts if part not in kept]


def _on_topic(material: Material, topic: str | None) -> list[Passage]:
    passages = [each for each in material.passages if not is_back_matter(each.section)]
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


def _by_subject(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Runs of about one length, each cut where neighbouring passages share the fewest words."""
    count = min(MOST_SUBTASKS, len(passages), max(2, _size(passages) // _WORDS_A_THEME))
    said, step = [set(terms(each.text)) for each in passages], len(passages) / count

    def likeness(at: int) -> float:
        before, after = set[str]().union(*said[max(0, at - 2) : at]), set[str]().union(*said[at : at + 2])
        return len(before & after) / (len(before | after) or 1)

    near = (range(round(step * (nth - 0.3)), round(step * (nth + 0.3)) + 1) for nth in range(1, count))
    cuts = sorted({0, len(passages), *(min(each, key=likeness) for each in near)})
    return [list(passages[start:end]) for start, end in pairwise(cuts)]


def _marking_terms(runs: Sequence[Sequence[Passage]], lines: Sequence[Line], topic: str | None) -> list[list[str]]:
    """For each run, the material's terms that recur in it and are rare in the others."""
    known = set(terms(topic or ""))
    found = sorted((term for line in lines for term in line.defines), key=lambda term: term.importance)
    named = {f" {name_key(term.term)} ": term for term in found if not set(terms(term.term)) <= known}
    texts = [[f" {name_key(passage.text)} " for passage in run] for run in runs]
    uses = [{key: sum(text.count(key) ** 0.3 for text in run) for key in named} for run in texts]

    def telling(used: dict[str, float]) -> list[str]:
        marks = {
            key: n**2 / sum(each[key] for each in uses) * (0.6 + named[key].importance)
            for key, n in used.items()
            if n >= 2
        }
        return [named[key].term for key in sorted(marks, key=lambda key: -marks[key])[:_MOST_THEMES]]

    return [telling(used) for used in uses]


def title_from(themes: Sequence[str], text: str | None = None) -> str:
    """The first theme, and another that shares no word with it. With `text`, those that it speaks of."""
    said = [each for each in themes if text is None or holds_name(text, each)]
    apart = (each for each in said[1:] if not {*terms(each)} & {*terms(said[0])})
    title = " and ".join([*said[:1], *islice(apart, 1)])
    return title[:1].upper() + title[1:]
