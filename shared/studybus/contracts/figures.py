"""The pictures in a learner's documents, and pictures of a PDF's pages."""

import base64

from pydantic import Field

from studybus.contracts.calls import Call
from studybus.contracts.records import Id, Record


class Figure(Record):
    id: str = Field(description="The same in every version of the document that holds this picture")
    document: str
    document_id: str
    page: int | None = None
    caption: str = ""
    width: int
    height: int
    passage: str | None = Field(default=None, description="The first of the passages asked about that it stands by")


class FigureQuery(Record):
    """The figures that stand by these passages, in their order; or else all of a document's."""

    passages: list[str] = []
    document_id: Id | None = None


class Figures(Record):
    figures: list[Figure]


class FigureId(Record):
    id: Id


class Picture(Record):
    media_type: str = Field(description="image/png or image/jpeg")
    packed: str = Field(description="Base64")

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.packed)


class PageQuery(Record):
    document_id: Id
    page: int = Field(ge=1, le=100_000)
    quote: str = Field(default="", max_length=4000, description="Words to mark")


class PagePicture(Picture):
    marks: list[tuple[float, float, float, float]] = Field(
        default=[], description="Left, top, width and height of each marked line, as shares of the page"
    )


LIST_FIGURES = Call("library", "figures", FigureQuery, Figures)
GET_PICTURE = Call("library", "picture", FigureId, Picture)
DRAW_PAGE = Call("library", "page", PageQuery, PagePicture, seconds=60)
