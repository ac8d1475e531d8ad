"""Stems that the layout gives, where a title names a thing and the text below describes it without naming it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

from studybus_services.quiz.offline.gaps import GAP
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.phrases import STATED_IN_BOXES
from studybus_services.quiz.offline.statements import Statement, stands_alone
from studybus_services.quiz.offline.stems import SYMBOL, Stem, doubts, wordiness
from studybus_services.quiz.offline.terms import Mention

MOST_POINTS_A_SLIDE = 14


def from_boxes(glossary: Glossary) -> Iterator[Stem]:
    for label, stated in itertools.pairwise(glossary.statements):
        title = _title(glossary, label)
        is_box = (
            title and label.quote and label.passage is stated.passage and not STATED_IN_BOXES.isdisjoint(title.term.key)
        )
        if title and is_box and stands_alone(stated.text, english=True) and not doubts(stated.text):
            text = f"What is stated as “{stated.text.removesuffix('.')}”?"
            yield Stem(title, text, "term", 3.2 - wordiness(text), (label, stated), stated.stems, defines=True)


def from_slides(glossary: Glossary) -> Iterator[Stem]:
    titles: dict[str | None, Mention] = {}
    sections: dict[str | None, list[Statement]] = defaultdict(list)
    for statement in glossary.statements:
        if not statement.is_heading:
            sections[statement.passage.section].append(statement)
        elif not statement.quote and (title := _title(glossary, statement)):
            titles[statement.passage.section] = title
    said = Counter(statement.stems for statement in glossary.statements if statement.is_bullet)
    is_deck = said.total() * 4 > len(glossary.statements)
    for section, title in titles.items() if is_deck else ():
        bullets = [statement for statement in sections[section] if statement.is_bullet]
        if len(sections[section]) > min(2 * len(bullets) - 1, MOST_POINTS_A_SLIDE):
            continue
        for bullet in bullets:
            if said[bullet.stems] == 1 and _describes(bullet):
                text = f"What is described by “{bullet.text}”?" if bullet.english else f"{GAP}: {bullet.text}"
                yield Stem(title, text, "term", 1.4 + 0.1 * min(len(bullet.stems), 8), (bullet,), bullet.stems)


def _title(glossary: Glossary, statement: Statement) -> Mention | None:
    """The term that is the whole of a heading."""
    whole = (mention for mention in glossary.mentions[statement] if mention.text == statement.text)
    return next((each for each in whole if statement.is_heading and each.term.key in glossary.terms), None)


def _describes(bullet: Statement) -> bool:
    says_enough = sum(len(stem) > 2 for stem in bullet.stems) > 3 and not SYMBOL.search(bullet.text)
    return says_enough and not bullet.definitions and stands_alone(bullet.text, english=bullet.english)
