"""Whether the likeliest lines answer a question, and which of them does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from studybus.agents.context import Context
from studybus.agents.lines import Line
from studybus.contracts.parts import Row
from studybus.exports.markdown import literal
from studybus.text.words import respell, words
from studybus_services.tutor import topics
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.candidates import Candidates
from studybus_services.tutor.offline.reply import Reply

_ANSWER_WORDS, _READ_WORDS = 80, 130
_STRESSED, _PLAIN, _SURE, _DOUBTFUL = 8, 6, 5, -4
"""To questions in students' own words, about four answers in five are right above `_SURE`, and half below."""
_ALL_BUT_A_WORD = 0.85
UNSURE = "This may only come near to what you asked. Check that it answers your question."
NO_YES_OR_NO = "Saying yes or no needs a language model. These are the nearest sentences, and may not settle it."
_YES_OR_NO = re.compile(r"(?i)\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b")
_REASONING = re.compile(r"(?i)\b(?:why|how)\b")
_DENIES = re.compile(r"(?i)\b(?:not?|never|cannot|without|neither|nor)\b|n['’]t\b|≠")


class Reading(NamedTuple):
    """Where the trained reader finds the answer, and the log-odds that it is one."""

    odds: float
    line: Line
    text: str = ""


async def answer(ctx: Context, reply: Reply, found: Candidates) -> bool:
    """Quotes the answer, or warns of what only looks like one. False, with nothing quoted, where there is neither."""
    question, best = found.question, found.best
    is_yes_or_no = bool(_YES_OR_NO.match(question))
    if found.on_topic and (unnamed := found.unnamed()):
        nearest = [line for line in found.set_out(best) if line.passage is best.passage]
        reply.doubt(f"This is the nearest in your material, but it does not name “{literal(unnamed)}”.", nearest)
        return True
    if found.is_noted:
        odds, first, span = Reading(_PLAIN * (found.held(best) >= _ALL_BUT_A_WORD), best)
    else:
        odds, first, span = await _read_likeliest(ctx, reply, found) or Reading(0, best)
    # A reminder names a subject and says nothing of it. Under no header, nothing says which amount is which.
    is_reminder = first.is_terse and first.role == "signpost" and not is_yes_or_no
    is_loose = isinstance(first.part, Row) and not first.part.header and "\n" in first.part.quote
    # A question in other words than the material's may seem off its topic, and the reader still be sure.
    if odds <= (_DOUBTFUL if found.on_topic else 2) or is_reminder or is_loose:
        return False
    is_sure = odds > _SURE * (2 if is_yes_or_no or asking.has_the_form(question, first.text) is False else 1)
    # The reader's spans for "why" and "how" are often wrong.
    is_short = not is_yes_or_no and not _REASONING.search(asking.MEASURE.sub("", question)) and len(span.split()) < 9
    reply.bold[first] = span * (is_short and odds > _STRESSED and found.held(first) >= 0.6)
    chosen = found.set_out(first, _ANSWER_WORDS)
    reply.is_titled |= len({line.passage.section for line in chosen}) > 1
    reply.quote(chosen)
    reply.notices += [] if is_sure else [NO_YES_OR_NO if is_yes_or_no else UNSURE]
    return True


async def _read_likeliest(ctx: Context, reply: Reply, found: Candidates) -> Reading | None:
    """The best line alone, then among the next best unless it plainly answers. The odds are weighed with ours."""
    question, best = found.question, found.best.run()
    # The reader cannot choose among notes.
    lines = [x for x in found.likeliest(_READ_WORDS, within=7) if x in best or not x.is_terse or x.leans]
    if not (alone := await read(ctx, reply, question, best)):
        return None
    is_enough = alone.odds > _PLAIN or lines == best
    odds, line, span = alone if is_enough else await read(ctx, reply, question, lines) or alone
    # Its odds swing with whatever stands beside the answer, so two readings of a line are better than either.
    odds = (odds + alone.odds) / 2 if line in best else odds
    similarity = next(hit.similarity for hit in found.search.hits if hit.passage.id == line.passage.id)
    # The reader knows only prose and doubts notes, and it overlooks a "not" in the question.
    odds += 8 if line.is_terse and found.on_topic else 0 if similarity is None else 20 * (similarity - 0.55)
    return Reading(odds - 6 * bool(_DENIES.search(question) and not _DENIES.search(line.text)), line, span)


async def read(ctx: Context, reply: Reply, asked: str, lines: Sequence[Line]) -> Reading | None:
    """None where there is no reader."""
    passages = [line.passage.id for line in lines]
    ordered = sorted(set(lines), key=lambda line: (passages.index(line.passage.id), line.part.start))
    texts = [line.text + "." * line.is_terse for line in ordered]
    # The reader is used to whole questions, and to it a name without its capital or its accents is another word.
    names = {"".join(words(name)): name for text in texts for name in re.findall(r"(?<=\w )[^\W\d_a-z]\w+", text)}
    question = respell(asked if topics.is_question(asked) else f"What is {asked}", names).rstrip("?. ")
    finding = await ctx.library.find_answer(f"{question[:1].upper()}{question[1:]}?", texts)
    reply.notices += finding.notices
    return Reading(span.margin, ordered[span.sentence], span.text) if (span := finding.span) else None
