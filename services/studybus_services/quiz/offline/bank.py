"""Every question that some passages can bear, each worked out once."""

import math
from collections.abc import Iterable, Iterator

from studybus.contracts.artifacts import Form
from studybus.contracts.parts import CloseReading
from studybus.text.questions import GAP, question_fault
from studybus_services.quiz import paper
from studybus_services.quiz.offline import formulas, recall, tables
from studybus_services.quiz.offline.candidate import SOUND, Candidate
from studybus_services.quiz.offline.distractors import Distractors, Rival, best_three
from studybus_services.quiz.offline.glossary import IN_NOTES, Entry, Glossary
from studybus_services.quiz.offline.likeness import Likeness, Vectors
from studybus_services.quiz.offline.stems import Stem, definitions_of, mentions_of

LIKELY_KEY_TERM = 0.25
MOST_STEMS = 3
NEEDS_ITS_PAGE = 0.15
"""Below this, a sentence that only uses a term is mostly of some example."""
KEPT_TOPICS = 40


class Bank:
    def __init__(self, glossary: Glossary, vectors: Vectors, close: CloseReading | None = None) -> None:
        self.glossary, self.weights, self.notices = glossary, glossary.weights, close.notices if close else []
        self.is_read_closely = bool(close and close.kinds)
        self._distractors = Distractors(glossary, Likeness(glossary, vectors, close.kinds if close else {}))
        self._made: dict[tuple[Form, bool, frozenset[str]], list[Candidate]] = {}
        self._stems: dict[Entry, list[Stem]] = {}

    def candidates(self, form: Form, *, gentle: bool, topic: frozenset[str] = frozenset()) -> list[Candidate]:
        """With a topic, only the gaps for other terms in the sentences that name it."""
        if (made := self._made.get(key := (form, gentle, topic))) is None:
            made = _well_formed(self._mentions(topic, form, gentle) if topic else self._make(form, gentle))
            if not topic or len(self._made) < KEPT_TOPICS:
                self._made[key] = made
        return made

    def choices_on(self, subject: Entry, *, gentle: bool) -> list[Candidate]:
        """In its own quiz a term cannot be the key, so all that is said of it is tried as one."""
        stems, asked = self._stems_of(subject), list[Candidate]()
        # A bare meaning reads better than the sentence that it was cut from.
        for stem in sorted(stems, key=lambda each: each.has_gap):
            if not any(each.part is stem.part and each.quality >= SOUND for each in asked):
                asked += _well_formed([self._on_the_term(stem, gentle)])
        return asked

    def matchings(self, subject: Entry) -> list[Candidate]:
        """Its own sentence among other terms', each with its gap. They are slow to read, and so a last resort."""
        asking = f"Which of these does “{subject.name}” complete?"
        return _well_formed(
            self._choice(stem, asking, stem.text, self._distractors.glosses(stem, stem.gapped, self._stems_of), False)
            for stem in (*self._stems_of(subject), *mentions_of(subject, self.glossary))
            if stem.gapped and self.glossary.is_english
        )

    def _mentions(self, topic: frozenset[str], form: Form, gentle: bool) -> Iterator[Candidate | None]:
        if form not in ("choice", "cloze"):
            return
        near = (entry for entry in self.weights if any(topic <= said for _, said in entry.said_in))
        for stem in (each for entry in near for each in mentions_of(entry, self.glossary, topic)):
            if stem.quality > NEEDS_ITS_PAGE:
                yield _cloze(stem) if form == "cloze" else self._for_the_term(stem, gentle)

    def _make(self, form: Form, gentle: bool) -> Iterator[Candidate | None]:
        """In place of a calculation there is the recall of a formula."""
        stems = [stem for entry in self.weights for stem in self._stems_of(entry)[:MOST_STEMS]]
        if form == "choice":
            yield from (self._for_the_term(stem, gentle) for stem in stems)
            yield from (self._on_the_term(stem, gentle) for stem in stems if not stem.has_gap)
            yield from (each for kind in (tables, formulas) for each in kind.choices(self.glossary))
        elif form == "cloze":
            yield from map(_cloze, stems)
        else:
            yield from formulas.written(self.glossary)
            if form == "written":
                yield from (*recall.explanations(self.glossary, stems), *tables.written(self.glossary))

    def _stems_of(self, entry: Entry) -> list[Stem]:
        """The surest first."""
        if entry not in self._stems:
            stems = list(definitions_of(entry, self.glossary))
            # A likely key term is asked even where its definition makes no good question.
            if self.weights[entry] >= LIKELY_KEY_TERM and all(each.quality < SOUND for each in stems):
                stems += mentions_of(entry, self.glossary)
            self._stems[entry] = sorted(stems, key=lambda each: -each.quality)
        return self._stems[entry]

    def _for_the_term(self, stem: Stem, gentle: bool) -> Candidate | None:
        asking = stem.text if stem.has_gap else f"{GAP}: {stem.text}."
        if self.glossary.is_english and not stem.has_gap:
            asking = f"Which of these is described as “{stem.text}”?"
        return self._choice(stem, asking, stem.answer, self._distractors.names(stem), gentle)

    def _on_the_term(self, stem: Stem, gentle: bool) -> Candidate | None:
        if not stem.gloss or not (self.glossary.is_english or stem.gloss.shape == "phrase"):
            return None
        name = stem.entry.name
        asking = f"Which of these best describes “{name}”?" if self.glossary.is_english else f"{name}: {GAP}"
        rivals = self._distractors.glosses(stem, stem.gloss, self._stems_of)
        return self._choice(stem, asking, stem.gloss.text, rivals, gentle)

    def _choice(self, stem: Stem, asking: str, key: str, rivals: Iterable[Rival], gentle: bool) -> Candidate | None:
        three, appeal = best_three(stem, rivals, gentle=gentle)
        if not three:
            return None
        wrong, asks_for_term = [_as_option(each.text) for each in three], key == stem.answer
        question = paper.choice(asking, _as_option(key), wrong, stem.explanation, [stem.citation])
        # The rules give a list's items and a story's names little weight, which makes them no worse to ask.
        weight = max(self.weights[stem.entry], IN_NOTES * (stem.entry.home.sureness is None))
        # Fitted to the questions that a strict reader would use, as docs/quizzes.md describes.
        odds = math.exp(0.7 * appeal + 1.3 * stem.quality) * (weight + 0.003) ** 0.45
        return Candidate(question, stem.part, odds / (1 + odds), stem.entry, stem.clues, asks_for_term)


def _cloze(stem: Stem) -> Candidate:
    text = stem.text if stem.has_gap else f"{GAP}: {stem.text}."
    accepted = [alias for alias in stem.entry.aliases if alias not in text]
    question = paper.typed("cloze", text, stem.answer, [stem.citation], stem.explanation, accepted=accepted)
    # With no options to choose among, only a sure definition has one answer.
    return Candidate(question, stem.part, 2 * stem.quality - 1.1, stem.entry, stem.clues, asks_for_term=True)


def _well_formed(candidates: Iterable[Candidate | None]) -> list[Candidate]:
    return [each for each in candidates if each and not question_fault(each.question)]


def _as_option(text: str) -> str:
    """Every option opens alike, so that a capital tells nothing. A name such as "pH" stays as it is."""
    return text[0].upper() + text[1:] if text.split()[0].partition("-")[0].islower() else text
