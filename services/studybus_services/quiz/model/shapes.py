"""The reply that is asked of the model for each form, and the question that code makes of it.

Each list's item ends in a short field, as a model may end a list after an item that ends in free text.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel, Field, create_model

from studybus.calculation import CalculationError
from studybus.calculation.questions import worked
from studybus.contracts.artifacts import Calculation, Citation, Form, Given, MarkPoint, QuizQuestion
from studybus.contracts.library import Passage
from studybus.text.questions import ANY_GAP, GAP
from studybus.text.quotes import find_quote
from studybus_services.quiz import paper

MOST_A_CALL = 10
MOST_MARKS = 12
_QUOTE = "The source's exact words that establish the answer. Empty if there are no sources"
_SOURCE = "The number of the quoted source, or 0"
_LABEL = re.compile(r"^\(?[A-Da-d][.):] +")
_NAMES_A_PLACE = re.compile(
    r"\b(?i:options?|choices?|answers?)(?: is)?:? \(?[A-D]\b(?![-\w])|(?<![\w$])\([A-D]\)"
    r"|(?:^|[.;] )[A-D] is (?:the )?(?:correct|incorrect|right|wrong)"
    r"|\b(?i:(?:first|second|third|fourth|last) (?:option|choice|distractor)|(?:option|choice|distractor) [1-4])\b"
)


def _at_most(count: int, description: str | None = None) -> Any:
    # The bound stops a small local model from listing for ever. It is not validated: that would cost a whole batch.
    return Field(description=description, json_schema_extra={"maxItems": count})


class Choice(BaseModel):
    quote: str = Field(description=_QUOTE)
    question: str
    correct: str = Field(description="The right option")
    distractors: list[str] = _at_most(3, "Exactly three wrong options")
    explanation: str
    source: int = Field(default=0, description=_SOURCE)

    def made(self, sources: Sequence[Passage]) -> QuizQuestion:
        options = [option.strip() for option in (self.correct, *self.distractors)]
        if len({match[0] for option in options if (match := _LABEL.match(option))}) == len(options):
            options = [_LABEL.sub("", option) for option in options]
        citations = _cite(self.quote, self.source, sources)
        explanation = self.explanation.strip()
        if _NAMES_A_PLACE.search(explanation):
            # It would point to the wrong option once they are shuffled.
            explanation = citations[0].quote if citations else ""
        return paper.choice(self.question.strip(), options[0], options[1:], explanation, citations)


class Cloze(BaseModel):
    quote: str = Field(description=_QUOTE)
    question: str = Field(description=f"A sentence with one gap, written {GAP}")
    answer: str
    also_right: list[str] = _at_most(5, "Its other names, abbreviations and spellings")
    explanation: str
    source: int = Field(default=0, description=_SOURCE)

    def made(self, sources: Sequence[Passage]) -> QuizQuestion:
        return paper.typed(
            "cloze",
            ANY_GAP.sub(GAP, self.question.strip()),
            self.answer.strip(),
            _cite(self.quote, self.source, sources),
            explanation=self.explanation.strip(),
            accepted=[each.strip() for each in self.also_right if each.strip()],
        )


class Quantity(BaseModel):
    name: str
    value: str = Field(description="A number and its unit")
    low: float
    high: float


class Numeric(BaseModel):
    quote: str = Field(description="The source's exact words or formula for the relation used. Empty with no sources")
    source: int = Field(default=0, description=_SOURCE)
    question: str = Field(description="With [[name]] in place of each given's value")
    givens: list[Quantity] = _at_most(10)
    method: str
    formula: str
    unit: str
    marks: int

    def made(self, sources: Sequence[Passage]) -> QuizQuestion:
        givens = [
            Given(**each.model_dump(exclude=None if each.low < each.high else {"low", "high"})) for each in self.givens
        ]
        calculation = Calculation(
            template=self.question.strip(),
            formula=self.formula.strip(),
            givens=givens,
            unit=self.unit.strip(),
            method=self.method.strip(),
        )
        citations = _cite(self.quote, self.source, sources)
        marks = min(max(1, self.marks), MOST_MARKS)
        question = paper.typed("numeric", calculation.template, "", citations, calculation=calculation, marks=marks)
        try:
            return worked(question, calculation)
        except CalculationError:
            return question  # The critic names the fault, so that a revision is told of it.


class Point(BaseModel):
    quote: str = Field(description=_QUOTE)
    source: int = Field(default=0, description=_SOURCE)
    point: str
    marks: int


class Written(BaseModel):
    question: str
    points: list[Point] = _at_most(6, "The mark scheme")
    answer: str = Field(description="An answer that earns every mark")
    marks: int

    def made(self, sources: Sequence[Passage]) -> QuizQuestion:
        cited = [_cite(each.quote, each.source, sources) for each in self.points]
        scheme = [
            MarkPoint(
                point=each.point.strip(), marks=min(each.marks, MOST_MARKS), quote=found[0].quote if found else ""
            )
            for each, found in zip(self.points, cited, strict=True)
        ]
        citations = list({citation.quote: citation for found in cited for citation in found}.values())
        marks = sum(point.marks for point in scheme)
        return paper.typed("written", self.question.strip(), self.answer.strip(), citations, scheme=scheme, marks=marks)


SHAPES: dict[Form, type[Choice | Cloze | Numeric | Written]] = {
    "choice": Choice,
    "cloze": Cloze,
    "numeric": Numeric,
    "written": Written,
}


def list_name(form: Form, forms: Sequence[Form]) -> str:
    return "questions" if set(forms) == {form} else form


@cache
def reply_shape(forms: tuple[Form, ...]) -> type[BaseModel]:
    """A list for each of `forms`, and no other, so that a small model is shown only what it needs."""
    lists: dict[str, Any] = {
        list_name(form, forms): (list[SHAPES[form]], _at_most(MOST_A_CALL))  # type: ignore[valid-type]
        for form in forms
    }
    return create_model("Questions", **lists)


def _cite(quote: str, number: int, sources: Sequence[Passage]) -> list[Citation]:
    quote, named = quote.strip().strip('"“”…'), sources[max(0, number - 1) : number]
    for passage in sorted(sources, key=lambda source: (quote not in source.text, source not in named)):
        if found := find_quote(quote, passage.text):
            return [passage.cite(found)]
    return []
