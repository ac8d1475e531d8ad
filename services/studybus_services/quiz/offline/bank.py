"""Every question that some passages can bear, worked out once and kept while the passages stay the same."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from studybus.agents.context import Context
from studybus.contracts.artifacts import Form
from studybus.contracts.library import Passage
from studybus.contracts.parts import Parts
from studybus.contracts.records import derived_id
from studybus.text.questions import GAP, question_fault
from studybus.text.words import count_words, query_terms, terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline import recall, tables, years
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.distractors import Distractors, best_three, is_an_option, to_embed
from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.stems import Stem, facts_in, stems_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

KEPT_WORDS = 80_000
GOOD_APPEAL = 3.5


class Bank:
    def __init__(self, glossary: Glossary, vectors: "NDArray[np.float32] | None") -> None:
        self.glossary, self.vectors = glossary, vectors
        self._made: dict[tuple[Form, bool], list[Candidate]] = {}

    def candidates(self, form: Form, *, gentle: bool) -> list[Candidate]:
        """In place of a calculation there is the recall of a formula."""
        if (form, gentle) not in self._made:
            self._made[form, gentle] = _well_formed(self._make(form, gentle))
        return self._made[form, gentle]

    def choices_on(self, topic: frozenset[str], *, gentle: bool) -> list[Candidate]:
        """What only this topic's quiz asks: what is said of it, and other terms in the sentences that name it."""
        sentences = (each for each in self.glossary.sentences.values() if topic <= set(terms(each.text)))
        facts = (stem for each in sentences for stem in facts_in(each, self.glossary))
        own = self._stems[entry] if (entry := self.glossary.entry_for(topic)) else []
        return _well_formed(
            [
                *(self._for_the_meaning(stem, gentle) for stem in own if is_an_option(stem)),
                *(self._for_the_term(stem, gentle) for stem in facts),
            ]
        )

    def can_ask_about(self, topic: str) -> bool:
        """False for a phrase that might be a term, and that no question here names as one."""
        entry = self.glossary.entry_for(frozenset(query_terms(topic)))
        return any(map(is_an_option, self._stems[entry])) if entry else count_words(topic) > 4

    def _make(self, form: Form, gentle: bool) -> Iterator[Candidate | None]:
        stems = [stem for entry, own in self._stems.items() for stem in own if entry.is_a_term]
        if form == "choice":
            yield from (self._for_the_term(stem, gentle) for stem in stems)
            yield from (
                self._for_the_meaning(stem, gentle) for stem in stems if is_an_option(stem) and not stem.has_gap
            )
            yield from (*tables.choices(self.glossary), *years.choices(self.glossary))
        elif form == "cloze":
            yield from map(_cloze, stems)
        else:
            yield from recall.formulas(self.glossary)
            yield from recall.explanations(self.glossary, stems) if form == "written" else ()

    @cached_property
    def _stems(self) -> dict[Entry, list[Stem]]:
        return {entry: list(stems_for(entry, self.glossary)) for entry in self.glossary.entries}

    @cached_property
    def _distractors(self) -> Distractors:
        return Distractors(self.glossary, self._stems, self.vectors)

    def _for_the_term(self, stem: Stem, gentle: bool) -> Candidate | None:
        asking = stem.text if stem.has_gap else f"{GAP}: {stem.text}."
        if self.glossary.is_english and not stem.has_gap:
            asking = f"Which of these is described as “{stem.text}”?"
        return self._choice(stem, asking, gentle, asks_for_term=True)

    def _for_the_meaning(self, stem: Stem, gentle: bool) -> Candidate | None:
        if not self.glossary.is_english:
            return None if stem.has_gap else self._choice(stem, f"{stem.answer}: {GAP}", gentle, asks_for_term=False)
        asking = "Which sentence is correctly completed by" if stem.has_gap else "Which of these best describes"
        return self._choice(stem, f"{asking} “{stem.entry.name}”?", gentle, asks_for_term=False)

    def _choice(self, stem: Stem, asking: str, gentle: bool, *, asks_for_term: bool) -> Candidate | None:
        rivals = self._distractors.names(stem) if asks_for_term else self._distractors.statements(stem)
        three, appeal = best_three(stem, rivals, gentle=gentle)
        if not three:
            return None
        key, wrong = stem.answer if asks_for_term else stem.text, [_as_option(each.text) for each in three]
        question = paper.choice(asking, _as_option(key), wrong, stem.explanation, [stem.citation])
        # Among notes, and among whole statements, it shows less that the terms are of different kinds.
        strictness = 0.1 if asks_for_term and not self.glossary.is_in_notes(stem.part) else 0.04
        quality = (
            stem.quality
            - strictness * min(max(0, GOOD_APPEAL - appeal), 2.5)
            - 0.35 * (stem.has_gap and not asks_for_term)
        )
        return Candidate(question, stem.part, quality, stem.entry, stem.clues, asks_for_term)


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
    text = text.replace(f"(n) {GAP}", f"/an {GAP}")
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


class Banks:
    """Keyed by the passages' own text, so that a changed document is never asked from its old bank."""

    def __init__(self) -> None:
        self._kept = OrderedDict[str, Bank]()

    async def of(self, ctx: Context, passages: Sequence[Passage], topic: str | None) -> Bank:
        key = derived_id(*(passage.model_dump_json() for passage in passages))
        bank = self._kept.pop(key, None)
        if bank is None:
            bank = await _bank(ctx, passages, await ctx.library.parts(passages))
        elif bank.vectors is None and (vectors := await ctx.library.embed(to_embed(bank.glossary))) is not None:
            bank = Bank(bank.glossary, vectors)
        self._kept[key] = bank
        while sum(each.glossary.words for each in self._kept.values()) > KEPT_WORDS:
            self._kept.popitem(last=False)
        if topic and not await asyncio.to_thread(bank.can_ask_about, topic):
            return await _bank(ctx, passages, bank.glossary.parts, topic)
        return bank


async def _bank(ctx: Context, passages: Sequence[Passage], parts: Parts, topic: str | None = None) -> Bank:
    glossary = await asyncio.to_thread(Glossary, passages, parts, topic)
    return Bank(glossary, await ctx.library.embed(to_embed(glossary)))
