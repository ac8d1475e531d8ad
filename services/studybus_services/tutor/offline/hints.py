"""Help with the learner's own work, as far as it can be given by pointing at the material."""

import re
from itertools import takewhile

from studybus.agents.context import Context
from studybus.agents.exercises import find_exercise
from studybus.contracts.artifacts import Lesson
from studybus.contracts.pages import page_label
from studybus.errors import Declined
from studybus.exports.markdown import literal
from studybus.text.sentences import sentences
from studybus.text.words import query_terms, terms
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.candidates import look_up
from studybus_services.tutor.offline.reply import Reply

_GIVES_UP = re.compile(r"(?i)(?<!n't )(?<!nt )(?<!not )\b(?:(?:tell|show) me|give (?:up|me the (?:answer|solution)))\b")
_ONLY_WHERE = "Without a language model, a hint can only say where to look. First write down what you already know."
_NO_FURTHER_HINT = "Without a language model your working cannot be checked, and there is no further hint."
_MOST_CLAIMS = 8


def gives_up(work: str | None) -> bool:
    return bool(work and _GIVES_UP.search(work) and not re.search(r"\bhint|\bif\b|\bwhether\b", work))


async def give_hints(ctx: Context, reply: Reply, asked: str, work: str | None, *, may_show: bool = True) -> None:
    """Where to read, in none of the answer's own words."""
    if found := await find_exercise(ctx, asked):
        asked = found.exercise.stem
    candidates = await look_up(ctx, asking.without_figures(asked))
    if not candidates.on_topic:
        raise ctx.library.lacks(asked or None, empty=candidates.search.empty)
    passage = candidates.best.passage
    # A heading can be the answer, as "The Hippocampus" is to "Which part of the brain...?".
    secret = {term for line in candidates.best.run() for term in line.terms} - {*terms(f"{asked} {passage.document}")}
    headings = takewhile(lambda each: secret.isdisjoint(terms(each)), (passage.section or "").split(" > "))
    place = filter(None, (passage.document, " › ".join(headings), page_label(passage.document, passage.page)))
    reply.say(_NO_FURTHER_HINT if work else _ONLY_WHERE)
    reply.say(f"**Where to read:** {literal(', '.join(place))}")
    if may_show:
        reply.say("Then put the answer in your own words, or say “show me” to see what your material says.")
    reply.lesson = Lesson(approach="hints", subject=asked, hints=1)


async def set_beside(ctx: Context, reply: Reply, work: str | None) -> None:
    """Each of the learner's sentences, with the material's nearest to it."""
    claims = [each for each in sentences(work or "") if len(query_terms(each)) > 1]
    if not claims:
        raise Declined("Send the answer or essay that you would like feedback on.", code="needs_input")
    reply.doubt(
        "Marking needs a language model, so nothing here says that you are right or wrong. "
        "Compare each of your sentences with the nearest in your material."
    )
    for claim in claims[:_MOST_CLAIMS]:
        candidates = await look_up(ctx, claim)
        if candidates.search.empty:
            raise ctx.library.lacks(None, empty=True)
        reply.say(f"**You wrote:** {literal(claim)}")
        reply.quoted.clear()
        if candidates.on_topic:
            reply.quote(candidates.best.run())
        else:
            reply.say("Nothing in your material comes near this.")
    if len(claims) > _MOST_CLAIMS:
        reply.notices.append(f"Only the first {_MOST_CLAIMS} of your {len(claims)} sentences were looked up.")
