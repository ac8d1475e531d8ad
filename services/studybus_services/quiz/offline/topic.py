"""Whether a question is on a quiz's topic."""

import re
from collections import Counter
from pathlib import Path

from studybus.agents.treatment import is_heading_for, lists_others
from studybus.text.grammar import key_of
from studybus.text.words import holds_name, query_terms, respell, terms
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.scope import Scope, place_of

CENTRAL = 20
"""The material is largely about a topic that so many sentences name. The terms that it ties to it are on it too."""


class Topic:
    def __init__(self, asked: str | None, glossary: Glossary, scope: Scope) -> None:
        self._glossary, self._scope = glossary, scope
        self.name = re.sub(r"(?i)^(?:the|an?) | \([^()]*\)", "", respell(asked or "", scope.material.respelt))
        self._words = frozenset(query_terms(self.name))
        by_stems = (entry for entry in glossary.weights if self._words and entry.words == self._words)
        self.subject = glossary.by_name.get(key_of(self.name)) or next(by_stems, None)
        self._names = (self.name, self.subject.name, *self.subject.aliases) if self.subject else (self.name,)
        places, self._found = set(map(place_of, scope.passages)), {passage.id for passage in scope.passages}
        self._own = {name for name, passage in glossary.passages.items() if place_of(passage) in places}
        said = (each for each in glossary.sentences.values() if self._words and each.passage in self._own)
        self.naming = tuple((each.passage, each.end) for each in said if self._is_named_in(each.text))
        self.kinds = tuple(entry for entry in glossary.weights if self._words and self._is_named_in(entry.name))
        """The topic's own term, and those that hold its name."""
        self._mentions = Counter(passage for passage, _ in self.naming)
        is_written = any(holds_name(passage.text, self.name) for passage in scope.passages)
        self.is_one_thing = bool(self.subject) or (is_written and not scope.material.is_part)
        """Unlike a chapter's number or "the causes of the war", which no sentence need name."""

    def bearing(self, candidate: Candidate) -> float | None:
        """How squarely it is on the topic. None where it is not."""
        stem, passage = candidate.stem, candidate.part.passage
        if passage not in (self._own if self.is_one_thing else self._found):
            return None
        if not self.is_one_thing:
            return self._scope.material.relevance.get(passage, 1) - 1
        if stem and self.subject and stem.entry.names & self.subject.names:
            return 4
        is_named = self._is_named_in(f"{candidate.question.question} {candidate.question.key}")
        if stem and not stem.defines:
            return 0 if is_named else None
        ties = sum(each in stem.entry.uses for each in self.naming) if stem else 0
        is_bound = len(self.naming) >= CENTRAL and ties + self._mentions[passage] > 1
        return 0.8 if is_named else 0.3 if self._heads(candidate) else -0.5 if is_bound else None

    def gives_away(self, candidate: Candidate) -> bool:
        """Whether the quiz's title points to the key."""
        question, entry = candidate.question, candidate.stem and candidate.asks_for_term and candidate.stem.entry
        holding = [each for each in question.options if self._words <= set(terms(each))]
        return bool(entry and (entry is self.subject or entry.words <= self._words)) or holding == [question.key]

    def _is_named_in(self, text: str) -> bool:
        """A list in brackets is only in passing."""
        return any(holds_name(re.sub(r"\([^()]*,[^()]*\)", "", text), name) for name in self._names)

    def _heads(self, candidate: Candidate) -> bool:
        """Whether it is the title of the question's file, section or list, and not one of several things in that."""
        part, passage = candidate.part, self._glossary.passages[candidate.part.passage]
        item, in_notes = self._glossary.sentences.get((part.passage, part.end)), self._glossary.is_in_notes(part)
        titles = [
            *(passage.section or "").split(" > "),
            item.lead or "" if item and (in_notes or not candidate.stem) else "",
        ]
        file = set(terms(Path(passage.document).stem))
        return (self._words <= file and 2 * len(self._words) > len(file)) or any(
            holds_name(each, self.name) and (in_notes or is_heading_for(self.name, each))
            for each in titles
            if not lists_others(self.name, each)
        )
