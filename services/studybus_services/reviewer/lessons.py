"""Answers given in a lesson, which count like a quiz's."""

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.lessons import LessonAnswer
from studybus.contracts.records import derived_id
from studybus_services.reviewer.card_text import CardText
from studybus_services.reviewer.deck import Deck


def as_question(given: LessonAnswer) -> QuizQuestion:
    asked = {"id": given.attempt, "question": given.question, "explanation": "", "citations": given.citations}
    return QuizQuestion.model_validate(asked | {"options": [given.answer], "answer_index": 0})


def record(deck: Deck, given: LessonAnswer, like: CardText) -> None:
    """A mistake becomes a card, or brings its card back today. `like` gives that card's id and course."""
    text = CardText(like.id, given.question, given.answer, like.course, given.citations)
    card = deck.holding(text)
    lapse = card is not None and not given.correct
    tried = {"item": card.id if card else text.id, "correct": given.correct, "rating": "again" if lapse else None}
    if deck.log(derived_id("lesson", given.attempt), counts=True, **tried, **text.place) and not given.correct:
        if card:
            deck.rate(card, "again")
        else:
            deck.add(text, "mistake")
