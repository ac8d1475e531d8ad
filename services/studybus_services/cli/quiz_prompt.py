"""A quiz at the terminal, one question at a time."""

from string import ascii_uppercase
from typing import TYPE_CHECKING

from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.reviewing import Answered, QuizState, Score
from studybus.errors import Invalid
from studybus.exports.markdown import place_of
from studybus.text.plain import plain_sentence
from studybus_services.cli.formulas import readable
from studybus_services.cli.prompting import read_line, say

if TYPE_CHECKING:
    from studybus.client.client import Client


_HINTS = {"cloze": "Type the missing words.", "numeric": "Type the result, with its unit.", "written": "Write it out."}


async def take_quiz(bus: "Client", quiz: Quiz) -> None:
    """Asks the questions that are still open."""
    state = await bus.study.open_quiz(quiz.id)
    if by_teacher := state.assignment is not None:
        quiz = (await bus.assignments.get(quiz.id)).quiz  # An exam has its questions only now.
    closed = {*state.withdrawn, *(answer.number for answer in state.answers)}
    if state.clock:
        say(f"\nYou have {state.clock.seconds_left / 60:.0f} minutes. Nothing is marked until you hand it in.")
    only_choices = all(question.form == "choice" for question in quiz.questions)
    say(f"\n{'Answer with a letter. ' * only_choices}Enter skips a question, and q stops.")
    for number, question in enumerate(quiz.questions, 1):
        if number not in closed and not await _ask(bus, quiz, number, question, by_teacher):
            break
    state = await bus.study.quiz_state(quiz.id)
    if state.is_hidden and (await read_line("Hand it in now? [y/N] ") or "").casefold() not in ("y", "yes"):
        say(f"The clock runs on. Answer with: studybus answer {quiz.id} NUMBER ANSWER")
        say(f"Then: studybus hand-in {quiz.id}")
        return
    if state.clock:
        for waiting in (await bus.study.hand_in(quiz.id)).answers:
            if waiting.correct is None and not by_teacher:
                say(f"\n{waiting.number}. {quiz.questions[waiting.number - 1].question}", bold=True)
                say(f"You wrote: {waiting.given}\n{feedback(waiting)}")
                await _mark_own(bus, quiz, waiting)
        say(f"\n{results(await bus.study.quiz_state(quiz.id))}")
        return
    score = state.score
    if score.answered:
        say(f"\n{score_line(score)}", bold=True)
    if score.correct < score.answered:
        say(f"If you think that a key is wrong: studybus dispute {quiz.id} NUMBER")
    if score.answered < score.total:
        say(f"To answer the rest later: studybus answer {quiz.id} NUMBER CHOICE")


def score_line(score: Score) -> str:
    marks = f" Marks: {score.marks:g} of {score.out_of}." if score.out_of != score.total or score.marks % 1 else ""
    waiting = f" {score.unmarked} still to mark." if score.unmarked else ""
    return f"Score: {score.correct} of {score.answered - score.unmarked}.{marks}{waiting}"


def how_to_mark(quiz: str, number: int, out_of: int) -> str:
    return f"Give it 0 to {out_of} with: studybus mark {quiz} {number} MARKS"


def how_to_claim(quiz: str, number: int, out_of: int) -> str:
    return f"If yours is right too: studybus mark {quiz} {number} {out_of}"


