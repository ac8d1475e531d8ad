"""Answers typed in a quiz's thread, such as "1 D, 2 B" or "I think 3 is jitter", under either engine."""

import re
from collections.abc import Mapping

from studybus.agents.context import Context
from studybus.agents.turns import latest_quiz
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.requests import Step
from studybus.contracts.reviewing import QUIZ_STATE, QuizRef
from studybus.errors import NotFound, Unavailable
from studybus.text.quotes import fold
from studybus.text.typed import DONT_KNOW, HEDGE, is_a_slip, unhedged
from studybus.text.words import name_key, words
from studybus_services.router.offline.grammar import is_question
from studybus_services.router.offline.topics import own_words
from studybus_services.router.steps import QUIZ, REVIEWER
from studybus_services.router.thread import Thread
from studybus_services.router.wishes import Plan

_LONGEST, _LONGEST_LETTERS, _GAP_WORDS, _BARE_WORDS = 4000, 400, 6, 3
_HEDGE = f"{HEDGE}*+"
_LEADS_IN = re.compile(_HEDGE, re.IGNORECASE)
_NUMBER = r"(?:for )?(?:(?:q|question|number|no\.?|#) ?)?([1-9]\d?)"
_LETTER = re.compile(rf"(?:{_NUMBER}(?: is |[ .,):=-]{{0,3}}){_HEDGE})?\(?(?<![a-z])([a-d])\b", re.IGNORECASE)
_LETTERS = re.compile(rf"(?:{_LETTER.pattern}(?:[\s,;.)!]|and\b)*+)+", re.IGNORECASE)
_IN_WORDS = re.compile(rf"{_NUMBER}(?:( is |[.):]\s+| [=-] )| ){_HEDGE}(\S.*)", re.IGNORECASE | re.DOTALL)
_GIVES_UP = re.compile(rf"(?:{_NUMBER}\W+)?{DONT_KNOW}(?:\W+{_NUMBER})?\W*", re.IGNORECASE)
_FOR_MORE = frozenset({"question", "questions", "quiz", "cards", "flashcards", "more"})
_NEXT_NUMBER = re.compile(
    rf"(?:^|[,;]\s+|\n\s*|\sand\s|(?:(?<=\d[a-d])|(?<=\d.[a-d]))\s){_NUMBER}(?!\d|\.\d)", re.IGNORECASE
)
_SET_OFF = re.compile(r" is |[.):]| ?[a-d]\b", re.IGNORECASE)
_JOINS = re.compile(r"(?:[,;]|\sand)?\s+(?:for )?(?:q|question |number |no\.? ?|#)?$", re.IGNORECASE)

_Questions = Mapping[int, QuizQuestion]
_Answers = dict[int, str] | str
"""By number, or else what to ask the learner."""


async def marking(ctx: Context, thread: Thread) -> Plan | None:
    """None for any other message. A first answer counts, so no guess is made at which question is meant."""
    said = (ctx.request.text or "").strip()
    text = _LEADS_IN.sub("", said, count=1)
    if not 0 < len(text) <= _LONGEST or said.endswith("?") or ctx.request.images or not (name := latest_quiz(ctx)):
        return None
    are_letters = len(text) <= _LONGEST_LETTERS and _LETTERS.fullmatch(text)
    is_numbered = re.match(_NUMBER, text, re.IGNORECASE)
    # In a lesson it is the tutor who asked. Hints may be on the quiz, whose question is then named by its number.
    if thread.lesson and (thread.lesson.task.get("approach") != "hints" or not (are_letters and is_numbered)):
        return None
    is_on_the_quiz = not thread.waiting and (thread.last is None or thread.last.agent == QUIZ)
    may_answer = _GIVES_UP.fullmatch(text) or is_numbered or text != said or len(text.split()) <= _BARE_WORDS
    if not (are_letters or (is_on_the_quiz and may_answer)):
        return None
    try:
        quiz = (await ctx.call(GET_ARTIFACT, ById(id=name))).artifact
        state = await ctx.call(QUIZ_STATE, QuizRef(quiz=name))
    except (NotFound, Unavailable):
        return None
    questions = dict(enumerate(quiz.questions if isinstance(quiz, Quiz) else (), 1))
    closed = {*state.withdrawn, *(each.number for each in state.answers)}
    left = {number: question for number, question in questions.items() if number not in closed}
    if are_letters:
        answers = _letters(text, questions, left)
    else:
        answers = _several(text, questions, left) or _one(text, left, is_hedged=text != said)
    if isinstance(answers, dict) and len(answers) > ctx.limits.steps:
        answers = f"Nothing was marked yet. Give at most {ctx.limits.steps} answers at a time."
    if isinstance(answers, str):
        return Plan(steps=[], question=answers)
    steps = [Step(agent=REVIEWER, action="grade", quiz=name, number=at, answer=each) for at, each in answers.items()]
    return Plan(steps=steps) if steps else None


