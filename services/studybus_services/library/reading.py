"""What a file says, before it is cut into passages."""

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


class Reading(Record):
    format: str
    blocks: list[Block]
    pages: int | None = None
    unread_pages: list[int] = []
    notices: list[str] = []


class Unreadable(Failed):
    """The message names the file, the cause and what to do. Trying again would not help."""

    code = "unreadable"
