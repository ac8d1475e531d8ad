"""With hints, the problem is solved in private first, and code keeps the result out of every reply."""

import contextlib
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from studybus.agents import solving
from studybus.agents.context import Context
from studybus.agents.host import Blobs
from studybus.agents.pictures import sent_pictures
from studybus.calculation import Quantity, shown
from studybus.calculation.notation import NUMBER, plain_notation
from studybus.contracts.artifacts import Explanation, Issue
from studybus.contracts.library import Passage
from studybus.contracts.records import Record
from studybus.errors import NotFound
from studybus.text.numbers import SPELT, whole_number
from studybus.text.quotes import UNSUPPORTED_MARK, fold, without_markers
from studybus.text.sentences import sentence_spans
from studybus.text.words import stem, words

_SOURCES = 5
_ROUNDING = 0.015
_LEAST_SPELT = 4
"""Smaller numbers in words, as in "one more step", are mostly no amounts. The critic judges those."""
_LABELS = re.compile(r"^\W*\d{1,2}[.)]\W|\b(?:step|hint|line|part)\s+\d{1,2}\b", re.IGNORECASE | re.MULTILINE)
_INDEX = re.compile(r"(?<=[^\W\d]|[)_])\^?\(?-?\d\)?(?![\d.]\d|\d)")
_FRACTION = re.compile(rf"\\[dt]?frac\(({NUMBER})\)\(({NUMBER})\)|({NUMBER})/({NUMBER})")
_NOTHING_LEFT = "What would your next step be? Write it out, and I will check it."
_NOT_CONFIRMED = "The check could not confirm this. Its reason is not shown, as it may give the result away."


class PrivateSolution(solving.Solution):
    results: list[str] = Field(
        description="The name of the step that gives each final answer. Empty if none is a number"
    )
    terms: list[str] = Field(description="Where the answer is a name or a term: each way to write it. Else empty")
    answer: str = Field(description="The final answer in a sentence or two, with no figures that the steps give")

    def named_steps(self) -> list[str]:
        return self.results


class Result(Record):
    amount: float
    has_unit: bool


class Solved(Record):
    working: str
    """As the model is shown it."""
    results: list[Result] = []
    terms: list[str] = []

    def beyond(self, said: str) -> "Solved":
        """Without what the problem or the learner has `said`, which is no secret."""
        results = [each for each in self.results if not _holds_amount(said, each, exactly=True)]
        known = [term for term in self.terms if _holds_term(said, term)]
        # Whoever has said "attractive" may be told "attract".
        stems = [list(map(stem, words(term))) for term in known]
        terms = [term for term in self.terms if list(map(stem, words(term))) not in stems]
        return self.model_copy(update={"results": results, "terms": terms})

    def shows_in(self, text: str) -> bool:
        return any(_holds_amount(text, each) for each in self.results) or any(
            _holds_term(text, term) for term in self.terms
        )

    def sentences_in(self, text: str) -> list[str]:
        return [text[start:end] for start, end in sentence_spans(text) if self.shows_in(text[start:end])]


async def solve(ctx: Context, problem: str, sources: Sequence[Passage], images: Sequence[str]) -> Solved:
    prompt = ctx.prompt("solve", problem=problem, sources=sources[:_SOURCES])
    prompt = replace(prompt, pictures=tuple(sent_pictures(images)))
    solution, values = await solving.solve(ctx, prompt, PrivateSolution, "write")
    steps = [
        f"{step.name} = {step.expression}" + (f" = {shown(values[step.name])}" if values else "")
        for step in solution.steps
    ]
    finals = [f"Final: {', '.join(solution.results)}."] if solution.results else []
    return Solved(
        working="\n".join([*steps, *finals, solution.answer]),
        results=[_result(values[name]) for name in solution.results if values],
        terms=[term for term in solution.terms if fold(term)],
    )


async def keep(ctx: Context, blobs: Blobs, solved: Solved) -> str:
    """Apart from the reply, all of which the learner can read."""
    return await blobs.put(ctx.request.learner, io.BytesIO(solved.model_dump_json().encode()))


