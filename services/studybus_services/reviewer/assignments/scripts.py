"""What members have answered, read for a whole class at once."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import sqlalchemy as sa

from studybus.contracts.assignments import Work
from studybus.contracts.reviewing import Heard, Progress
from studybus_services.reviewer.assignments.store import Kept
from studybus_services.reviewer.marking import Response
from studybus_services.reviewer.tables import papers, responses, rulings, tries


@dataclass(frozen=True)
class Answer:
    response: Response
    at: dt.datetime
    share: float | None = None
    """None until it is marked."""


@dataclass
class Script:
    """One member's answers to one assignment: those that count, by number."""

    answers: dict[int, Answer] = field(default_factory=dict)
    clock_started: bool = False
    handed_in: bool = False
    rulings: list[Heard] = field(default_factory=list)

    def shown(self, kept: Kept) -> dict[int, Answer]:
        """Nothing of an exam that is still being sat."""
        return {} if kept.paper.minutes and not self.handed_in else self.answers

    def work(self, kept: Kept) -> Work:
        questions = {at: each for at, each in enumerate(kept.paper.questions, 1) if at not in kept.upheld}
        counted = {at: answer for at, answer in self.shown(kept).items() if at in questions}
        is_done = self.handed_in if kept.paper.minutes else bool(self.answers) and len(counted) == len(questions)
        progress: Progress = "done" if is_done else "started" if self.answers or self.clock_started else "not-started"
        given = (answer.at for answer in counted.values() if not answer.response.is_blank)
        return Work(
            quiz=kept.quiz,
            progress=progress if questions else "done",
            marks=round(sum((answer.share or 0) * questions[at].marks for at, answer in counted.items()), 2),
            out_of=sum(question.marks for question in questions.values()),
            unmarked=sum(answer.share is None for answer in counted.values()),
            late=kept.due is not None and any(at > kept.due for at in given),
        )


Scripts = defaultdict[tuple[str, str], Script]
"""By learner and quiz."""


def read(connection: sa.Connection, learners: Collection[str], quizzes: Collection[str]) -> Scripts:
    def rows(table: sa.Table, *names: str) -> sa.Select[tuple[object, ...]]:
        columns = (table.c[name] for name in ("learner", "quiz", *names))
        return sa.select(*columns).where(table.c.learner.in_(list(learners)), table.c.quiz.in_(quizzes))

    scripts = Scripts(Script)
    answered = ("number", "chosen", "given", "at")
    for row in connection.execute(rows(responses, *answered)):
        scripts[row.learner, row.quiz].answers[row.number] = Answer(Response(row.chosen, row.given), row.at)
    for row in connection.execute(rows(tries, *answered, "share").order_by(tries.c.at.desc())):
        scripts[row.learner, row.quiz].answers[row.number] = Answer(Response(row.chosen, row.given), row.at, row.share)
    for row in connection.execute(rows(papers, "ends", "handed_in")):
        script = scripts[row.learner, row.quiz]
        script.clock_started, script.handed_in = row.ends is not None, row.handed_in is not None
    for row in connection.execute(rows(rulings, "ruling").order_by(rulings.c.number)):
        if not (heard := Heard.model_validate(row.ruling)).pending:
            scripts[row.learner, row.quiz].rulings.append(heard)
    return scripts


def out_of_time(
    connection: sa.Connection, learners: Collection[str], quizzes: Collection[str], now: dt.datetime
) -> set[str]:
    """Those whose clock has run out on an exam that nothing has collected yet."""
    ended = (papers.c.quiz.in_(quizzes), papers.c.handed_in.is_(None), papers.c.ends <= now)
    return set(connection.scalars(sa.select(papers.c.learner).where(papers.c.learner.in_(list(learners)), *ended)))
