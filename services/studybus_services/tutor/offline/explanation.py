"""Teaching with no model: the material's own sentences, chosen and set in order."""

from studybus.agents.context import Context
from studybus.agents.turns import latest_quiz
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material
from studybus.contracts.tasks import TutorTask
from studybus.exports.markdown import literal
from studybus.text.grammar import singular
from studybus.text.words import holds_name, query_terms
from studybus_services.tutor import topics
from studybus_services.tutor.offline import answers, asking, follow_ups, hints, lesson, papers
from studybus_services.tutor.offline.markdown import Page
from studybus_services.tutor.offline.subjects import COMPARISON, EXAMPLE, Subject, read_subject

_NO_ANALOGY = "Your material offers no analogy for this, and inventing one needs a language model."
_SAME_AGAIN = "This is the same as before. Ask for more, for an example, or about the part that is unclear."


async def quote(ctx: Context, task: TutorTask) -> Draft:
    page, asked = Page(), asking.tidied(task.topic)
    # With no quiz in the thread, "why not?" is about its subject.
    if task.follow_up == "mistake" and (task.number or not asked or latest_quiz(ctx)):
        await follow_ups.explain_mistake(ctx, page, task.number)
    elif task.approach == "lesson":
        await lesson.take_turn(ctx, page, asked, task.work)
    elif task.approach == "feedback":
        await hints.set_beside(ctx, page, task.work)
    elif task.approach == "hints" and not hints.gives_up(task.work):
        await hints.give_hints(ctx, page, asked, task.work)
    elif task.follow_up:
        await follow_ups.go_on(ctx, page, asked, task)
    elif not await papers.show_exercise(ctx, page, asked) and not await papers.from_syllabus(ctx, page, asked):
        await _explain(ctx, page, asked, task.approach)
        said = [made.text.rstrip("… ") for turn in ctx.turns[-1:] for made in turn.artifacts]
        if any(each and page.text.startswith(each) for each in said):
            page.notices.append(_SAME_AGAIN)
        if asking.EXAMPLE_WANTED.search(ctx.request.text or "") and not EXAMPLE.search(page.text):
            page.notices.append(follow_ups.NO_EXAMPLE)
    return page.draft(topics.title_for(task.topic))


async def _explain(ctx: Context, page: Page, asked: str, approach: str) -> None:
    name = asking.subject_of(asked)
    subject = None if name is None else await read_subject(ctx, name)
    # In "What is the heart made of?" a phrase only looks like a subject, unless it is defined or has a heading.
    is_topic = name is not None and (not topics.is_question(asked.rstrip("? ")) or topics.names_a_part(name))
    is_mentioned = subject is not None and is_topic and subject.is_named and not asking.asks_facet(subject.name)
    if subject:
        sides = [] if subject.definitions else asking.listed_subjects(subject.name)
        compares = bool(asking.COMPARES.search(f"{asked} {ctx.request.text}"))
        if len(sides) in (2, 3, 4) and await _compare(ctx, page, sides, is_asked_for=compares):
            page.note([], subject.material.respelt)
            return
        if subject.is_treated or (is_mentioned and await _is_explained(ctx, page, subject)):
            _teach(page, subject, approach)
            return
        if not subject.lines and (topics.names_a_part(subject.name) or not query_terms(subject.name)):
            raise ctx.library.lacks(asked or None, empty=subject.material.empty)
    if not is_mentioned:
        candidates = await answers.look_up(ctx, asked)
        is_on_topic = candidates.on_topic or (not is_topic and await answers.is_surely_answered(ctx, page, candidates))
        if not is_on_topic:
            if await _doubts_a_problem(ctx, page, asked):
                return
            if is_topic or not candidates.is_near:
                raise ctx.library.lacks(asked, empty=candidates.found.empty)
        is_term = subject is not None and asking.is_name(subject.name)
        # A term's words may all stand in a chapter that never treats it.
        lacks_term = is_term and is_topic and not candidates.is_noted
        # A note that sets two things apart says what neither is, and may hold a word of the term on each side.
        only_contrasts = is_term and "≠" in candidates.best.text
        if is_on_topic and not lacks_term and not only_contrasts and await answers.answer(ctx, page, candidates):
            page.notices += [_NO_ANALOGY] * (approach == "analogy")
            return
        if await _doubts_a_problem(ctx, page, asked):
            return
    if not (subject and subject.is_named):
        lacking = f"does not use the term “{literal(name)}”" if name and lacks_term else "may not answer this"
        page.doubt(f"Your material {lacking}. These are the nearest passages.", candidates.likeliest(80))
    elif not is_mentioned and len(subject.mentions) > 3:
        _teach(page, subject, approach)
    else:
        mentioned = f"Your material only mentions “{literal(subject.name)}”, and does not seem to explain it."
        page.doubt(mentioned, subject.opening(40))


