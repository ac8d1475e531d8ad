"""Finding the question that a message points at by number, in the learner's quizzes or their teacher's."""

import contextlib
import re
from dataclasses import dataclass

from studybus.agents.context import Context
from studybus.agents.exercises import find_exercise
from studybus.contracts.artifacts import Quiz
from studybus.contracts.assignments import GET_ASSIGNMENT, LIST_ASSIGNMENTS, AssignmentQuery
from studybus.contracts.history import LIST_ARTIFACTS, ArtifactQuery
from studybus.contracts.records import Record
from studybus.contracts.reviewing import QUIZ_STATE, QuizRef
from studybus.contracts.tasks import TutorTask
from studybus.errors import Declined, Unavailable
from studybus.text.pointers import Pointer, find_pointer
from studybus.text.quotes import fold
from studybus.text.words import query_terms, terms
from studybus_services.tutor import topics

_QUIZZES_SEARCHED = 50
_MOST_OFFERED = 4
_MOST_OTHER_TERMS = 6
"""A message with more holds the question itself."""
_HOLDS_QUESTIONS = 200
"""An earlier message of more characters may be a pasted sheet, in which a model finds the question."""
_HOMEWORK = ("homework", "hw", "assignment")
_ASKS_HELP = frozenset(terms("help me with please stuck hint answer solve explain what why wrong"))
_OF_A_KIND = frozenset(terms("mock exam quiz test"))
_IN_THE_MATERIAL = re.compile(r"\b(?:paper|past|sample|midterm|final|last year|(?:19|20)\d\d|\w*book|worksheet)\b")


class Numbered(Record):
    """In the request's state, so that each stage of that step is on the same question."""

    step: str = ""
    quiz: str = ""
    number: int = 0
    question: str = ""
    options: list[str] = []
    marked: str = ""
    """What the learner answered and what the key is, once the reviewer gives that."""

    def task(self, asked: TutorTask) -> TutorTask:
        """Until it is answered there are hints, since the quiz itself shows the key."""
        topic = "\n".join(filter(None, (self.question, *self.options, self.marked)))[:4000]
        return TutorTask(topic=topic, approach="plain" if self.marked else "hints", work=asked.work)


@dataclass(frozen=True)
class _Work:
    id: str
    title: str
    is_exam: bool
    own: Quiz | None = None
    """None for a teacher's."""
    is_done: bool = False


async def find(ctx: Context, task: TutorTask) -> Numbered | None:
    """None where it points at no quiz. Declines where it is unclear which, or the question may not be shown."""
    pointers = [each for each in map(find_pointer, (ctx.request.text, task.topic)) if each]
    is_for_this_step = task.follow_up == "mistake" or not task.topic or find_pointer(task.topic)
    if not pointers or not is_for_this_step or ctx.request.images or task.approach in ("feedback", "lesson"):
        return None
    in_thread = [made.id for turn in ctx.turns for made in turn.artifacts if made.kind == "quiz"]
    if not (work := await _meant(ctx, pointers, in_thread)):
        return None
    found = await _question(ctx, work, task.number or pointers[0].number)
    is_followed_up = found.marked and task.follow_up == "mistake" and task.number and [work.id] == in_thread[-1:]
    return None if is_followed_up else found


def of_step(ctx: Context) -> Numbered | None:
    found = ctx.state(Numbered)
    return found if found.step == ctx.artifact_id else None


