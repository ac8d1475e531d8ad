"""Banks are kept while their passages stay the same."""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import Sequence

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.parts import READ_CLOSELY, CloseQuery
from studybus.contracts.records import derived_id
from studybus_services.quiz.offline.bank import Bank
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.likeness import to_embed

KEPT_WORDS = 80_000
MAKESHIFT_SECONDS = 30
"""One that was made while a model was missing is made again after this, as the model may have come."""


class Banks:
    """Keyed by the passages' own text, so that a changed document is never asked from its old bank."""

    def __init__(self) -> None:
        self._kept = OrderedDict[str, tuple[Bank, float]]()

    async def of(self, ctx: Context, passages: Sequence[Passage], about: str = "") -> Bank:
        key = derived_id(about, *(passage.model_dump_json() for passage in passages))
        bank, good_until = self._kept.pop(key, (None, 0))
        if bank is None or good_until < time.monotonic():
            reading = await ctx.call(READ_CLOSELY, CloseQuery(passages=list(passages), about=about))
            glossary = await asyncio.to_thread(Glossary, passages, reading)
            vectors = await ctx.library.embed(texts := to_embed(glossary))
            bank = await asyncio.to_thread(Bank, glossary, vectors, reading)
            is_makeshift = reading.notices or (texts and vectors is None)
            good_until = time.monotonic() + MAKESHIFT_SECONDS if is_makeshift else math.inf
        self._kept[key] = bank, good_until
        while sum(each.glossary.words for each, _ in self._kept.values()) > KEPT_WORDS:
            self._kept.popitem(last=False)
        return bank
