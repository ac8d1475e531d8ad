"""A document's figures: which passages each stands by, and finding them again."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import sqlalchemy as sa

from studybus.contracts.documents import Document
from studybus.contracts.figures import Figure, FigureQuery, Picture
from studybus.contracts.records import derived_id
from studybus.errors import NotFound
from studybus_services.library import lookups
from studybus_services.library.classes.access import shelves
from studybus_services.library.cutting import Cut
from studybus_services.library.reading import Block, Reading
from studybus_services.library.tables import documents, figures, passages

_EDGE = 40
_WITH_DOCUMENT = figures.join(
    documents, (documents.c.learner == figures.c.learner) & (documents.c.id == figures.c.document)
)
_FACTS = sa.select(*(column for column in figures.c if column is not figures.c.picture))
_ILLUSTRATED = sa.select(passages.c.id).where(
    passages.c.learner == sa.bindparam("owner"),
    passages.c.id.in_(sa.bindparam("ids", expanding=True)),
    sa.exists().where(
        figures.c.learner == passages.c.learner,
        figures.c.document == passages.c.document,
        passages.c.position.between(figures.c.first_passage, figures.c.last_passage),
    ),
)


@dataclass
class KeptFigure:
    id: str
    position: int
    first_passage: int
    last_passage: int
    page: int | None
    caption: str
    media_type: str
    width: int
    height: int
    picture: bytes


def place_figures(document_id: str, reading: Reading, cuts: Sequence[Cut]) -> list[KeptFigure]:
    """A figure stands by the passages of its page or, where there are none, by those before and after it."""
    on_page = defaultdict[int | None, list[int]](list)
    for each in cuts:
        on_page[each.page].append(each.position)
    kept: dict[str, KeptFigure] = {}
    for figure in reading.figures:
        near = (figure.page and on_page.get(figure.page)) or _around(reading.blocks, figure.place, cuts)
        figure_id = derived_id(document_id, hashlib.sha256(figure.picture).hexdigest(), figure.caption)
        facts = figure.model_dump(include={"page", "caption", "media_type", "width", "height", "picture"})
        kept.setdefault(figure_id, KeptFigure(figure_id, len(kept), min(near), max(near), **facts))
    return list(kept.values())


def _around(blocks: Sequence[Block], place: int, cuts: Sequence[Cut]) -> list[int]:
    """The passages on either side that are of the figure's own section; failing those, the nearest."""
    before = next((at for at in reversed(range(place)) if not blocks[at].is_heading), None)
    after = next((at for at in range(place, len(blocks)) if not blocks[at].is_heading), None)
    sides = {}
    if before is not None:
        sides[before] = _holding(blocks[before], blocks[before].text.strip()[-_EDGE:], cuts)
    if after is not None:
        sides[after] = _holding(blocks[after], blocks[after].text.strip()[:_EDGE], cuts)
    adjoining = [position for at, found in sides.items() if at in (place - 1, place) for position in found]
    return adjoining or [position for found in sides.values() for position in found] or [0]


def _holding(block: Block, words: str, cuts: Sequence[Cut]) -> list[int]:
    section = " > ".join(block.headings) or None
    under = [each for each in cuts if each.section == section and each.page == block.page]
    return [each.position for each in [each for each in under if words in each.text] or under][:1]


def listed(connection: sa.Connection, learner: str, query: FigureQuery) -> list[Figure]:
    @cache
    def of(document_id: str) -> list[tuple[Document, sa.Row[Any]]]:
        if (located := lookups.by_id(connection, learner, document_id)) is None:
            return []
        rows = connection.execute(_FACTS.where(located.rows_of(figures)).order_by(figures.c.position))
        return [(located.document, row) for row in rows]

    if query.document_id:
        return [_figure(document, row, None) for document, row in of(query.document_id)]
    readable, ids = shelves(connection, learner), [each for each in query.passages if each.isalnum()]
    illustrated = {
        name
        for at in range(0, len(ids), 500)
        for shelf in readable
        for name in connection.scalars(_ILLUSTRATED, {"owner": shelf.owner, "ids": ids[at : at + 500]})
    }
    found: dict[str, Figure] = {}
    for passage in lookups.passages_on(connection, readable, [each for each in ids if each in illustrated]):
        for document, row in of(passage.document_id):
            if row.first_passage <= passage.position <= row.last_passage:
                found.setdefault(row.id, _figure(document, row, passage.id))
    return list(found.values())


def picture(connection: sa.Connection, learner: str, figure_id: str) -> Picture:
    query = sa.select(figures.c.media_type, figures.c.picture).select_from(_WITH_DOCUMENT)
    for shelf in shelves(connection, learner):
        if row := connection.execute(query.where(shelf.holds, figures.c.id == figure_id)).first():
            return Picture(media_type=row.media_type, packed=base64.b64encode(row.picture).decode())
    raise NotFound("That figure is no longer in your material: its document was changed or removed.")


def _figure(document: Document, row: sa.Row[Any], passage: str | None) -> Figure:
    facts = {name: getattr(row, name) for name in ("id", "page", "caption", "width", "height")}
    return Figure(document=document.name, document_id=document.id, passage=passage, **facts)
