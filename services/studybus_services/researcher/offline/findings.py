"""Findings with no model: the statements that carry most of what a part of the material dwells on."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.text import standalone
from studybus.text.definitions import definitions_in
from studybus.text.sentences import is_block, sentence_spans, sentences
from studybus.text.words import count_words, query_terms, terms
from studybus_services.researcher.notebook import Finding, Subtask, finding_in
from studybus_services.researcher.searching import from_web

_FINDINGS = 6
_NO_STATEMENT = re.compile(r"\b(?:you|your|the following|as follows)\b|^[|#!]", re.IGNORECASE)
_EXPLAINS = re.compile(
    r"\b(?:because|leads? to|led to|result(?:s|ed)? in|consequences?|suggests?|means that|explains?|impl(?:y|ies)|"
    r"essential|crucial|critical|most (?:important|significant)|profound\w*|unlike|whereas|depends? on|concluded?)\b",
    re.IGNORECASE,
)
_WORKING = re.compile(r"\w_[\w(]|[=×]|\b(?:are|is) (?:given|known to be)\b|^\(|\b(?:[Ww]e|[Nn]ote)\b")
_POOR = 0.3


@dataclass(frozen=True)
class _Run:
    """A sentence that can stand alone, with those that carry it on."""

    passage: Passage
    start: int
    end: int
    ideas: frozenset[str]
    standing: float

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


async def find_offline(ctx: Context, task: ResearcherTask, subtask: Subtask, notices: list[str]) -> list[Finding]:
    own = await ctx.library.passages(subtask.passages) if subtask.passages else []
    sources = [*own, *await from_web(ctx, task, subtask.query, notices)]
    return await asyncio.to_thread(quote_findings, sources, subtask.query, task.topic, brief=task.form == "brief")


def quote_findings(passages: Sequence[Passage], query: str, topic: str | None, *, brief: bool) -> list[Finding]:
    """The best first. A brief has few claims, so each is quoted at more length."""
    runs = [run for passage in passages for run in _runs(passage, topic, brief)]
    spread = Counter(term for passage in passages for term in set(terms(passage.text)))
    weights = {term: math.log(1.2 * count) for term, count in spread.items()}
    for term in terms(query):
        weights[term] = 1 + 1.5 * weights.get(term, 0)
    chosen: list[_Run] = []

    def worth(run: _Run) -> float:
        crowding = 0.6 ** sum(other.passage.id == run.passage.id for other in chosen)
        said = sum(weights.get(term, 0) for term in sorted(run.ideas))
        return run.standing * crowding * said / (len(run.ideas) + 12)

    while runs and len(chosen) < _FINDINGS:
        # The last place goes to an insight, if none came by itself.
        wants_insight = len(chosen) == _FINDINGS - 1 and not any(is_insight(run.text, topic) for run in chosen[1:])
        sound = [run for run in runs if run.standing >= _POOR]
        best = max([run for run in sound if wants_insight and is_insight(run.text, topic)] or sound or runs, key=worth)
        chosen.append(best)
        runs = [run for run in runs if not _repeats(run, best)]
        weights |= {term: weights.get(term, 0) * 0.6 for term in best.ideas}
    return [finding_in(run.passage, run.start, run.end, weak=run.standing < _POOR) for run in chosen]


def is_insight(text: str, topic: str | None) -> bool:
    """Whether the text opens with a statement of cause, contrast or weight about the topic."""
    first = sentences(text)[0]
    return bool(_EXPLAINS.search(first)) and (topic is None or not set(terms(topic)).isdisjoint(terms(text)))


def introduces(text: str, topic: str | None) -> bool:
    """Whether the text opens by saying what the topic is."""
    wanted = set(terms(topic or ""))
    subject = re.split(r"\s(?:is|are|was|were|refers?|means|\()", text, maxsplit=1)[0]
    return bool(wanted) and subject != text and set(terms(subject)) == wanted


def _repeats(run: _Run, other: _Run) -> bool:
    overlaps = run.passage.id == other.passage.id and run.start < other.end and other.start < run.end
    return overlaps or len(run.ideas & other.ideas) > 0.6 * min(len(run.ideas), len(other.ideas))


def _runs(passage: Passage, topic: str | None, brief: bool) -> Iterator[_Run]:
    text, spans = passage.text, sentence_spans(passage.text)
    wanted = set(query_terms(topic or ""))
    is_titled = not wanted or not wanted.isdisjoint(terms(f"{passage.document} {passage.section or ''}"))
    enough, most = (48, 62) if brief else (22, 60)
    for at, (start, end) in enumerate(spans):
        if mark := standalone.LIST_MARK.match(text, start):
            start = mark.end()
        sentence = text[start:end]
        if is_block(sentence) or sentence.startswith("#") or not 3 <= count_words(sentence) <= 90:
            continue
        standing = _standing(sentence, topic) * (1.35 if at == 0 or "\n" in text[spans[at - 1][1] : start] else 1)
        standing *= 0.03 if standalone.in_caption(text, start) else 1
        # Under a heading on something else, only what names the topic is about it.
        standing *= 1 if is_titled or not wanted.isdisjoint(terms(sentence)) else 0.2
        standing *= 2 if passage.position == 0 and at == 0 else 1
        for next_start, next_end in spans[at + 1 :]:
            ended = "\n\n" in text[end:next_start] or standalone.LIST_MARK.match(text, next_start)
            too_long = count_words(text[start:end]) >= enough or count_words(text[start:next_end]) > most
            following = text[next_start:next_end]
            if (
                ended
                or too_long
                or not _is_statement(following)
                or _WORKING.search(following)
                or not standalone.is_whole(sentence)
            ):
                break
            end = next_end
        size = count_words(text[start:end])
        standing *= (min(1, size / 42) ** 3 if brief else min(1, size / 12)) * (0.4 if size > most else 1)
        yield _Run(passage, start, end, frozenset(terms(text[start:end])), standing)


def _is_statement(sentence: str) -> bool:
    aside = standalone.is_signpost(sentence) or standalone.is_supposition(sentence) or _NO_STATEMENT.search(sentence)
    return standalone.is_whole(sentence) and not aside and not is_block(sentence)


def _standing(sentence: str, topic: str | None) -> float:
    """How well a sentence opens a finding. Poor ones are kept, as terse notes may hold nothing else."""
    # A finding is quoted word for word, so an opening "However," cannot be taken off.
    leans = standalone.leans(sentence) or standalone.CONNECTIVE.match(sentence)
    return (
        (1 if _is_statement(sentence) else 0.1)
        * (0.15 if leans or standalone.is_fragment(sentence) else 1)
        * (0.25 if _WORKING.search(sentence) else 1)
        * (0.5 if standalone.is_mostly_signs(sentence) else 1)
        * (0.75 if re.search(r"(?i)\b(?:this|these|we|he|his)\b", sentence) else 1)
        * (1.8 if introduces(sentence, topic) else 1.2 if definitions_in(sentence) else 1)
    )
