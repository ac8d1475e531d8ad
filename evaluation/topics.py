"""Topics: is a key term defined first, is an absent one left unexplained, and does a quiz keep to its topic?"""

import random
import re

from evaluation.answers import given_answer
from evaluation.data import Chapter, Folder
from evaluation.figures import Figure
from evaluation.scoring import folded, opening
from evaluation.session import Session
from studybus.contracts.artifacts import Quiz

DEFINED_WORDS = 60
_OWN_TERMS, _ABSENT_TERMS, _QUIZZES = 12, 8, 3


class Topics:
    def __init__(self, folder: Folder) -> None:
        chapters, draw = folder.chapters(), random.Random(1)
        everywhere = sorted({_name(each.term) for chapter in chapters for each in chapter.gold.key_terms})
        self._plans = [_Plan(chapter, everywhere, draw) for chapter in chapters]
        self.requests = sum(len(plan.own) + len(plan.absent) + len(plan.quizzed) for plan in self._plans)

    async def measure(self, session: Session) -> list[Figure]:
        defined, unexplained, on_topic = list[bool](), list[bool](), list[bool]()
        for plan in self._plans:
            learner = await session.shelve(plan.chapter.path)
            for term, wanted in plan.own:
                given = given_answer(await session.run(learner, "tutor", topic=term))
                defined.append(2 * len(wanted & _stems(opening(given, DEFINED_WORDS))) >= len(wanted))
            for term in plan.absent:
                unexplained.append(not given_answer(await session.run(learner, "tutor", topic=term)))
            for term in plan.quizzed:
                home = [section for section in plan.sections if term[:-1] in section]
                made = (await session.run(learner, "quiz", topic=term)).artifacts
                questions = [question for quiz in made if isinstance(quiz, Quiz) for question in quiz.questions]
                quotes = [[folded(each.quote) for each in question.citations] for question in questions]
                on_topic += [any(each in text for each in cited for text in home) for cited in quotes] or [False]
        return [
            *Figure.share(f"Key terms defined in the first {DEFINED_WORDS} words", defined, at_least=0.72),
            *Figure.share("Absent terms not explained", unexplained, at_least=0.9),
            *Figure.share("Quiz questions from sections on the topic", on_topic, at_least=0.95),
        ]


class _Plan:
    """What is asked of one chapter."""

    def __init__(self, chapter: Chapter, everywhere: list[str], draw: random.Random) -> None:
        written = chapter.path.read_text(encoding="utf-8")
        text = folded(written)
        meanings = [
            (_name(each.term), _stems(each.definition) - _stems(_name(each.term))) for each in chapter.gold.key_terms
        ]
        own = [(term, wanted) for term, wanted in meanings if len(wanted) >= 3 and term in text]
        # Other chapters' terms whose words all stand here, though the term itself never does.
        known = set(re.findall(r"\w+", text))
        absent = [term for term in everywhere if " " in term and term[:-2] not in text and set(term.split()) <= known]
        self.chapter = chapter
        self.own = draw.sample(own, min(len(own), _OWN_TERMS))
        self.absent = draw.sample(absent, min(len(absent), _ABSENT_TERMS))
        self.quizzed = [term for term, _ in self.own if text.count(term) >= 4][:_QUIZZES]
        self.sections = _sections(written)


def _name(term: str) -> str:
    return folded(re.sub(r"\(.*?\)", "", term))


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", folded(text))}


def _sections(markdown: str) -> list[str]:
    """The text under each heading, after the headings above it, short of the chapter's own."""
    above, sections = list[tuple[int, str]](), []
    for section in re.split(r"(?m)^(?=#{1,6} )", markdown):
        level = len(section) - len(section.lstrip("#"))
        above = [(depth, title) for depth, title in above if 1 < depth < level]
        sections.append(folded(" ".join([*(title for _, title in above), section])))
        above.append((level, section.partition("\n")[0]))
    return sections
