"""How agents read a learner's material. A `course` of None means all of it."""

from typing import Literal

from pydantic import Field

from studybus.contracts.artifacts import Citation
from studybus.contracts.calls import Call
from studybus.contracts.records import Record

Role = Literal["material", "syllabus", "exam"]
"""Only material is a source of facts. A syllabus gives dates and scope, and an exam gives questions."""
PASTED = "Pasted text"
"""The `document` of passages that came with a request, and are not stored."""


class Passage(Record):
    """A paragraph or a few, in the document's exact words, from one page and one section."""

    id: str
    document: str
    document_id: str
    version: int = 1
    course: str | None = None
    page: int | None = None
    section: str | None = Field(default=None, description="The headings above it, as 'Chapter > Part'")
    position: int = Field(default=0, description="Its place in the document, from 0")
    text: str
    url: str | None = Field(default=None, description="Set where the source is a web page")
    role: Role = "material"

    def cite(self, quote: str) -> Citation:
        return Citation(
            document=self.document,
            document_id=self.document_id,
            version=self.version,
            page=self.page,
            section=self.section,
            quote=quote,
            passage=self.id,
            url=self.url,
            context=self.text if self.document == PASTED else None,
        )


class Search(Record):
    query: str
    course: str | None = None
    limit: int = Field(default=8, ge=1, le=200)
    roles: list[Role] = ["material"]


class Hit(Record):
    passage: Passage
    score: float = Field(description="Orders the hits of one search, and means nothing across searches")
    similarity: float | None = Field(default=None, description="Cosine to the query; None with keywords alone")
    coverage: float = Field(description="The share of the query's words, weighted by rarity, that the passage holds")


class Found(Record):
    hits: list[Hit]
    on_topic: bool = Field(description="Whether the material seems to treat the query. The hits are given either way")
    respelt: dict[str, str] = Field(default={}, description="Words of the query, and the material's that were used")
    weights: dict[str, float] = Field(default={}, description="Each term's rarity, under the material's spelling")
    empty: bool = Field(default=False, description="The learner has no material in this course")
    notices: list[str] = []


class Gather(Record):
    topic: str | None = Field(default=None, description="A subject, or a document's or section's name; None for all")
    course: str | None = None
    max_words: int = Field(default=60_000, ge=1)
    roles: list[Role] = Field(default=["material"], description="A document that is named counts whatever its role")
    document: str | None = Field(default=None, description="Only this document: its exact name, or its id")
    sections: list[str] = Field(default=[], description="Only these, as an outline gives them; '' is under no heading")
    subsections: bool = Field(default=False, description="Also what stands under the headings of `sections`")
    everywhere: bool = Field(default=False, description="Where a heading is the topic, also its mentions elsewhere")


class Material(Record):
    """The passages on a topic, in reading order; none if it is not treated.

    Past `max_words`, a topic keeps its most relevant passages, and a whole course is thinned evenly by section.
    """

    passages: list[Passage]
    relevance: dict[str, float] = Field(default={}, description="By passage id, 0 to 1; empty where all are equal")
    is_part: bool = Field(default=False, description="The topic names a file, a numbered part or everything")
    named: bool = Field(default=True, description="False where they never name the topic, and only seem to be about it")
    respelt: dict[str, str] = Field(default={}, description="Words of the topic, and the material's that were used")
    complete: bool = True
    empty: bool = Field(default=False, description="The learner has no material in this course")
    notices: list[str] = []


class Section(Record):
    document: str
    document_id: str
    course: str | None = None
    section: str | None = Field(description="As in a passage; None for text under no heading")
    first_page: int | None = None
    last_page: int | None = None
    words: int
    role: Role = "material"


class OutlineQuery(Record):
    topic: str | None = None
    course: str | None = None
    roles: list[Role] = ["material"]


class Outline(Record):
    """Every section that treats the topic, in reading order."""

    sections: list[Section]


class PassageIds(Record):
    ids: list[str]


class Passages(Record):
    """Those that still exist."""

    passages: list[Passage]


class Texts(Record):
    texts: list[str]


class Vectors(Record):
    packed: str | None = Field(description="Base64 of float32 unit vectors, a row a text; None without the model")


class Comparison(Record):
    query: str
    weights: dict[str, float] = Field(default={}, description="As a search for the query gave them")
    passages: list[list[str]] = Field(description="The sentences of each")


class Closeness(Record):
    scores: list[list[float]] | None = Field(description="Up to 1, a sentence each; None where the model cannot tell")


class Excerpt(Record):
    question: str
    sentences: list[str]


class Span(Record):
    """What the trained reader takes for the answer."""

    sentence: int = Field(description="The one in which it begins, from 0")
    text: str
    margin: float = Field(description="The log-odds of this answer against there being none")


class Finding(Record):
    span: Span | None = Field(description="None where the reader is off or missing, or the text is not for it")
    notices: list[str] = []


SEARCH = Call("library", "search", Search, Found)
GATHER = Call("library", "gather", Gather, Material)
OUTLINE = Call("library", "outline", OutlineQuery, Outline)
GET_PASSAGES = Call("library", "passages", PassageIds, Passages)
COMPARE = Call("library", "compare", Comparison, Closeness, seconds=120)
FIND_ANSWER = Call("library", "answer", Excerpt, Finding, seconds=120)
EMBED = Call("library", "embed", Texts, Vectors, seconds=120)