def _letters(text: str, questions: _Questions, left: _Questions) -> _Answers:
    given = _LETTER.findall(text)
    letters = [letter for _, letter in given]
    numbers = [int(number) for number, _ in given if number] or [at for at in left if left[at].options]
    if strange := [at for at in numbers if at not in questions or not questions[at].options]:
        return f"The quiz has no question {strange[0]} with options. Which do you mean?"
    if not len({*numbers}) == len(numbers) == len(letters):
        return "Which question do you mean? Give one letter for each number, as in “1 D, 2 B”."
    return dict(zip(numbers, letters, strict=True))


def _several(text: str, questions: _Questions, left: _Questions) -> _Answers:
    """Numbered answers of any kind, all or none. A written answer may hold numbers of its own, so it ends the list."""
    starts: dict[int, int] = {}
    for found in _NEXT_NUMBER.finditer(text):
        last = max(starts, default=0)
        # As in "1 type 1 and 2 errors", which is one answer.
        is_within = last and (
            questions[last].form == "written"
            or (len(starts) == 1 and "and" in found[0] and not _SET_OFF.match(text, found.end()))
        )
        if last < int(found[1]) <= len(questions) and not is_within:
            starts[int(found[1])] = found.start(1)
    if len(starts) < 2 or not re.match(_NUMBER, text, re.IGNORECASE):
        return {}
    if (whole := _IN_WORDS.fullmatch(text)) and _option_named(whole[3], questions[min(starts)]):
        return {}
    answers: dict[int, str] = {}
    for (number, start), end in zip(starts.items(), [*list(starts.values())[1:], len(text)], strict=True):
        said = _JOINS.sub("", text[start:end])
        read = _letters(said, questions, left) if _LETTERS.fullmatch(said) else _one(said, left, is_hedged=False)
        if not (read or answers):
            return {}
        if not read or isinstance(read, str):
            return f"Nothing was marked yet. {read or f'Leave question {number} out, or say what its answer is.'}"
        answers |= read
    return answers


def _one(text: str, left: _Questions, *, is_hedged: bool) -> _Answers:
    gives_up = _GIVES_UP.fullmatch(text)
    return _given_up(gives_up, left) if gives_up else _in_words(text, left, is_hedged=is_hedged)


def _given_up(said: re.Match[str], left: _Questions) -> _Answers:
    number = int(said[1] or said[2] or (next(iter(left)) if len(left) == 1 else 0))
    if not number and left:
        return f"Which question? Say “{next(iter(left))} I don’t know” to see its answer. It counts as wrong."
    return {number: "I don't know"} if number in left else {}


def _in_words(text: str, left: _Questions, *, is_hedged: bool) -> _Answers:
    """Empty where the words may as well be a request, as "3 more questions" is."""
    numbered = _IN_WORDS.fullmatch(text)
    number = int(numbered[1]) if numbered else next(iter(left)) if len(left) == 1 else 0
    given, question = numbered[3] if numbered else text, left.get(number)
    if question is None:
        is_an_option = not numbered and any(_option_named(given, each) for each in left.values() if each.options)
        return f"For which question? Put its number first, or say “explain {given}”." if is_an_option else {}
    if question.options and (option := _option_named(given, question)):
        return {number: option}
    is_set_off = bool(numbered and numbered[2])
    if question.form == "numeric":
        return {number: given} if is_set_off and re.match(r"\W*\d", given) else {}
    opens_plainly = own_words(given.split()[0]) and _FOR_MORE.isdisjoint(words(given))
    is_plain = is_set_off or (opens_plainly and (numbered or (is_hedged and question.form == "cloze")))
    fits = question.form == "written" or len(given.split()) <= _GAP_WORDS
    if not (is_plain and fits and own_words(given)) or is_question(given):
        return {}
    return f"That is none of question {number}’s options. Which letter?" if question.options else {number: given}


def _option_named(given: str, question: QuizQuestion) -> str | None:
    """Its letter. A long name may have one slip, if that leaves no doubt."""
    said, options = unhedged(given), dict(zip("ABCD", question.options, strict=False))
    for is_like in (lambda one, other: fold(one) == fold(other), _is_the_same, is_a_slip):
        if near := [letter for letter, option in options.items() if is_like(given, option) or is_like(said, option)]:
            return near[0] if len(near) == 1 else None
    return None


def _is_the_same(given: str, option: str) -> bool:
    """A sign or a point may be all that tells two amounts apart."""
    return fold(given) == fold(option) if re.search(r"[\d+]", given + option) else name_key(given) == name_key(option)
