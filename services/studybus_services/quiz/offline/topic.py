"""Whether a question is on a quiz's topic, and good enough for it."""

import re
from collections import defaultdict
from pathlib import Path

from studybus.agents.treatment import is_heading_for, lists_others
from studybus.text.words import holds_name, query_terms, respell, terms
from studybus_services.quiz.offline.bank import LIKELY_KEY_TERM, Bank
from studybus_services.quiz.offline.candidate import SOUND, Candidate
from studybus_services.quiz.scope import Scope

LEAST_FOR_ITS_MEANING = 0.4
"""What the topic itself means is worth asking with easier wrong options."""
SECTIONS_OF_A_CHAPTER = 3


class Topic:
    def __init__(self, asked: str | None, bank: Bank, scope: Scope) -> None:
        self._bank, self._scope = bank, scope
        meant = respell(asked or "", scope.material.respelt)
        self.name = re.sub(r"(?i)^(?:the|an?) | \([^()]*\)", "", meant)
        self.words = frozenset(query_terms(meant))
        self._is_written = any(holds_name(passage.text, self.name) for passage in scope.passages)
        self.subject = bank.glossary.entry_for(self.words, self.name)
        said = [frozenset(terms(passage.text)) for passage in scope.passages]
        is_named = bool(self.words) and 2 * sum(self.words <= each for each in said) >= len(said)
        is_a_name = self._is_written and len(self.name.split()) < 3 and not scope.material.is_part
        is_a_title = self._is_a_chapter() or self._titles_notes()
        self.is_one_thing = (is_named or is_a_name or self.subject is not None) and not is_a_title
        """Unlike a chapter's name or "the causes of the war", which no sentence need name."""

    @property
    def lacks_a_definition(self) -> bool:
        return self.is_one_thing and not (self.subject and self.subject.is_defined)

    def bearing(self, candidate: Candidate) -> float | None:
        """How squarely it is on the topic. None where it is not, or where the quiz's title would give its key away."""
        entry, question = candidate.entry, candidate.question
        if not self.words:
            return 0
        if entry and self.subject and entry.names & self.subject.names:
            return None if candidate.asks_for_term or entry is not self.subject else 4
        if candidate.asks_for_term and entry and entry.words <= self.words:
            return None
        if [each for each in question.options if self.words <= set(terms(each))] == [question.key]:
            return None
        if self._is_named_by(candidate):
            return 1
        if self._is_in_its_section(candidate):
            return 0.3
        # A title that only lists the term among others does not put its whole chapter on that topic.
        headings = [set(terms(heading)) for heading in self._path(candidate)]
        is_a_term = self.subject or (self._is_written and self.is_one_thing)
        if any(self.words == each or (self.words < each and not is_a_term) for each in headings):
            return 0.3 * (self.words <= headings[-1])
        return None if self.is_one_thing else self._scope.material.relevance.get(candidate.part.passage, 1) - 1

    def is_served_by(self, candidate: Candidate) -> bool:
        """For one thing. That soon runs out, and weak questions on details would make up most of its quiz."""
        if (entry := candidate.entry) and entry is self.subject:
            return candidate.quality >= LEAST_FOR_ITS_MEANING
        is_a_detail = entry and self._bank.weights[entry] < LIKELY_KEY_TERM and not self._is_named_by(candidate)
        is_set_out = entry and entry.home.cue == "listed" and self._is_in_its_section(candidate)
        return candidate.quality >= SOUND and bool(is_set_out or not is_a_detail)

    def _titles_notes(self) -> bool:
        """Whether it stands in the one title over a whole page of notes."""
        glossary, titles = self._bank.glossary, defaultdict(set)
        for each in (x for x in glossary.passages.values() if x.document_id in glossary.notes):
            titles[each.document_id].add((each.section or "").split(" > ")[0])
        only = (title for title, *others in titles.values() if not others and not lists_others(self.name, title))
        return bool(self.words) and any(self.words <= set(terms(title)) for title in only)

    def _is_a_chapter(self) -> bool:
        """Whether it is the title over several sections, or their file's name. All of them are then on it."""
        paths = {(each.document, *(each.section or "").split(" > ")[:2]) for each in self._scope.passages}
        names = ((Path(document).stem, title) for document, title, *below in paths if below)
        return sum(self.words in map(frozenset, map(terms, each)) for each in names) >= SECTIONS_OF_A_CHAPTER

    def _is_in_its_section(self, candidate: Candidate) -> bool:
        name = self.subject.name if self.subject else self.name
        return any(
            holds_name(each, name) and is_heading_for(name, each) and not lists_others(name, each)
            for each in self._path(candidate)[1:]
        )

    def _is_named_by(self, candidate: Candidate) -> bool:
        if not self.subject and not (self._is_written and self.is_one_thing):
            return self.words <= candidate.shown | (candidate.entry.words if candidate.entry else set())
        # Stems would take "govern" for "government", and a list in brackets is only in passing.
        said = re.sub(r"\([^()]*,[^()]*\)", "", f"{candidate.question.question} {candidate.question.key}")
        names = (self.subject.name, *self.subject.aliases) if self.subject else (self.name,)
        return any(holds_name(said, name) for name in names)

    def _path(self, candidate: Candidate) -> list[str]:
        """With the title over its list, which plain notes have in place of a section."""
        glossary, part = self._bank.glossary, candidate.part
        item = glossary.sentences.get((part.passage, part.end))
        lead = item.lead if item and glossary.is_in_notes(part) else None
        return [*(glossary.passages[part.passage].section or "").split(" > "), *filter(None, [lead])]