async def _meant(ctx: Context, pointers: list[Pointer], in_thread: list[str]) -> _Work | None:
    """The first pointer is the message's. A second is the thread's, which may name the quiz for it."""
    works, pointer = await _works(ctx), pointers[0]
    named = next((each for each in pointers if each.kind or _titled(works, each)), pointer)
    titled = _titled(works, named)
    others = set(query_terms(pointer.rest)).difference(*(terms(each.title) for each in titled))
    is_pointing = named.is_plain or titled or (others <= _ASKS_HELP and (in_thread or "help" in pointer.rest))
    if not is_pointing or len(others) > _MOST_OTHER_TERMS:
        return None
    if not titled and (_IN_THE_MATERIAL.search(named.rest) or topics.names_a_part(named.rest)):
        return None
    fitting = titled or _closest([each for each in works if _is_of_kind(each, named.kind)], named)
    if here := [each for name in in_thread for each in fitting if each.id == name]:
        return here[-1]
    by_model = ctx.engine != "offline"
    if by_model and not titled and any(turn.images or len(turn.text or "") > _HOLDS_QUESTIONS for turn in ctx.turns):
        return None
    is_assigned = named.kind is not None and any(each.own is None for each in fitting)
    may_be_a_paper = not (titled or is_assigned or named.kind == "mock")
    if may_be_a_paper and (named.kind != "quiz" or not fitting) and await find_exercise(ctx, f"q{pointer.number}"):
        return None
    if not fitting and named.kind in ("quiz", "mock"):
        raise Declined(f"You have no {'quiz' if named.kind == 'quiz' else 'mock exam'} yet. Type the question itself.")
    if not fitting and not by_model and others <= _ASKS_HELP and named.kind is None:
        raise Declined(f"You have no quiz or past paper with a question {pointer.number}. Type the question itself.")
    titles = [f"“{title}”" for title in dict.fromkeys(each.title for each in fitting)]
    if len(titles) > 1:
        offered = " or ".join(titles[:_MOST_OFFERED])
        raise Declined(f"Question {pointer.number} of which: {offered}? Give its title.", code="needs_input")
    return next(iter(fitting), None)


async def _works(ctx: Context) -> list[_Work]:
    """The teacher's, and then the learner's own, the newest first."""
    works = []
    with contextlib.suppress(Unavailable):  # Only a harness that lacks the reviewer raises.
        assigned = (await ctx.call(LIST_ASSIGNMENTS, AssignmentQuery())).assignments
        works = [_Work(a.quiz, a.title, bool(a.minutes), is_done=a.progress == "done") for a in assigned if a.progress]
    stored = await ctx.call(LIST_ARTIFACTS, ArtifactQuery(kind="quiz", limit=_QUIZZES_SEARCHED))
    own = [each.artifact for each in stored.artifacts if isinstance(each.artifact, Quiz)]
    return [*works, *(_Work(quiz.id, quiz.title, bool(quiz.minutes), quiz) for quiz in own)]


def _titled(works: list[_Work], pointer: Pointer) -> list[_Work]:
    named = [each for each in works if re.search(rf"(?<!\w){re.escape(fold(each.title))}(?!\w)", pointer.rest)]
    return [each for each in named if len(each.title) == max(len(other.title) for other in named)]


def _closest(works: list[_Work], pointer: Pointer) -> list[_Work]:
    """Those whose titles share the most with the message, as with "the osmosis quiz"."""
    said = set(query_terms(pointer.rest)) - _OF_A_KIND
    shared = [len(said.intersection(terms(each.title))) for each in works]
    return [each for each, count in zip(works, shared, strict=True) if count == max(shared)]


def _is_of_kind(work: _Work, kind: str | None) -> bool:
    if kind in _HOMEWORK:
        return work.own is None and (kind == "assignment" or not work.is_exam)
    return kind in (None, "test") or work.is_exam == (kind != "quiz")


async def _question(ctx: Context, work: _Work, number: int) -> Numbered:
    sealed = Declined(f"“{work.title}” is an exam, so its questions are not discussed until you have handed it in.")
    if work.own is None and work.is_exam and not work.is_done:
        raise sealed  # Before any call that would count as opening it.
    state = await ctx.call(QUIZ_STATE, QuizRef(quiz=work.id))
    if state.is_hidden:
        raise sealed
    questions = (work.own or (await ctx.call(GET_ASSIGNMENT, QuizRef(quiz=work.id))).quiz).questions
    if number > len(questions):
        raise Declined(f"“{work.title}” has no question {number}: its last is question {len(questions)}.")
    if number in state.withdrawn:
        raise Declined(f"Question {number} of “{work.title}” was withdrawn, and counts for nothing.")
    question, marked = questions[number - 1], ""
    if answer := next((each for each in state.answers if each.number == number and each.correct is not None), None):
        given = answer.given if answer.chosen_index is None else question.options[answer.chosen_index]
        marked = f"My answer was: {given or 'none'}. The key is: {answer.answer}"
    return Numbered(
        step=ctx.artifact_id,
        quiz=work.id,
        number=number,
        question=question.question,
        options=question.options,
        marked=marked,
    )
