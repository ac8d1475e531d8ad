"""Follow-ups, which say something that the thread has not, or that the material has no more."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.agents.quoting import escaped
from studybus.agents.turns import latest_quiz
from studybus.contracts.artifacts import Explanation, Quiz
from studybus.contracts.assignments import GET_ASSIGNMENT
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.library import Material
from studybus.contracts.reviewing import QUIZ_STATE, QuizRef
from studybus.contracts.tasks import TutorTask
from studybus.errors import Declined
from studybus.text.words import count_words, query_terms
from studybus_services.tutor.lessons import stored_reply
from studybus_services.tutor.offline import answers, asking
from studybus_services.tutor.offline.markdown import Page
from studybus_services.tutor.offline.subjects import COMPARISON, EXAMPLE, Subject, read_subject

NO_EXAMPLE = "Your material marks no example of this beyond any shown, and inventing one needs a language model."
_NO_QUIZ = "There is no quiz in this conversation. Ask in the one that holds it."
_NOT_REWORDED = "Putting it in other words needs a language model. These are your material's plainest sentences on it."
_WHAT_FOLLOWS = re.compile(r"(?i)\b(?:after(?:wards| that| this)|then|next)\W*$")
_SECTION_WORDS, _NEXT_WORDS = 8000, 80


async def subject_of_thread(ctx: Context, asked: str) -> Subject:
    """A subject that the material names, or else the passages that come nearest to a question."""
    name = asking.subject_of(asked)
    if name is not None and (subject := await read_subject(ctx, name)).is_named:
        return subject
    candidates = await answers.look_up(ctx, asked)
    if not candidates.on_topic:
        raise ctx.library.lacks(asked or None, empty=candidates.found.empty)
    near = (line for line in candidates.scores if not line.is_terse or line.heading == candidates.best.heading)
    lines = sorted(near, key=lambda line: (line.passage.document, line.passage.position, line.part.start))
    relevance = {hit.passage.id: hit.score for hit in candidates.found.hits}
    return Subject("", Material(passages=[], relevance=relevance), lines)


async def go_on(ctx: Context, page: Page, asked: str, task: TutorTask) -> None:
    subject = await subject_of_thread(ctx, asked)
    earlier = [
        await stored_reply(ctx, made.id) for turn in ctx.turns for made in turn.artifacts if made.kind == "explanation"
    ]
    quotes = [citation.quote for reply in earlier if reply for citation in reply.citations]
    latest = next((reply for reply in reversed(earlier) if reply and reply.citations), None)
    page.used |= (said := {line for line in subject.lines if any(line.part.quote in quote for quote in quotes)})
    if task.follow_up == "simpler":
        page.notices.append(_NOT_REWORDED)
        page.quote(each for line in [x for x in subject.definitions if x not in said][:1] for each in line.run())
        wanted = set(query_terms(asked))
        beside_it = (line for line in subject.lines if 2 * len(wanted & line.terms) < len(wanted))
        page.quote(subject.main_points({*page.used, *beside_it}, "simpler", 40))
        page.quote(
            subject.illustration(COMPARISON, page.used) or subject.illustration(EXAMPLE, page.used), "An example"
        )
        if page.used == said:
            page.used.clear()
            page.quote(subject.opening(1), "In short")
            return
    elif latest and _WHAT_FOLLOWS.search(ctx.request.text or ""):
        page.quote(await _after(ctx, latest, quotes))
    elif task.follow_up == "example":
        page.quote(subject.illustration(COMPARISON if task.approach == "analogy" else EXAMPLE, said))
    if page.used == said:
        page.quote(subject.main_points(said, task.approach, 130))
        page.notices = [NO_EXAMPLE] if task.follow_up == "example" else []
    if page.used == said and task.follow_up == "more" and latest:
        page.quote(await _after(ctx, latest, quotes), "What your material says next")
    if page.used == said:
        page.doubt("Your material has no more on this. Try a quiz on it, or add another document.")


async def _after(ctx: Context, reply: Explanation, quotes: Sequence[str]) -> list[Line]:
    """What the material goes on to say, from where the reply began."""
    first = reply.citations[0]
    section = await ctx.library.read(first.document_id, [first.section or ""], _SECTION_WORDS)
    lines = dropwhile(lambda line: line.part.quote not in first.quote, await read_lines(ctx, section.passages))
    following: list[Line] = []
    for line in lines:
        if line.teaches and length(following) < _NEXT_WORDS and not any(line.part.quote in each for each in quotes):
            following.append(line)
    return following


async def explain_mistake(ctx: Context, page: Page, number: int | None, name: str | None = None) -> None:
    """The key comes from the reviewer, who gives it only once the question is marked."""
    if not (name := name or latest_quiz(ctx)):
        raise Declined(_NO_QUIZ)
    state = await ctx.call(QUIZ_STATE, QuizRef(quiz=name))
    if state.assignment:
        quiz: object = (await ctx.call(GET_ASSIGNMENT, QuizRef(quiz=name))).quiz
    else:
        quiz = (await ctx.call(GET_ARTIFACT, ById(id=name))).artifact
    if not isinstance(quiz, Quiz):
        raise Declined(_NO_QUIZ)
    marked = [each for each in state.answers if each.correct is not None]
    meant = [each for each in marked if (each.number == number if number else not each.correct)]
    if not meant:
        if number:
            raise Declined(f"Question {number} has not been marked yet.")
        raise Declined("None of your answers was wrong." if marked else "No answer to this quiz has been marked yet.")
    answer, question = meant[-1], quiz.questions[meant[-1].number - 1]
    chosen = "" if answer.chosen_index is None or answer.correct else question.options[answer.chosen_index]
    verdict = f"You chose “{escaped(chosen)}”. " if chosen else ""
    if answer.correct or answer.given:
        verdict = (
            "You were right. " if answer.correct else f"You wrote “{escaped(' '.join(str(answer.given).split()))}”. "
        )
    page.say(f"**Question {answer.number}:** {escaped(question.question)}")
    page.say(f"{verdict}The answer is “{escaped(answer.answer)}”.")
    sources = {each.id: each for each in await ctx.library.passages([c.passage for c in answer.citations if c.passage])}
    cited = [(citation, sources[citation.passage]) for citation in answer.citations if citation.passage in sources]
    if not cited:
        page.doubt("The passage that it was set on is no longer in your material.")
    for citation, source in cited[:2]:
        page.point("### Your material says", citation, source)
    if chosen and count_words(chosen) <= 5:
        definitions = list((await read_subject(ctx, chosen)).definitions)
        page.quote((each for line in definitions[:1] for each in line.run()), "What you chose")
