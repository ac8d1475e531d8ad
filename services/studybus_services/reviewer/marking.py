"""What an answer earns, where code can tell."""

import re
from dataclasses import dataclass

from studybus.agents.host import Host
from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.library import SEARCH, Search
from studybus.errors import Invalid
from studybus.text.quotes import fold
from studybus.text.typed import DONT_KNOW
from studybus.text.words import holds_name
from studybus_services.reviewer import amounts, typed
from studybus_services.reviewer.choices import chosen_index

PASSAGES_SEARCHED = 20


@dataclass(frozen=True)
class Response:
    """The option chosen or the text typed. Neither, for a question left blank."""

    chosen: int | None = None
    given: str | None = None

    @property
    def is_blank(self) -> bool:
        return self.chosen is None and self.given is None

    def text(self, question: QuizQuestion) -> str:
        return self.given or "" if self.chosen is None else question.options[self.chosen]


@dataclass(frozen=True)
class Mark:
    share: float
    """Of the question's marks."""
    remarks: str = ""


def gives_up(question: QuizQuestion, answer: str) -> bool:
    """Unlike a blank, "I don't know" counts as wrong, and so makes a card."""
    said, *offered = (fold(each).rstrip(".!? ") for each in (answer, question.key, *question.options))
    return bool(re.fullmatch(DONT_KNOW, said)) and said not in offered


def response_to(question: QuizQuestion, answer: str) -> Response:
    """Raises Invalid for what could not be marked, so that a slip of the hand costs nothing."""
    if gives_up(question, answer):
        return Response(given=answer)
    if question.form == "choice":
        try:
            return Response(chosen=chosen_index(answer, question.options))
        except Invalid:
            if len(named := typed.options_named(question, answer)) != 1:
                raise
            return Response(chosen=named[0])
    if question.form == "numeric":
        amounts.amount_in(question, answer)
    return Response(given=answer)


async def mark(host: Host, learner: str, course: str | None, question: QuizQuestion, response: Response) -> Mark | None:
    """None for an answer in the learner's own words, which takes a reader."""
    if (answer := response.given) is None:
        return Mark(float(response.chosen == question.answer_index))
    if gives_up(question, answer):
        return Mark(0)
    if question.form == "numeric":
        return Mark(float(amounts.is_the_amount(question, answer)), amounts.remarks_on_amount(question, answer))
    if question.form != "cloze":
        return Mark(1) if typed.is_word_for_word(question, answer) else None
    is_the_key = typed.names_the_key(question, answer)
    if (slip := (typed.with_other_accents if is_the_key else typed.slip_in)(question, answer)) is None:
        return Mark(float(is_the_key))
    found = await host.call(SEARCH, learner, Search(query=slip, course=course, limit=PASSAGES_SEARCHED))
    texts = (f"{hit.passage.section or ''} {hit.passage.text}" for hit in found.hits)
    if any(slip in typed.as_spelt(text) if is_the_key else holds_name(text, slip) for text in texts):
        return Mark(0, f"In your material, “{slip}” is another word.")
    return Mark(1, f"It is spelt “{question.key}”.")