async def _doubts_a_problem(ctx: Context, page: Page, asked: str) -> bool:
    """A problem's own amounts stand nowhere in the material, so it is looked up without them."""
    if not asking.is_problem(asked) or not (near := await answers.look_up(ctx, asking.without_figures(asked))).on_topic:
        return False
    # The working of another problem would pass for this one's.
    general = [line for line in near.likeliest(120) if all(each.teaches for each in line.run())]
    page.doubt(
        "Working a problem out needs a language model." + " These are the nearest passages." * bool(general), general
    )
    return True


async def _is_explained(ctx: Context, page: Page, subject: Subject) -> bool:
    """Whether the reader finds what it is. It need be less sure of one that is named often, or seems defined."""
    if not subject.definitions and not subject.is_spoken_of:
        return False
    reading = await answers.read(ctx, page, subject.name, subject.opening(60))
    return reading is None or reading.odds + len(subject.mentions) > (-2 if subject.definitions else 5)


def _teach(page: Page, subject: Subject, approach: str) -> None:
    page.note(subject.material.notices, subject.material.respelt)
    if subject.notes and not subject.definitions:
        page.quote(subject.notes)
    page.quote(subject.opening(1 if approach in ("analogy", "step-by-step") else 55))
    if not subject.is_defined and not subject.material.is_part and not any(map(subject.heads, subject.lines)):
        page.notices.append(f"No definition of “{subject.name[:80]}” was found. These sentences speak of it.")
    if approach == "analogy":
        page.quote(comparison := subject.illustration(COMPARISON, page.used), "A comparison")
        page.notices += [] if comparison or COMPARISON.search(page.text) else [_NO_ANALOGY]
    example = subject.illustration(EXAMPLE, page.used)
    in_steps, budget = approach == "step-by-step", 220 if approach == "technical" else 110
    points = (subject.steps if in_steps else []) or subject.main_points({*page.used, *example}, approach, budget)
    page.quote(points, "Step by step" if in_steps else "Main points", numbered=in_steps)
    page.quote(example, "An example")


async def _compare(ctx: Context, page: Page, names: list[str], *, is_asked_for: bool = False) -> bool:
    """Each side's definition. Half of a comparison must not pass for the whole."""
    noun = names[-1].rpartition(" ")[2]
    sides = []
    for name in names:
        # The first of "positive and negative charge" is positive charge.
        longer = await read_subject(ctx, f"{name} {noun}") if " " in names[-1] and " " not in name else None
        is_written = longer and any(holds_name(line.text, longer.name) for line in longer.mentions)
        side = longer if longer and is_written else await read_subject(ctx, name)
        # Notes give the second of two like names only in part.
        if not side.is_named and (noted := await answers.look_up(ctx, name)).scores and noted.is_noted:
            side = Subject(side.name, Material(passages=[], is_part=True), [noted.best])
        sides.append(side)
    treated = [side for side in sides if side.is_named]
    rows = [[line for line in side.lines if answers.is_row_for(line, side.name)] for side in sides]
    if all(rows) and not any(side.definitions for side in sides):
        page.quote(line for own in rows for line in own[:1])
        return True
    sections = [side.notes for side in sides]
    if all(sections) and len({own[0].heading for own in sections}) > 1:
        # Notes mean nothing without the title over them.
        for own in sections:
            page.quote(own, literal(own[0].heading))
        return True
    if not any(side.is_defined for side in treated):
        if shared := _noun_after(sides):
            return await _compare(ctx, page, [f"{name} {shared}" for name in names])
        if not (is_asked_for and len(treated) == len(sides)):
            return False
    for side in treated:
        page.note(side.material.notices, side.material.respelt)
        page.quote(side.opening(1))
    page.notices += [f"Nothing that was found speaks of “{side.name[:80]}”." for side in sides if side not in treated]
    wanted = {term for side in sides for term in query_terms(side.name)}
    both = [line for line in treated[0].lines if wanted <= line.terms and line.teaches and line not in page.used]
    page.quote((each for line in both[:2] for each in line.run()), "Together")
    for side in treated:
        # A word may mean something else in another document.
        home = side.opening(1)[0].passage.document_id
        elsewhere = (x for x in side.lines if x.passage.document_id != home or not side.is_spoken_of_in(x))
        page.quote(side.main_points({*page.used, *elsewhere}, "plain", 35), f"More on {literal(side.name)}")
    return True


def _noun_after(sides: list[Subject]) -> str | None:
    """The last word of a defined term that each side's one word opens, as in "acute angle" and "obtuse angle"."""
    defined = [term.term.casefold().split() for side in sides for line in side.lines for term in line.defines]
    nouns = [{singular(said[1]) for said in defined if said[:-1] == [side.name.casefold()]} for side in sides]
    return min(set.intersection(*nouns), default=None) if all(" " not in side.name for side in sides) else None
