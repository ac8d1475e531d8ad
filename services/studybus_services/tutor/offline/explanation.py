"""Teaching with no model: the material's own sentences, chosen and set in order."""

import asyncio

from studybus.agents.context import Context
from studybus.contracts.checking import Draft
from studybus.contracts.library import Found, Material
from studybus.contracts.tasks import TutorTask
from studybus.text.words import query_terms
from studybus_services.tutor import topics
from studybus_services.tutor.offline import answers, key_sentences
from studybus_services.tutor.offline.hints import give_hints
from studybus_services.tutor.offline.lines import Line, lines_of
from studybus_services.tutor.offline.markdown import Page

_PASSAGES = 8
_TOPIC_WORDS = 14_000
_CORE = 0.35
"""Passages of less relevance only stand near the topic."""
_NO_ANALOGY = "Your material offers no analogy for this, and inventing one needs a language model."
_NO_EXAMPLE = "Your material gives no example of this, and inventing one needs a language model."
_SAME_AGAIN = (
    "This is the same as before: putting it another way needs a language model. "
    "Ask for it step by step, or ask about the part that is unclear."
)


async def quote(ctx: Context, task: TutorTask) -> Draft:
    page, notices = await _page(ctx, task)
    page.notices += _unspoken(task, page)
    said = [made.text.rstrip("… ") for turn in ctx.turns[-1:] for made in turn.artifacts]
    if topics.wants_example(ctx.request.text or "") and not any(
        key_sentences.EXAMPLE.search(x.text) for x in page.used
    ):
        page.notices.append(_NO_EXAMPLE)
    elif not page.notices and any(each and page.text.startswith(each) for each in said):
        page.notices.append(_SAME_AGAIN)
    return page.draft(topics.title_for(task.topic), notices)


async def _page(ctx: Context, task: TutorTask) -> tuple[Page, list[str]]:
    asked = topics.without_request(topics.without_empty_follow_up(task.topic or ""))
    is_question = topics.is_question(asked) and not topics.names_a_part(asked)
    subject = topics.subject_of(asked) if is_question else asked
    if subject is not None:
        material = await ctx.library.gather(subject or None, _TOPIC_WORDS)
        page = await asyncio.to_thread(_explain, subject, material, task.approach, must_define=is_question)
        if page:
            return page, material.notices
        if not is_question:
            raise ctx.library.lacks(task.topic, empty=material.empty)
    found = await ctx.library.search(asked, _PASSAGES)
    found = found.model_copy(update={"hits": answers.contenders(found.hits)})
    passages = [lines_of(hit.passage) for hit in found.hits]
    closeness = await ctx.library.compare(asked, found.weights, [[line.text for line in each] for each in passages])
    if not any(passages) or not answers.is_answered(found, closeness):
        raise ctx.library.lacks(task.topic, empty=found.empty)
    return await asyncio.to_thread(_answer, asked, found, passages, closeness, task.approach), found.notices


def _unspoken(task: TutorTask, page: Page) -> list[str]:
    """Half of a comparison must not pass for the whole."""
    compared = topics.compared_subjects(task.topic or "")
    spoken = {term for line in page.used for term in line.terms}
    left = [part for part in compared if spoken.isdisjoint(query_terms(part))]
    if len(left) == len(compared):
        return []
    return [f"Nothing that was found speaks of “{part[:80]}”." for part in left]


def _answer(
    question: str, found: Found, passages: list[list[Line]], closeness: list[list[float]] | None, approach: str
) -> Page:
    page, scores = Page(), answers.score_lines(question, found, passages, closeness)
    best = max(scores, key=scores.__getitem__)
    if approach == "hints":
        give_hints(page, question, best)
        return page
    page.quote(answers.opening(scores, answers.OPENING_WORDS * (2 if approach == "technical" else 1)))
    around = [line for line in scores if line.passage is best.passage]
    if approach == "step-by-step":
        steps = key_sentences.main_points(question, around, {}, approach, 140)
        page.quote(steps, "Step by step", numbered=True)
    _illustrate(page, question, list(scores) if approach == "analogy" else around, approach)
    return page


def _explain(subject: str, material: Material, approach: str, *, must_define: bool) -> Page | None:
    relevance = material.relevance
    lines = [line for passage in material.passages for line in lines_of(passage)]
    core = [line for line in lines if relevance.get(line.passage.id, 1) > _CORE] or lines
    parts = [subject] if key_sentences.definition_of(subject, lines) else topics.listed_subjects(subject)
    defining = [key_sentences.definition_of(part, lines) for part in parts]
    if not lines or (must_define and not (defining and all(defining))):
        return None
    page = Page()
    leads = [
        found or key_sentences.introduction(part, core, relevance) for part, found in zip(parts, defining, strict=True)
    ] or [key_sentences.introduction(subject, core, relevance)]
    if approach == "hints":
        give_hints(page, subject, leads[0])
        return page
    opening = [line for lead in leads for line in lead.with_context()]
    # A sentence that only brings the subject in is completed by the next.
    if not any(defining) and (following := opening[-1].after) and following.teaches and not following.opens_paragraph:
        opening += [following, *following.introduced()]
    page.quote(opening)
    if approach == "analogy":
        _illustrate(page, subject, lines, approach)
    unsaid = [line for line in core if line not in page.used and not (line.terms <= opening[0].terms)]
    example = key_sentences.illustration(key_sentences.EXAMPLE, subject, unsaid)
    rest = [line for line in unsaid if line not in example]
    points = key_sentences.main_points(subject, rest, relevance, approach, 280 if approach == "technical" else 170)
    in_steps = approach == "step-by-step"
    page.quote(points, "Step by step" if in_steps else "Main points", numbered=in_steps)
    page.quote(example, "An example")
    return page


def _illustrate(page: Page, subject: str, lines: list[Line], approach: str) -> None:
    if approach == "analogy":
        if comparison := key_sentences.illustration(key_sentences.COMPARISON, subject, lines):
            page.quote(comparison, "A comparison")
        else:
            page.notices.append(_NO_ANALOGY)
    else:
        unsaid = [line for line in lines if line not in page.used]
        page.quote(key_sentences.illustration(key_sentences.EXAMPLE, subject, unsaid), "An example")
