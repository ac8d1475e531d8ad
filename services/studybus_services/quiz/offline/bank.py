"""Every question that some passages can bear, worked out once and kept while the passages stay the same."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from studybus.agents.context import Context
from studybus.contracts.artifacts import Form, QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.parts import Parts
from studybus.contracts.records import derived_id
from studybus.text import grammar
from studybus.text.questions import GAP
from studybus.text.words import count_words, query_terms
from studybus_services.quiz import paper
from studybus_services.quiz.offline import recall, tables, years
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.distractors import Distractors, to_embed
from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.stems import Stem, stems_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

KEPT_WORDS = 80_000
LEAST_APPEAL = 0.1
GOOD_APPEAL = 0.8
SURE = 0.25


@dataclass
class Bank:
    glossary: Glossary
    vectors: "NDArray[np.float32] | None"

    def candidates(self, form: Form, passages: set[str], *, gentle: bool) -> Iterator[Candidate]:
        """Those that are drawn from `passages`. In place of a calculation there is the recall of a formula."""
        stems = (stem for own in self._stems.values() for stem in own if stem.part.passage in passages)
        if form == "choice":
            yield from filter(None, (self._choice(stem, gentle) for stem in stems))
            yield from tables.choices(self.glossary, passages)
            yield from years.choices(self.glossary, passages)
        elif form == "cloze":
            yield from (self._cloze(stem) for stem in stems if stem.kind in ("described", "defined"))
        else:
            yield from recall.formulas(self.glossary, passages)
            if form == "written":
                yield from recall.explanations(self.glossary, list(stems), passages)

    def can_ask_about(self, topic: str) -> bool:
        """False for a phrase that might be a term, and that no question here names as one."""
        entry = self.glossary.entry_for(frozenset(query_terms(topic)))
        return any(self._is_sure(stem) for stem in self._stems[entry]) if entry else count_words(topic) > 4

    @staticmethod
    def _is_sure(stem: Stem) -> bool:
        return not stem.asks_for_term and stem.quality >= SURE

    @cached_property
    def _stems(self) -> dict[Entry, list[Stem]]:
        return {entry: stems_for(entry, self.glossary) for entry in self.glossary.entries}

    @cached_property
    def _distractors(self) -> Distractors:
        return Distractors(self.glossary, self._stems, self.vectors)

    def _choice(self, stem: Stem, gentle: bool) -> Candidate | None:
        options = self._distractors.options(stem, gentle=gentle)
        if not options or (stem.asks_for_term and options.appeal < LEAST_APPEAL):
            return None
        question = paper.choice(self._asking(stem), options.key, options.wrong, stem.explanation, [stem.citation])
        quality = stem.quality - 0.6 * max(0, GOOD_APPEAL - options.appeal) - 0.25 * options.is_guessable
        return _candidate(question, stem, quality, frozenset() if stem.asks_for_term else options.rivals)

    def _cloze(self, stem: Stem) -> Candidate:
        text = stem.text if stem.kind == "defined" else f"{GAP}: {stem.text}."
        accepted = [alias for alias in stem.entry.aliases if alias not in text]
        question = paper.typed("cloze", text, stem.answer, [stem.citation], stem.explanation, accepted=accepted)
        # With no options to choose among, only a sure definition has one answer.
        return _candidate(question, stem, 1.5 * stem.quality - 0.55 - 0.15 * bool(stem.echoes))

    def _asking(self, stem: Stem) -> str:
        english = self.glossary.is_english
        if stem.kind == "meaning":
            return f"Which of these best describes “{stem.answer}”?" if english else f"{stem.answer}: {GAP}"
        if stem.kind == "sentence":
            name = stem.entry.in_number(plural=grammar.is_plural(stem.answer))
            return f"Which sentence is correctly completed by “{name or stem.answer}”?"
        if stem.kind != "described":
            return stem.text
        if not english:
            return f"{GAP}: {stem.text}."
        if stem.part.cue == "listed":
            return f"Which term goes with “{stem.text}”?"
        return (
            f"Which of these is described as “{stem.text}”?"
            if stem.entry.is_proper
            else f"Which term means “{stem.text}”?"
        )


def _candidate(
    question: QuizQuestion, stem: Stem, quality: float, reveals: frozenset[Entry] = frozenset()
) -> Candidate:
    return Candidate(
        question,
        stem.part,
        quality,
        entry=stem.entry,
        clues=stem.clues,
        asks_for_term=stem.asks_for_term,
        reveals=reveals,
    )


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
    return Bank(glossary, await ctx.library.embed(to_embed(glossary)) if glossary.entries else None)
