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
from studybus_services.tutor.offline import answers, asking
from studybus_services.tutor.offline.markdown import Page

_GIVES_UP = re.compile(
    r"(?<!n't )(?<!nt )(?<!not )\b(?:(?:tell|show) me|give up|give me the (?:answer|solution))\b", re.IGNORECASE
)
_MOST_CLAIMS = 8


def gives_up(reply: str | None) -> bool:
    return bool(reply and _GIVES_UP.search(reply) and not re.search(r"\bhint|\bif\b|\bwhether\b", reply))


async def give_hints(ctx: Context, page: Page, asked: str, reply: str | None, *, may_show: bool = True) -> None:
    """Where to read, in none of the answer's own words."""
    if found := await find_exercise(ctx, asked):
        asked = found.exercise.stem
    candidates = await answers.look_up(ctx, asking.without_figures(asked))
    if not candidates.on_topic:
        raise ctx.library.lacks(asked or None, empty=candidates.found.empty)
    passage = candidates.best.passage
    # A heading can be the answer, as "The Hippocampus" is to "Which part of the brain...?".
    secret = {term for line in candidates.best.run() for term in line.terms} - {*terms(f"{asked} {passage.document}")}
    headings = takewhile(lambda each: secret.isdisjoint(terms(each)), (passage.section or "").split(" > "))
    place = ", ".join(
        filter(None, (passage.document, " › ".join(headings), page_label(passage.document, passage.page)))
    )
    if reply:
        page.say("Without a language model your working cannot be checked, and there is no further hint.")
    else:
        page.say("Without a language model, a hint can only say where to look. First write down what you already know.")
    page.say(f"**Where to read:** {literal(place)}")
    if may_show:
        page.say("Then put the answer in your own words, or say “show me” to see what your material says.")
    page.lesson = Lesson(approach="hints", subject=asked, hints=1)


async def set_beside(ctx: Context, page: Page, work: str | None) -> None:
    """Each of the learner's sentences, with the material's nearest to it."""
    claims = [each for each in sentences(work or "") if len(query_terms(each)) > 1]
    if not claims:
        raise Declined("Send the answer or essay that you would like feedback on.", code="needs_input")
    page.doubt(
        "Marking needs a language model, so nothing here says that you are right or wrong. "
        "Compare each of your sentences with the nearest in your material."
    )
    for claim in claims[:_MOST_CLAIMS]:
        candidates = await answers.look_up(ctx, claim)
        if candidates.found.empty:
            raise ctx.library.lacks(None, empty=True)
        page.say(f"**You wrote:** {literal(claim)}")
        page.used.clear()
        if candidates.on_topic:
            page.quote(candidates.best.run())
        else:
            page.say("Nothing in your material comes near this.")
    if len(claims) > _MOST_CLAIMS:
        page.notices.append(f"Only the first {_MOST_CLAIMS} of your {len(claims)} sentences were looked up.")
