"""Follow-ups, which say something that the thread has not, or that the material has no more."""

import re
from itertools import dropwhile

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.agents.quoting import escaped
from studybus.agents.turns import latest_quiz
from studybus.contracts.artifacts import Quiz
from studybus.contracts.assignments import GET_ASSIGNMENT
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.reviewing import QUIZ_STATE, QuizRef
from studybus.contracts.tasks import TutorTask
from studybus.errors import Declined
from studybus.text.plain import plain_sentence
from studybus.text.words import count_words
from studybus_services.tutor.lessons import last_reply, stored_reply
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.reply import Reply
from studybus_services.tutor.offline.subjects import COMPARISON, EXAMPLE, read_subject

NO_EXAMPLE = "Your material marks no example of this beyond any shown, and inventing one needs a language model."
_NO_QUIZ = "There is no quiz in this conversation. Ask in the one that holds it."
_NOT_REWORDED = "Putting it in other words needs a language model. These are your material's plainest sentences on it."
_WHAT_FOLLOWS = re.compile(r"(?i)\b(?:after(?:wards| that| this)|then|next)\W*$")
_SECTION_WORDS, _NEXT_WORDS = 8000, 80


async def go_on(ctx: Context, reply: Reply, asked: str, task: TutorTask) -> None:
    subject = await read_subject(ctx, asking.subject_of(asked) or asked)
    names = [made.id for turn in ctx.turns for made in turn.artifacts if made.kind == "explanation"]
    cited = [each.citations for name in names if (each := await stored_reply(ctx, name)) and each.citations]
    if not subject.lines and not cited:
        raise ctx.library.lacks(asked or None, empty=subject.material.empty)
    quotes = "\n".join(citation.quote for each in cited for citation in each)
    said = {line for line in subject.lines if line.part.quote in quotes}
    if task.follow_up == "simpler" and subject.lines:
        reply.notices.append(_NOT_REWORDED)
        reply.quote(subject.main_points(said, "simpler", 50) or subject.opening(1))
        reply.quote(subject.illustration(COMPARISON, said) or subject.illustration(EXAMPLE, said), "An example")
    elif task.follow_up == "example":
        reply.quote(example := subject.illustration(COMPARISON if task.approach == "analogy" else EXAMPLE, said))
        reply.notices += [] if example else [NO_EXAMPLE]
    if not reply.quoted and not (cited and _WHAT_FOLLOWS.search(ctx.request.text or "")):
        reply.quote(subject.main_points(said, task.approach, 130))
    if not reply.quoted and cited and task.follow_up != "example":
        first, following = cited[-1][0], list[Line]()
        section = await ctx.library.read(first.document_id, [first.section or ""], _SECTION_WORDS)
        for line in dropwhile(lambda x: x.part.quote not in first.quote, await read_lines(ctx, section.passages)):
            following += [line] * (line.teaches and length(following) < _NEXT_WORDS and line.part.quote not in quotes)
        reply.quote(following, "What your material says next")
    if not reply.quoted:
        reply.doubt("Your material has no more on this. Try a quiz on it, or add another document.")


async def listed_item(ctx: Context, number: int) -> str | None:
    """What "the second one" names in the last reply's list, where the thread has no quiz."""
    last = None if latest_quiz(ctx) else await last_reply(ctx)
    items = (
        re.match(rf"{number}[.)]\s+(.+?)(?: [-–=] |[:.,]|$)", each.quote) for each in (last.citations if last else ())
    )
    return next((plain_sentence(item[1]) for item in items if item), None)


async def explain_mistake(ctx: Context, reply: Reply, number: int | None, name: str | None = None) -> None:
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
    if not meant and number:
        raise Declined(f"Question {number} has not been marked yet.")
    if not meant:
        raise Declined("None of your answers was wrong." if marked else "No answer to this quiz has been marked yet.")
    answer, question = meant[-1], quiz.questions[meant[-1].number - 1]
    chosen = "" if answer.chosen_index is None or answer.correct else question.options[answer.chosen_index]
    given = f"You {'wrote' if answer.given else 'chose'} “{escaped(answer.given or chosen)}”. "
    verdict = "You were right. " if answer.correct else given if answer.given or chosen else ""
    reply.say(f"**Question {answer.number}:** {escaped(question.question)}")
    reply.say(f"{verdict}The answer is “{escaped(answer.answer)}”.")
    sources = {each.id: each for each in await ctx.library.passages([c.passage for c in answer.citations if c.passage])}
    cited = [(citation, sources[citation.passage]) for citation in answer.citations if citation.passage in sources]
    if not cited:
        reply.doubt("The passage that it was set on is no longer in your material.")
    for citation, source in cited[:2]:
        reply.point("### Your material says", citation, source)
    if chosen and count_words(chosen) <= 5:
        definitions = list((await read_subject(ctx, chosen)).definitions)
        reply.quote((each for line in definitions[:1] for each in line.run()), "What you chose")
