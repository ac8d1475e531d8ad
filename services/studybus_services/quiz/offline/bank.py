"""Every question that some passages can bear, each worked out once, and kept while the passages stay the same."""

import asyncio
import math
import re
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from studybus.agents.context import Context
from studybus.contracts.artifacts import Form
from studybus.contracts.library import Passage
from studybus.contracts.parts import READ_CLOSELY, CloseQuery, CloseReading
from studybus.contracts.records import derived_id
from studybus.text.questions import GAP, question_fault
from studybus_services.quiz import paper
from studybus_services.quiz.offline import recall, tables, titles
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.distractors import Distractors, Rival, Vectors, best_three
from studybus_services.quiz.offline.glossary import IN_NOTES, Entry, Glossary, Spot
from studybus_services.quiz.offline.stems import A_MENTION, Stem, definitions_of, mention_in

LIKELY_KEY_TERM = 0.25
KEPT_TOPICS, KEPT_CHARACTERS = 40, 500_000
MAKESHIFT_SECONDS = 30
"""A bank that was made while a model was missing is made again after this, as the model may have come."""


class Bank:
    def __init__(self, glossary: Glossary, reading: CloseReading, vectors: Vectors = None) -> None:
        self.glossary, self.reading = glossary, reading
        self._distractors = Distractors(glossary, vectors, reading.kinds)
        self.candidates = cache(self._candidates)
        self.on_topic = lru_cache(KEPT_TOPICS)(self._on_topic)
        self.by_title = cache(lambda: _well_formed(titles.choices(glossary)))
        self._stems_of = cache(self._stems)

    def _on_topic(self, kinds: Iterable[Entry], naming: Iterable[Spot], form: Form, gentle: bool) -> list[Candidate]:
        """More for one topic: what is said of its `kinds`, and gaps for other terms in the sentences `naming` it."""
        sentences = (self.glossary.sentences[each] for each in naming)
        used = ((each, entry) for each in sentences for entry, _, _ in self.glossary.named_in(each.text))
        stems = [stem for each, entry in used for stem in mention_in(each, entry, self.glossary)]
        own = [x for entry in kinds for x in self._stems_of(entry) if form == "choice" and self.glossary.is_english]
        meanings = [x for stem in own if stem.has_gap and stem.gloss for x in self._on_the_term(stem, gentle)]
        return _well_formed([*meanings, *self._ask(stems, form, gentle)])

    def _candidates(self, form: Form, gentle: bool) -> list[Candidate]:
        stems = [stem for entry in self.glossary.weights for stem in self._stems_of(entry)]
        others = tables.choices(self.glossary) if form == "choice" else recall.questions(self.glossary, stems, form)
        return _well_formed([*self._ask(stems, form, gentle), *others])

    def _stems(self, entry: Entry) -> list[Stem]:
        stems = list(definitions_of(entry, self.glossary))
        # A likely key term is asked even where its definition makes no good question.
        if self.glossary.weights[entry] >= LIKELY_KEY_TERM and all(
            x.quality + 0.2 * x.defines < A_MENTION for x in stems
        ):
            stems += (stem for each in entry.uses.values() for stem in mention_in(each, entry, self.glossary))
        return sorted(stems, key=lambda each: -each.quality)[:4]

    def _ask(self, stems: Iterable[Stem], form: Form, gentle: bool) -> Iterator[Candidate]:
        is_english = self.glossary.is_english
        for stem in stems:
            gapped = stem.text if stem.has_gap else f"{GAP}: {stem.text}."
            if form == "cloze":
                accepted = [alias for alias in stem.entry.aliases if alias not in gapped]
                question = paper.typed(
                    form, stem.title + gapped, stem.answer, [stem.citation], stem.explanation, accepted=accepted
                )
                # With no options to choose among, only a sure definition has one answer.
                yield Candidate(question, stem.part, 2 * stem.quality - 1.1, stem, asks_for_term=True)
            elif form == "choice":
                asking = f"Which of these is described as “{stem.text}”?" if is_english and not stem.has_gap else gapped
                yield from self._choice(stem, stem.title + asking, stem.answer, self._distractors.names(stem), gentle)
                yield from () if stem.has_gap else self._on_the_term(stem, gentle)

    def _on_the_term(self, stem: Stem, gentle: bool) -> Iterator[Candidate]:
        name = stem.entry.name
        asking = f"Which of these best describes “{name}”?" if self.glossary.is_english else f"{name}: {GAP}"
        return self._choice(
            stem, stem.title + asking, stem.gloss, self._distractors.glosses(stem, self._stems_of), gentle
        )

    def _choice(self, stem: Stem, asking: str, key: str, rivals: Iterable[Rival], gentle: bool) -> Iterator[Candidate]:
        three, appeal = best_three(rivals, gentle=gentle)
        options = [key, *(rival.text for rival in three)]
        shared = "it is " * all(re.match("it is (?:an?|the) ", each) for each in options)
        options = [_as_option(each.removeprefix(shared)) for each in options]
        question = paper.choice(asking, options[0], options[1:], stem.explanation, [stem.citation])
        # The rules give a list's items and a story's names little weight, which makes them no worse to ask.
        weight = max(self.glossary.weights[stem.entry], IN_NOTES * (stem.entry.home.sureness is None))
        # Fitted to the questions that a strict reader would use, as docs/quizzes.md describes.
        odds = math.exp(0.7 * appeal + 1.3 * stem.quality) * (weight + 0.003) ** 0.45
        yield Candidate(question, stem.part, odds / (1 + odds), stem, asks_for_term=key == stem.answer)


class Banks:
    """Keyed by the passages' own text, so that a changed document is never asked from its old bank."""

    def __init__(self) -> None:
        self._kept = OrderedDict[str, tuple[Bank, float, int]]()

    async def of(self, ctx: Context, passages: Sequence[Passage], about: str = "") -> Bank:
        key = derived_id(about, *(passage.model_dump_json() for passage in passages))
        bank, good_until, _ = self._kept.pop(key, (None, 0, 0))
        if bank is None or good_until < time.monotonic():
            reading = await ctx.call(READ_CLOSELY, CloseQuery(passages=list(passages), about=about))
            glossary = await asyncio.to_thread(Glossary, passages, reading)
            entries = glossary.weights if glossary.is_english else {}
            vectors = await ctx.library.embed([*(x.name for x in entries), *(x.home.text for x in entries)])
            bank = Bank(glossary, reading, vectors)
            is_makeshift = reading.notices or (entries and vectors is None)
            good_until = time.monotonic() + MAKESHIFT_SECONDS if is_makeshift else math.inf
        self._kept[key] = bank, good_until, sum(len(passage.text) for passage in passages)
        while sum(size for _, _, size in self._kept.values()) > KEPT_CHARACTERS:
            self._kept.popitem(last=False)
        return bank


def _well_formed(candidates: Iterable[Candidate]) -> list[Candidate]:
    return [each for each in candidates if not question_fault(each.question)]


def _as_option(text: str) -> str:
    """Every option opens alike, so that a capital tells nothing. A name such as "pH" stays as it is."""
    return text[0].upper() + text[1:] if text.split()[0].partition("-")[0].islower() else text
