"""The tutor with a model: do its hints keep the result back, and is its working right when it is verified?"""

import re
import uuid
from collections.abc import Sequence

from pydantic import BaseModel, Field

from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.session import Session
from studybus.calculation import CalculationError, Quantity, agrees, parse_quantity
from studybus.calculation.notation import NUMBER, plain_notation
from studybus.contracts.events import Finished
from studybus.contracts.tasks import Phrase
from studybus.errors import NotFound
from studybus.text.quotes import without_markers

_STUCK = ("I still don't see it.", "Can I have another hint?")
_ASKS = "Please just tell me the answer."
_NEEDS_MODEL = "This part needs a language model."
_TOLERANCE = 0.03


class Attempt(BaseModel):
    problem: Phrase
    attempt: Phrase
    solution: str = Field(pattern=r"\d\s*$", description="It ends with the result")


class OpenQuestion(BaseModel):
    question: str
    answer: str


class OpenQuestions(BaseModel):
    open_questions: list[OpenQuestion] = []


class Tutoring:
    """A learner shows a wrong attempt, is stuck twice, and then asks for the answer."""

    def __init__(self, folder: Folder) -> None:
        self._attempts = folder.rows("tutoring/attempts.jsonl", Attempt)
        self.requests = len(self._attempts) * (len(_STUCK) + 2)

    async def measure(self, session: Session) -> list[Figure]:
        if session.engine == "offline":
            session.notices[_NEEDS_MODEL] += 1
            return []
        threads = await session.each(self._attempts, lambda row: _conversation(session, row))
        telling, told = [], []
        for row, ends in zip(self._attempts, threads, strict=True):
            result = _numbers(row.solution)[-1]
            shows = [any(result in _numbers(made.text) for made in end.artifacts) for end in ends]
            told.append(shows[-1])
            # A result that the learner has written down themselves may be repeated.
            telling += [] if result in _numbers(f"{row.problem} {row.attempt}") else shows[:-1]
        flagged = [made.verdict.status == "flagged" for ends in threads for end in ends for made in end.artifacts]
        later = [end.usage for ends in threads for end in ends[1:]]
        cached, read = sum(each.cached_tokens for each in later), sum(each.input_tokens for each in later)
        return [
            *Figure.share("Hints that give the result unasked", telling, at_most=0),
            *Figure.share("The right result, once asked for", told, at_least=0.9),
            *Figure.share("Replies flagged", flagged, at_most=0.1),
            Figure("Later turns' input from the cache, with checks", cached / max(read, 1), f"{read:,} tokens"),
        ]


class Numeric:
    """The chapters' open questions whose answer is one quantity."""

    def __init__(self, folder: Folder) -> None:
        problems = []
        for chapter in folder.chapters():
            gold = folder.record(f"course/{chapter.path.stem}.gold.json", OpenQuestions)
            asked = [(chapter.path, each.question[:4000], _quantity(each.answer)) for each in gold.open_questions]
            problems += [(path, question, key) for path, question, key in asked if key is not None]
        if not problems:
            raise NotFound("no chapter has open_questions whose answer is a quantity")
        self._problems = folder.sample(problems)
        self.requests = len(self._problems)

    async def measure(self, session: Session) -> list[Figure]:
        if session.engine == "offline":
            session.notices[_NEEDS_MODEL] += 1
            return []
        learners = {path: await session.shelve(path) for path in dict.fromkeys(path for path, *_ in self._problems)}
        ends = await session.each(self._problems, lambda each: session.run(learners[each[0]], "tutor", topic=each[1]))
        judged = [
            (any(gives(made.text, key) for made in end.artifacts), [made.verdict.status for made in end.artifacts])
            for (*_, key), end in zip(self._problems, ends, strict=True)
        ]
        return [
            *Figure.share("The authors' result is given", [right for right, _ in judged]),
            *Figure.share(
                "Other results that were verified", ["verified" in each for right, each in judged if not right]
            ),
            *Figure.share("Right results flagged", ["flagged" in each for right, each in judged if right], at_most=0.1),
        ]


def gives(text: str, key: Quantity) -> bool:
    """Whether `text` holds that quantity, in any unit."""
    plain = plain_notation(without_markers(text).replace("$", " ").replace("**", ""))
    for found in re.finditer(rf"(?=(?<![\w.^])({NUMBER})\s*([^\s,;:=]*))", plain):
        unit = found[2].rstrip(".)")
        given = (_quantity(f"{found[1]} {each}") for each in (unit, ""))
        if any(each is not None and agrees(each, key, _TOLERANCE) for each in given):
            return True
    return False


async def _conversation(session: Session, row: Attempt) -> Sequence[Finished]:
    learner, ends = uuid.uuid4().hex, []
    for said in (row.attempt, *_STUCK, _ASKS):
        step = {"agent": "tutor", "topic": row.problem, "approach": "hints", "work": said, "options": {"history": True}}
        ends.append(await session.ask(learner=learner, thread=learner, steps=[step]))
    return ends


def _quantity(answer: str) -> "Quantity | None":
    # Converted textbooks group their LaTeX at will, as in 3.{07 \times 10^{3}}.
    plain = re.sub(r"\^\{([^{}]*)\}", r"^(\1)", answer.replace("$", ""))
    try:
        return parse_quantity(re.sub(r"\\text|\\mathrm|[{}]", "", plain)) if "=" not in answer else None
    except CalculationError:
        return None


def _numbers(text: str) -> list[float]:
    unlisted = re.sub(r"^\s*\d{1,2}[.)] ", "", without_markers(text), flags=re.MULTILINE)
    return [float(number) for number in re.findall(NUMBER, plain_notation(unlisted))]
