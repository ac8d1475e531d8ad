"""Every question that some passages can bear, worked out once and kept while the passages stay the same."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence

from studybus.agents.context import Context
from studybus.contracts.artifacts import Form
from studybus.contracts.library import Passage
from studybus.contracts.parts import READ_CLOSELY, CloseQuery
from studybus.contracts.records import derived_id
from studybus.text.questions import GAP, question_fault
from studybus_services.quiz import paper
from studybus_services.quiz.offline import formulas, numbers, recall, tables
from studybus_services.quiz.offline.candidate import SOUND, Candidate
from studybus_services.quiz.offline.distractors import Distractors, Rival, Vectors, best_three
from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.stems import Stem, definitions_of, mentions_of

KEPT_WORDS = 80_000
GOOD_APPEAL = 2.6
LEAST_APPEAL = 1.2
LIKELY_KEY_TERM = 0.25
MOST_STEMS = 3


class Bank:
    def __init__(self, glossary: Glossary, vectors: Vectors, notices: Sequence[str] = ()) -> None:
        self.glossary, self.notices = glossary, notices
        self.weights = {entry: glossary.weight(entry) for entry in glossary.entries}
        self._distractors = Distractors(glossary, self.weights, vectors)
        self._made: dict[tuple[Form, bool], list[Candidate]] = {}
        self._stems: dict[Entry, list[Stem]] = {}

    def candidates(self, form: Form, *, gentle: bool) -> list[Candidate]:
        """In place of a calculation there is the recall of a formula."""
        if (form, gentle) not in self._made:
            self._made[form, gentle] = _well_formed(self._make(form, gentle))
        return self._made[form, gentle]

    def choices_on(self, subject: Entry, *, gentle: bool) -> list[Candidate]:
        """In its own quiz a term cannot be the key, so all that is said of it is tried as one."""
        stems, asked = self._stems_of(subject), list[Candidate]()
        # A bare meaning reads better than the sentence that it was cut from.
        for stem in sorted(stems, key=lambda each: each.has_gap):
            if not any(each.part is stem.part and each.is_sound for each in asked):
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

    def mentions(self, topic: frozenset[str], form: Form, *, gentle: bool) -> list[Candidate]:
        """Gaps for other terms in any sentence that names the topic."""
        near = (entry for entry in self.weights if any(topic <= said for _, said in entry.said_in))
        stems = (each for entry in near for each in mentions_of(entry, self.glossary, topic))
        if form == "choice":
            return _well_formed(self._for_the_term(stem, gentle) for stem in stems)
        return _well_formed(map(_cloze, stems)) if form == "cloze" else []

    def _make(self, form: Form, gentle: bool) -> Iterator[Candidate | None]:
        stems = [stem for entry in self.weights for stem in self._stems_of(entry)[:MOST_STEMS]]
        if form == "choice":
            yield from (self._for_the_term(stem, gentle) for stem in stems)
            yield from (self._on_the_term(stem, gentle) for stem in stems if not stem.has_gap)
            yield from (each for kind in (tables, formulas, numbers) for each in kind.choices(self.glossary))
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
        # Among notes, and among whole statements, it shows less that the terms are of different kinds.
        in_notes = self.glossary.is_in_notes(stem.part)
        strictness = 0.03 if in_notes else 0.1 if asks_for_term else 0.08
        quality = stem.quality - strictness * max(0, GOOD_APPEAL - appeal)
        quality -= 0.2 * (asks_for_term and not in_notes and _points_to_key(stem, three))
        return Candidate(
            question,
            stem.part,
            quality,
            stem.entry,
            stem.clues,
            asks_for_term,
            is_guessable=appeal < LEAST_APPEAL and not in_notes,
        )


def _points_to_key(stem: Stem, wrong: Sequence[Rival]) -> bool:
    """Whether the question holds a word of its key that no wrong option has."""
    return bool(stem.echoes.difference(*(each.entry.words for each in wrong)))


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


class Banks:
    """Keyed by the passages' own text, so that a changed document is never asked from its old bank."""

    def __init__(self) -> None:
        self._kept = OrderedDict[str, Bank]()

    async def of(self, ctx: Context, passages: Sequence[Passage], about: str = "") -> Bank:
        key = derived_id(about, *(passage.model_dump_json() for passage in passages))
        if (bank := self._kept.pop(key, None)) is None:
            reading = await ctx.call(READ_CLOSELY, CloseQuery(passages=list(passages), about=about))
            glossary = await asyncio.to_thread(Glossary, passages, reading)
            vectors = await ctx.library.embed([each.name for each in glossary.entries if glossary.is_english])
            bank = await asyncio.to_thread(Bank, glossary, vectors, reading.notices)
        # One that was made while a model was missing is made again.
        if not bank.notices:
            self._kept[key] = bank
        while sum(each.glossary.words for each in self._kept.values()) > KEPT_WORDS:
            self._kept.popitem(last=False)
        return bank
