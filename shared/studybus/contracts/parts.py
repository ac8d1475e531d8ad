"""The library's one reading of a document. Agents choose among its parts, and none parses the text again."""

from functools import cached_property
from itertools import takewhile
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from studybus.contracts.calls import Call
from studybus.contracts.library import Passage, Passages
from studybus.contracts.records import Record

SentenceRole = Literal["statement", "question", "signpost", "supposition", "objective", "fragment", "footnote", "code"]
Cue = Literal["listed", "stated", "named", "apposed", "marked", "introduced", "described"]


class Slice(Record):
    """What every part has. `passage.cite(part.quote)` cites it."""

    passage: str = Field(description="The id of the passage that it is cut from")
    start: int
    quote: str = Field(description="Exactly the passage's text from `start`")
    text: str = Field(description="As it is shown: without list marks, emphasis, links or references")
    paragraph: int = Field(default=0, description="Counts the passage's paragraphs, from 0")
    depth: int = Field(default=0, description="In a list, how many items it is indented under")

    @property
    def end(self) -> int:
        return self.start + len(self.quote)


class Sentence(Slice):
    """A sentence of prose, an item of a list or a line of notes."""

    kind: Literal["sentence"] = "sentence"
    role: SentenceRole = Field(default="statement", description="Only a statement asserts something about the subject")
    leans: bool = Field(default=False, description="It makes sense only after the sentence before")
    introduces: bool = Field(default=False, description="It is finished by the list, table or formula after it")
    is_particular: bool = Field(default=False, description="It seems to be about one example, or about the reader")
    is_item: bool = False
    is_note: bool = Field(default=False, description="Jotted down, and not a whole sentence")
    lead: str | None = Field(default=None, description="The line that an item's list stands under, or a note's title")
    marked: list[str] = Field(default=[], description="Its phrases in bold, highlighted or [[linked]]")

    @property
    def stands_alone(self) -> bool:
        return self.role == "statement" and not self.leans and not self.introduces


class Heading(Slice):
    """A title within a passage, or a table's header. A document's own headings are in `Passage.section`."""

    kind: Literal["heading"] = "heading"


class Row(Slice):
    """A table's row, never its header. Its `text` names each value by its column."""

    kind: Literal["row"] = "row"
    cells: list[str]
    header: list[str] = Field(default=[], description="As long as `cells`; empty where the table has none")


class Formula(Slice):
    """A displayed formula, a line of notes that is one, or an equation within the sentence before it."""

    kind: Literal["formula"] = "formula"
    formula: str = Field(description="As written, with its dollar signs if it is LaTeX")
    name: str | None = Field(default=None, description="What the material calls it")
    lead: str | None = Field(default=None, description="The sentence that brings it in")
    legend: str | None = Field(default=None, description="The words after it that say what its symbols are")
    is_general: bool = Field(default=True, description="It relates quantities, and is no step of a worked example")
    is_inline: bool = False


class Figure(Slice):
    """The caption of a figure or a table."""

    kind: Literal["figure"] = "figure"
    label: str | None = Field(default=None, description="Such as 'Figure 3'")


class Term(Slice):
    """A term that the part before it defines. Its `quote` holds the whole definition, and may be two sentences."""

    kind: Literal["term"] = "term"
    term: str = Field(description="As the material spells it, without its article")
    meaning: str = Field(description="A phrase that could stand for it; empty where only the whole `text` explains it")
    aliases: list[str] = []
    cue: Cue = Field(
        description="listed: 'X: ...'; stated: 'X is a ...'; named: '... is called X'; apposed: 'X, a ...'; "
        "marked: X is in bold or highlighted; introduced: X is abbreviated, quoted or a name; "
        "described: X is the sentence's subject. The last three say what X does, or nothing, and have no meaning"
    )
    stands_alone: bool = True
    importance: float = Field(
        default=0.5, description="0 to 1: how surely this defines a key term, judged within the passages read together"
    )
    sureness: float | None = Field(
        default=None, description="0 to 1: how surely `text` says what the term is. Only a close reading has it"
    )


class Exercise(Slice):
    """A question set for the reader. Nothing in it is a fact."""

    kind: Literal["exercise"] = "exercise"
    number: str | None = Field(default=None, description="Such as '6' or '2.3'")
    stem: str
    options: list[str] = Field(default=[], description="The choices or sub-questions, in order, without their letters")
    marks: int | None = None
    answer: str | None = Field(default=None, description="Where the material gives it alongside")


class BackMatter(Slice):
    """References, contents, a licence and the like."""

    kind: Literal["back-matter"] = "back-matter"


Part = Annotated[
    Sentence | Heading | Row | Formula | Figure | Term | Exercise | BackMatter, Field(discriminator="kind")
]
_Kind = TypeVar("_Kind", bound=Slice)


class Parts(Record):
    """In the order of the passages, and in reading order within each."""

    parts: list[Part]

    def of(self, kind: type[_Kind], passage: Passage | None = None) -> list[_Kind]:
        return [part for part in (self.within(passage.id) if passage else self.parts) if isinstance(part, kind)]

    def within(self, passage_id: str) -> list[Part]:
        return self._by_passage.get(passage_id, [])

    def before(self, part: Slice) -> Part | None:
        """What it follows in its passage, and so what it may lean on."""
        return next((each for each in self._flow(part)[::-1] if each.end <= part.start), None)

    def introduced(self, part: Slice) -> list[Part]:
        """The formula, items or rows that finish a sentence, as far as its passage holds them."""
        flow = self._flow(part)
        if not any(isinstance(each, Sentence) and each.introduces and each.end == part.end for each in flow):
            return []
        after = [each for each in flow if each.start >= part.end]
        if after and isinstance(after[0], Heading):
            after = after[1:]
        if within := list(takewhile(lambda each: each.depth > part.depth, after)):
            return within
        listed = [isinstance(each, Row | Formula) or (isinstance(each, Sentence) and each.is_item) for each in after]
        return after[: max(1, [*listed, False].index(False))]

    def _flow(self, part: Slice) -> list[Part]:
        """The parts of its passage that do not overlap."""
        return [
            each
            for each in self.within(part.passage)
            if not isinstance(each, Term) and not (isinstance(each, Formula) and each.is_inline)
        ]

    @cached_property
    def _by_passage(self) -> dict[str, list[Part]]:
        grouped: dict[str, list[Part]] = {}
        for part in self.parts:
            grouped.setdefault(part.passage, []).append(part)
        return grouped


READ_PARTS = Call("library", "parts", Passages, Parts, seconds=120)


class CloseQuery(Passages):
    about: str = Field(default="", description="A phrase to look into, however unlikely a term it seems")


class CloseReading(Parts):
    """Parts whose terms in prose a trained model has found and weighed, where there is one."""

    notices: list[str] = Field(default=[], description="That the model is wanted, but could not be had this time")
    kinds: dict[str, list[int]] = Field(
        default={}, description="A vector a term. The smaller their angle, the likelier two name one kind of thing"
    )


READ_CLOSELY = Call("library", "close-reading", CloseQuery, CloseReading, seconds=120)