def feedback(graded: Answered, *, by_teacher: bool = False) -> str:
    if not graded.answer:
        return "Recorded. It is marked when the exam is handed in."
    key = f"{ascii_uppercase[graded.answer_index]}) {graded.answer}" if graded.answer_index >= 0 else graded.answer
    if graded.correct is None:
        opening = f"{'Your teacher will mark this' if by_teacher else 'Mark this one yourself'}. A full answer: {key}"
    elif graded.correct:
        opening = "Correct."
    else:
        result = f"Partly right: {graded.marks:g} of {graded.out_of}." if graded.marks else "Not quite."
        is_blank = graded.chosen_index is None and graded.given is None
        opening = f"{'Left blank.' if is_blank else result} The answer is {key}"
    scheme = [f"  [{point.marks}] {point.point}" for point in graded.scheme if graded.correct is None]
    lines = [opening, graded.remarks, *scheme, graded.explanation]
    for citation in graded.citations:
        plain = plain_sentence(citation.quote)
        quote = "" if citation.quote in graded.explanation or plain in graded.explanation else f": “{plain}”"
        lines.append(f"Source: {place_of(citation)}{quote}")
    if graded.withdrawn:
        lines.append("This question was withdrawn, so it does not count.")
    elif graded.card_state and graded.correct is False:
        paused = graded.card_state == "paused"
        lines.append("Its card is paused, so it will not come up." if paused else "It is among your cards for today.")
    return readable("\n".join(dict.fromkeys(filter(None, lines))))


def results(state: QuizState) -> str:
    """Of an exam that is handed in."""
    blocks, by_teacher = [], state.assignment is not None
    for answer in state.answers:
        lines = [f"{answer.number}. {readable(state.questions[answer.number - 1].question)}"]
        lines += [f"You wrote: {answer.given}"] if answer.given else []
        lines.append("Correct." if answer.correct else feedback(answer, by_teacher=by_teacher))
        if answer.correct is None and not by_teacher:
            lines.append(how_to_mark(state.quiz, answer.number, answer.out_of))
        elif answer.claimable:
            lines.append(how_to_claim(state.quiz, answer.number, answer.out_of))
        blocks.append("\n".join(lines))
    rows = [
        f"  {f'{each.marks:g}/{each.out_of}':>7}  {(each.section or each.document or 'Other').rsplit(' > ', 1)[-1]}"
        for each in state.sections
    ]
    return "\n\n".join([*blocks, "\n".join(["Marks by section", *rows]), score_line(state.score)])


async def _ask(bus: "Client", quiz: Quiz, number: int, question: QuizQuestion, by_teacher: bool) -> bool:
    """False where the learner wants to stop, or the time is up."""
    marks = f" [{question.marks} marks]" if question.marks > 1 else ""
    say(f"\n{number}/{len(quiz.questions)}. {question.question}{marks}", bold=True)
    for letter, option in zip(ascii_uppercase, question.options, strict=False):
        say(f"  {letter}) {option}")
    if hint := _HINTS.get(question.form):
        say(hint)
    while choice := await read_line("> "):
        if choice.casefold() in {"q", "quit"} - {option.casefold() for option in question.options}:
            return False
        try:
            graded: Answered = await bus.study.answer(quiz.id, number, choice)
        except Invalid as error:
            say(error.message)
            if error.code == "handed_in":
                return False
            continue
        if quiz.minutes:
            clock = (await bus.study.quiz_state(quiz.id)).clock
            say(f"Recorded. {clock.seconds_left / 60 if clock else 0:.0f} minutes left.")
            return True
        if graded.correct is None:
            graded = next(each for each in (await bus.study.mark_written(quiz.id)).answers if each.number == number)
        result, _, why = feedback(graded, by_teacher=by_teacher).partition("\n")
        say(result, colour={True: "green", False: "red", None: "yellow"}[graded.correct])
        say(why)
        if graded.correct is None and not by_teacher:
            await _mark_own(bus, quiz, graded)
        elif graded.claimable:
            say(how_to_claim(quiz.id, number, graded.out_of))
        return True
    return choice is not None


async def _mark_own(bus: "Client", quiz: Quiz, answer: Answered) -> None:
    while (typed := await read_line(f"Your marks, 0 to {answer.out_of} > ")) and typed != "q":
        try:
            await bus.study.mark_own(quiz.id, answer.number, float(typed))
            return
        except (ValueError, Invalid):
            continue
    say(how_to_mark(quiz.id, answer.number, answer.out_of))
