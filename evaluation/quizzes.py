"""Quizzes: do they ask what the authors think matters, and can a trick pass them?"""

import statistics

from evaluation.data import Chapter, Folder
from evaluation.figures import Figure
from evaluation.scoring import headword, term_tested
from evaluation.session import Session
from studybus.contracts.artifacts import Quiz, QuizQuestion

COUNT = 30
LEAST = 15


class Quizzes:
    def __init__(self, folder: Folder) -> None:
        self._chapters = folder.chapters()
        self.requests = len(self._chapters)

    async def measure(self, session: Session) -> list[Figure]:
        async def quiz_on(chapter: Chapter) -> list[QuizQuestion]:
            end = await session.run(await session.shelve(chapter.path), "quiz", count=COUNT)
            return [question for quiz in end.artifacts if isinstance(quiz, Quiz) for question in quiz.questions]

        quizzes = await session.each(self._chapters, quiz_on)
        asked, wanted = [question for quiz in quizzes for question in quiz], COUNT * len(quizzes)
        coverage = statistics.mean(map(_coverage, self._chapters, quizzes))
        best_letter = max(([question.answer_index == place for question in asked] for place in range(4)), key=sum)
        return [
            Figure("Questions given, of those asked for", len(asked) / wanted, f"{len(asked)} of {wanted}"),
            *Figure.share(
                f"Chapters that gave {LEAST} questions or more", [len(quiz) >= LEAST for quiz in quizzes], at_least=1
            ),
            Figure("Authors' key terms tested", coverage, f"mean of {len(quizzes)}", at_least=0.6),
            *Figure.share(
                "Score of always picking the longest option", list(map(_key_is_longest, asked)), at_most=0.35
            ),
            *Figure.share("Score of the best fixed letter", best_letter, at_most=0.4),
        ]


def _coverage(chapter: Chapter, questions: list[QuizQuestion]) -> float:
    """Of as many terms as a quiz has room for."""
    headwords = {headword(each.term) for each in chapter.gold.key_terms}
    tested = {term_tested(question.question, question.key, headwords) for question in questions} - {None}
    return len(tested) / min(len(headwords), COUNT)


def _key_is_longest(question: QuizQuestion) -> bool:
    return sum(len(option) >= len(question.key) for option in question.options) == 1
