"""Which of the best lines holds the answer, and how likely that is, as the trained reader and the embeddings see it."""

import asyncio
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from studybus.agents.context import Context
from studybus.agents.lines import Line, length
from studybus.contracts.library import Span
from studybus.text.words import respell, words
from studybus_services.tutor import topics
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.candidates import Candidates
from studybus_services.tutor.offline.reply import Reply

SURE, LIKELY = 0.8, 0.6
_NOTES_READ, _WORDS_OF_A_NOTE, _PROSE_WORDS_READ = 4, 12, 130
_USUAL_LEAD = 5
_PLAIN, _SURE, _DOUBTFUL = 6, 5, -4
"""The reader's margins in prose. About four answers in five are right above `_SURE`, and half below."""
_DENIES = re.compile(r"(?i)\b(?:not?|never|cannot|without|neither|nor)\b|n['’]t\b|≠")


class Answer(NamedTuple):
    lines: list[Line]
    """The likeliest, and any that are nearly as likely."""
    chance: float
    span: Span | None = None


async def find_answer(ctx: Context, reply: Reply, found: Candidates) -> Answer:
    best = [*found.scores][:_NOTES_READ]
    are_notes = any(line.is_terse for line in best) or length(best) < _WORDS_OF_A_NOTE * len(best)
    answer = await (_among_notes(ctx, reply, found, best) if are_notes else _in_prose(ctx, reply, found))
    return answer or Answer(best[:1], SURE if found.is_noted else LIKELY * found.on_topic)


async def _among_notes(ctx: Context, reply: Reply, found: Candidates, lines: list[Line]) -> Answer | None:
    """Each is read alone, under its title. They compete with one another, and with there being no answer."""
    texts, scores = (
        [" ".join(f"{x.rstrip(':.')}." for x in line.in_context) for line in lines],
        [*found.scores.values()],
    )
    spans = [span for span in await asyncio.gather(*(read(ctx, reply, found.question, [x]) for x in texts)) if span]
    if len(spans) < len(lines):
        return None
    vectors = await ctx.library.embed([found.question, *texts])
    cosines = [0.2 + 0.5 * found.held(line) for line in lines] if vectors is None else vectors[1:] @ vectors[0]
    unread = scores[_NOTES_READ] if scores[_NOTES_READ:] else scores[0] - _USUAL_LEAD
    # docs/search.md says how these factors were fitted.
    odds = {
        line: math.exp(
            0.14 * min(max(span.margin, -15), 15)
            + 5.8 * cosine
            + 0.27 * (score - unread)
            + 0.15 * (score - scores[0])
            + 0.7 * asking.wants_reasoning(found.question)
            - 1.0 * (asking.has_the_form(found.question, line.text) is False)
            - 1.0 * (_lacks_the_denial(found.question, line) and not line.is_terse)
            - 0.4 * bool(found.unnamed(line))
            - 3.4
        )
        for line, span, cosine, score in zip(lines, spans, cosines, scores, strict=False)
        # Read with the line before it, it must not take that one's credit.
        if not (line.leans and line.before in lines and span.text not in line.text)
    }
    shown = [line for line in sorted(odds, key=lambda x: -odds[x])[:3] if odds[line] > 0.3 * max(odds.values())]
    return Answer(shown, sum(odds[line] for line in shown) / (1 + sum(odds.values())), spans[lines.index(shown[0])])


async def _in_prose(ctx: Context, reply: Reply, found: Candidates) -> Answer | None:
    """The best line alone, then among the next best unless it plainly answers."""
    question, best = found.question, found.best.run()
    if not found.on_topic and found.held(found.best) < 0.25:
        return None
    lines = found.likeliest(_PROSE_WORDS_READ, within=7)
    passages = [line.passage.id for line in lines]
    lines.sort(key=lambda line: (passages.index(line.passage.id), line.part.start))
    if not (alone := await read(ctx, reply, question, [line.text for line in best])):
        return None
    wider = (
        None if alone.margin > _PLAIN or lines == best else await read(ctx, reply, question, [x.text for x in lines])
    )
    span, line = (wider, lines[wider.sentence]) if wider else (alone, best[alone.sentence])
    # Its margin swings with whatever stands beside the answer, so two readings of a line are better than either.
    margin = (span.margin + alone.margin) / 2 if line in best else span.margin
    similarity = next(hit.similarity for hit in found.search.hits if hit.passage.id == line.passage.id)
    margin += 0 if similarity is None else 20 * (similarity - 0.55)
    margin -= 6 * _lacks_the_denial(question, line)
    # A question in other words than the material's may seem off its topic, and the reader still be sure.
    is_likely = margin > (_DOUBTFUL if found.on_topic else 2)
    is_sure = margin > _SURE * (1 + asking.is_yes_or_no(question))
    return Answer([line], SURE if is_sure else LIKELY * is_likely, span)


def _lacks_the_denial(question: str, line: Line) -> bool:
    """The reader overlooks a "not" in the question."""
    return bool(_DENIES.search(question) and not _DENIES.search(line.text))


async def read(ctx: Context, reply: Reply, asked: str, texts: Sequence[str]) -> Span | None:
    """None where there is no reader."""
    # The reader is used to whole questions, and to it a name without its capital or its accents is another word.
    names = {"".join(words(name)): name for text in texts for name in re.findall(r"(?<=\w )[^\W\d_a-z]\w+", text)}
    question = respell(asked if topics.is_question(asked) else f"What is {asked}", names).rstrip("?. ")
    finding = await ctx.library.find_answer(f"{question[:1].upper()}{question[1:]}?", texts)
    reply.notices += finding.notices
    return finding.span
