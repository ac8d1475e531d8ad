"""The reply to a question: its answer, with a warning where that is unsure, or else what comes nearest."""

from studybus.agents.context import Context
from studybus.contracts.parts import Row
from studybus.exports.markdown import literal
from studybus.text.words import terms
from studybus_services.tutor import topics
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.candidates import Candidates, look_up
from studybus_services.tutor.offline.chances import LIKELY, SURE, Answer, find_answer
from studybus_services.tutor.offline.reply import Reply

_ANSWER_WORDS, _STRESSED = 80, 8
_NEAR = 0.3
_SOME_CHANCE, _FAIR_CHANCE = 0.03, 0.3
UNSURE = "This may only come near to what you asked. Check that it answers your question."
NO_YES_OR_NO = "Saying yes or no needs a language model. These are the nearest sentences, and may not settle it."


async def answer(ctx: Context, reply: Reply, asked: str, name: str | None) -> None:
    """`name` is the subject, where that is all that was asked for."""
    found = await look_up(ctx, asked)
    reply.note(found.search)
    if not found.scores:
        raise ctx.library.lacks(asked, empty=found.search.empty)
    likeliest = await find_answer(ctx, reply, found)
    first, is_topic = likeliest.lines[0], not topics.is_question(asked.rstrip("? "))
    # A term's words may all stand in a chapter that never treats it, or on each side of a note that sets two apart.
    lacks_term = name and asking.is_term(name) and ("≠" in first.text or (is_topic and not first.is_terse))
    # A reminder names a subject and says nothing of it. Under no header, nothing says which amount is which.
    is_reminder = first.is_terse and first.role == "signpost" and not asking.is_yes_or_no(asked)
    is_loose = isinstance(first.part, Row) and not first.part.header and "\n" in first.part.quote
    # A question in everyday words shares few with its answer, which may then still be among the nearest.
    is_near = any((hit.similarity or 0) >= _NEAR for hit in found.search.hits)
    is_near |= likeliest.chance > _SOME_CHANCE and found.held(first) > 0
    if likeliest.chance >= LIKELY and not (lacks_term or is_reminder or is_loose):
        _quote(reply, found, likeliest)
    elif asking.is_problem(asked) and (taught := await look_up(ctx, asking.without_figures(asked))).on_topic:
        # The working of another problem would pass for this one's.
        general = [line for line in taught.likeliest(120) if all(each.teaches for each in line.run())]
        nearest = " These are the nearest passages." * bool(general)
        reply.doubt(f"Working a problem out needs a language model.{nearest}", general)
    elif found.on_topic or (is_near and not is_topic) or likeliest.chance > _FAIR_CHANCE:
        lacking = f"does not use the term “{literal(name)}”" if name and lacks_term else "may not answer this"
        reply.doubt(f"Your material {lacking}. These are the nearest passages.", found.set_out(likeliest.lines))
    else:
        raise ctx.library.lacks(asked, empty=found.search.empty)


def _quote(reply: Reply, found: Candidates, likeliest: Answer) -> None:
    question, first, span = found.question, likeliest.lines[0], likeliest.span
    chosen = found.set_out(likeliest.lines, _ANSWER_WORDS)
    needs_title = not (found.wanted.keys() - first.terms).isdisjoint(terms(first.heading)) and first.words < 15
    reply.is_titled |= needs_title or len({line.passage.section for line in chosen}) > 1
    # An adult's dose looks very like the answer to a question about a child's.
    unnamed = found.unnamed(first) if first.is_terse or first.introduced else None
    if unnamed and likeliest.chance <= SURE:
        reply.doubt(f"This is the nearest in your material, but it does not name “{literal(unnamed)}”.", chosen)
        return
    is_sure = likeliest.chance >= SURE and not unnamed and asking.has_the_form(question, first.text) is not False
    # The reader's spans for "why" and "how" are often wrong.
    if span and is_sure and not asking.is_yes_or_no(question) and not asking.wants_reasoning(question):
        is_plain = span.margin > _STRESSED and found.held(first) >= 0.6
        stressed = span.text.removeprefix(f"{first.heading}. ")
        reply.bold[first] = stressed * (is_plain and len(stressed.split()) < 9)
    reply.quote(chosen)
    if unnamed:
        reply.notices.append(f"This does not name “{unnamed}”. Check that it answers your question.")
    elif not is_sure:
        reply.notices.append(NO_YES_OR_NO if asking.is_yes_or_no(question) else UNSURE)