async def recall(ctx: Context, blobs: Blobs, name: str | None) -> Solved | None:
    """None once it has expired, and the problem is then solved again."""
    if name:
        with contextlib.suppress(NotFound):
            await blobs.get(ctx.request.learner, name, content := io.BytesIO())
            return Solved.model_validate_json(content.getvalue())
    return None


def without(text: str, sentences: Sequence[str]) -> str:
    gone = {fold(without_markers(sentence)) for sentence in sentences}
    for start, end in reversed(sentence_spans(text)):
        if any(each and each in fold(without_markers(text[start:end])) for each in gone):
            text = text[:start] + text[end:].lstrip(" ")
    return re.sub(r"\n{3,}", "\n\n", text).strip() or _NOTHING_LEFT


def guarded(reply: Explanation, secret: Solved) -> Explanation:
    """A checked reply without what else could tell: a sentence that gives it away, a fault's reason, a quotation."""
    issues, text = reply.verdict.issues, reply.text
    if telling := [issue.quote or "" for issue in issues if issue.type == "gives_away"]:
        marked = [issue.quote or "" for issue in issues if issue.type != "gives_away" and issue.quote]
        text = without(text.replace(f" {UNSUPPORTED_MARK}", "").replace(UNSUPPORTED_MARK, ""), telling)
        for sentence in marked:
            text = text.replace(sentence, f"{sentence} {UNSUPPORTED_MARK}", 1)
    left = [_discreet(issue) for issue in issues if issue.type != "gives_away"]
    status = reply.verdict.status if left or not issues else "unchecked"
    citations = reply.citations
    if telling or any(secret.shows_in(f"{each.section or ''}\n{each.quote}") for each in citations):
        text, citations, status = without_markers(text), [], "unchecked" if status == "verified" else status
    verdict = reply.verdict.model_copy(update={"status": status, "issues": left})
    return reply.model_copy(update={"text": text, "citations": citations, "verdict": verdict})


def _discreet(issue: Issue) -> Issue:
    return issue if issue.type == "not_reviewed" else issue.model_copy(update={"message": _NOT_CONFIRMED})


def _result(value: Quantity) -> Result:
    return Result(amount=abs(value.magnitude), has_unit=bool(format(value.units, "~")))


def _holds_term(text: str, term: str) -> bool:
    # Scripts that put no space between words have no edges to look for.
    return bool(re.search(rf"(?<![a-zà-ӿ]){re.escape(fold(term))}s?(?![a-zà-ӿ])", fold(text)))


def _holds_amount(text: str, result: Result, *, exactly: bool = False) -> bool:
    """Also rounded, as a percentage, or under another prefix of its unit, as 7 mN is for 0.007 N."""
    amount = result.amount
    scales = [1000.0**power for power in range(-4, 5)] if result.has_unit else [1.0, 100.0] if amount < 1 else [1.0]
    for written, unit_follows in _amounts(text):
        for scale in scales if unit_follows or not exactly else [1.0]:
            whole = abs(amount * scale - round(amount * scale)) < 1e-9 and amount * scale >= 1
            allowed = 1e-9 if whole and amount * scale < 1000 else _ROUNDING * amount * scale
            if abs(written - amount * scale) <= allowed and (scale == 1 or unit_follows):
                return True
    return False


def _amounts(text: str) -> list[tuple[float, bool]]:
    """Each number, and whether what follows it may be a unit."""
    whole = plain_notation(_LABELS.sub(" ", without_markers(text)).replace("$", " "))
    plain = re.sub(r"(?<=\d),(?=\d)", ".", _INDEX.sub(" ", whole))
    found = [(float(each[1]), bool(each[2])) for each in re.finditer(rf"({NUMBER})(\s*[^\W\d]|\s*%)?", plain)]
    pairs = ([float(part) for part in parts if part] for parts in _FRACTION.findall(whole))
    spelt = (whole_number(each) or 0 for each in re.findall(rf"\b{SPELT}", plain.casefold()))
    return [
        *found,
        *((above / below, False) for above, below in pairs if below),
        *((float(value), False) for value in spelt if value >= _LEAST_SPELT),
    ]
