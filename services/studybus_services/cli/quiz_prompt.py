"""A quiz at the terminal, one question at a time."""

from string import ascii_uppercase
from typing import TYPE_CHECKING

from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.reviewing import Graded
from studybus.errors import Invalid
from studybus.exports.markdown import place_of
from studybus_services.cli.prompting import read_line, say

if TYPE_CHECKING:
    from studybus.client.client import Client


async def take_quiz(bus: "Client", quiz: Quiz) -> None:
    """Asks the questions that are still open."""
    state = await bus.study.quiz_state(quiz.id)
    closed = {*state.withdrawn, *(answer.number for answer in state.answers)}
    say("\nAnswer with a letter. Enter skips a question, and q stops.")
    for number, question in enumerate(quiz.questions, 1):
        if number not in closed and not await _ask(bus, quiz, number, question):
            break
    score = (await bus.study.quiz_state(quiz.id)).score
    if score.answered:
        say(f"\nScore: {score.correct} of {score.answered}.", bold=True)
    if score.correct < score.answered:
        say(f"If you think that a key is wrong: studybus dispute {quiz.id} NUMBER")
    if score.answered < score.total:
        say(f"To answer the rest later: studybus answer {quiz.id} NUMBER CHOICE")


def feedback(graded: Graded) -> str:
    key = f"{ascii_uppercase[graded.answer_index]}) {graded.answer}"
    lines = ["Correct." if graded.correct else f"Not quite. The answer is {key}", graded.explanation]
    for citation in graded.citations:
        quote = "" if citation.quote in graded.explanation else f": “{citation.quote}”"
        lines.append(f"Source: {place_of(citation)}{quote}")
    if graded.withdrawn:
        lines.append("This question was withdrawn, so it does not count.")
    elif graded.card and not graded.correct:
        lines.append("It is among your cards for today.")
    return "\n".join(filter(None, lines))


async def _ask(bus: "Client", quiz: Quiz, number: int, question: QuizQuestion) -> bool:
    """False where the learner wants to stop."""
    say(f"\n{number}/{len(quiz.questions)}. {question.question}", bold=True)
    for letter, option in zip(ascii_uppercase, question.options, strict=False):
        say(f"  {letter}) {option}")
    while choice := await read_line("> "):
        if choice.casefold() in {"q", "quit"} - {option.casefold() for option in question.options}:
            return False
        try:
            graded = await bus.study.answer(quiz.id, number, choice)
        except Invalid as error:
            say(error.message)
            continue
        result, _, why = feedback(graded).partition("\n")
        say(result, colour="green" if graded.correct else "red")
        say(why)
        return True
    return choice is not None
