"""What a file says, before it is cut into passages."""

from typing import Literal

from pydantic import ConfigDict

from studybus.contracts.records import Record
from studybus.errors import Failed


class Block(Record):
    """A paragraph, list, table or piece of code, in reading order. A heading is a block too, of its own section."""

    text: str
    page: int | None = None
    """The page or slide, from 1."""
    headings: list[str] = []
    """Those that it stands under, outermost first."""
    is_heading: bool = False


class Figure(Record):
    """A picture in a document: a PNG or JPEG of at most 1,400 dots a side and 400 KB."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    picture: bytes
    media_type: str
    width: int
    height: int
    caption: str = ""
    """As printed; failing that the picture's description, or the heading that it stands under."""
    page: int | None = None
    place: int
    """How many of the reading's blocks come before it."""


class Reading(Record):
    format: str
    blocks: list[Block]
    figures: list[Figure] = []
    """In reading order. At most 300, and about 40 MB in all."""
    pages: int | None = None
    page_unit: Literal["page", "slide"] = "page"
    unread_pages: list[int] = []
    notices: list[str] = []


class Unreadable(Failed):
    """The message names the file, the cause and what to do. Trying again would not help."""

    code = "unreadable"
