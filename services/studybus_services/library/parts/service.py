"""The library's call for parts."""

import asyncio
from collections.abc import Sequence
from functools import cached_property

import sqlalchemy as sa

from studybus.agents.service import Service, answers
from studybus.contracts.library import Passage, Passages
from studybus.contracts.parts import READ_PARTS, Parts
from studybus_services.library import lookups, tables
from studybus_services.library.parts.reader import Reader, may_continue

_MOST_EARLIER = 2000


class ReadsParts(Service):
    @cached_property
    def _reader(self) -> Reader:
        return Reader()

    def forget_parts(self) -> None:
        self._reader.forget()

    @answers(READ_PARTS)
    async def parts(self, learner: str, wanted: Passages) -> Parts:
        held = {(each.document_id, each.position) for each in wanted.passages}
        cut = [
            each
            for each in wanted.passages
            if each.position and (each.document_id, each.position - 1) not in held and may_continue(each.text)
        ]
        earlier = await self.db.read(_earlier, learner, cut) if cut else []
        return await asyncio.to_thread(self._reader.read, wanted.passages, earlier)


def _earlier(connection: sa.Connection, learner: str, cut: Sequence[Passage]) -> list[Passage]:
    """The stored passages that lead up to each of these, back to where its table or list begins."""
    found: dict[tuple[str, int], Passage] = {}
    column = tables.passages.c
    located = {name: lookups.by_id(connection, learner, name) for name in {each.document_id for each in cut}}
    for passage in cut:
        if (document := located[passage.document_id]) is None:
            continue
        query = sa.select(column.id, column.position, column.text).where(column.position < passage.position)
        query = query.where(document.rows_of(tables.passages)).filter_by(section=passage.section)
        with connection.execute(query.order_by(column.position.desc()).limit(_MOST_EARLIER)) as rows:
            for row in rows:
                if (key := (passage.document_id, row.position)) in found:
                    break
                found[key] = passage.model_copy(update=row._asdict())
                if not may_continue(row.text):
                    break
    return list(found.values())
