"""What a learner has lately got wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from studybus.contracts.artifacts import Artifact, Quiz
from studybus.contracts.lessons import Mistake, MistakeQuery, Mistakes
from studybus_services.reviewer.tables import cards, tries


def wrong_tries(connection: sa.Connection, learner: str, query: MistakeQuery) -> Sequence[sa.Row[Any]]:
    """The latest try of each question or card, where it was wrong, with the card's sides."""
    turn = sa.func.row_number().over(partition_by=tries.c.item, order_by=tries.c.at.desc())
    ranked = sa.select(tries, turn.label("turn")).where(tries.c.learner == learner, tries.c.counts).subquery()
    with_cards = ranked.outerjoin(cards, sa.and_(cards.c.learner == learner, cards.c.id == ranked.c.item))
    wrong = sa.select(ranked, cards.c.front, cards.c.back).select_from(with_cards)
    wrong = wrong.where(ranked.c.turn == 1, ~ranked.c.correct)
    if query.course:
        wrong = wrong.where(ranked.c.course == query.course)
    return connection.execute(wrong.order_by(ranked.c.at.desc()).limit(query.limit)).all()


def mistakes_of(rows: Sequence[sa.Row[Any]], quizzes: Mapping[str, Artifact]) -> Mistakes:
    """A try whose quiz and card are both deleted is left out."""
    mistakes = []
    for row in rows:
        if isinstance(quiz := quizzes.get(row.quiz), Quiz):
            question = quiz.questions[row.number - 1]
            chosen = row.given if row.chosen is None else question.options[row.chosen]
            place = {"quiz": row.quiz, "number": row.number, "section": row.section}
            mistakes.append(Mistake(question=question.question, answer=question.key, chosen=chosen, **place))
        elif row.front:
            mistakes.append(Mistake(question=row.front, answer=row.back.split("\n\n")[0], section=row.section))
    return Mistakes(mistakes=mistakes)
