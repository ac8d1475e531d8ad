"""Using the reader off the event loop. It is loaded when first needed, and the library works without it."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal, TypeVar

from studybus.contracts.library import Excerpt, Finding
from studybus.contracts.parts import CloseQuery, CloseReading, Parts
from studybus.fairness import FairThreads
from studybus.text.grammar import is_english
from studybus_services.library.answering.model import ReaderModel, load_reader
from studybus_services.library.embedding import EmbeddingSettings
from studybus_services.library.key_terms import spotting
from studybus_services.library.key_terms.phrases import prose_in
from studybus_services.library.loading import Loader

MISSING_NOTICE = "These are the closest sentences. The model that judges whether they answer could not be loaded."
COMING_NOTICE = "These are the closest sentences. The model that judges whether they answer is still being fetched."
NO_KEY_TERMS = "The model that finds key terms {}, so they were picked by rule."
_FIRST_WAIT_SECONDS = 20
_ITEMS_A_JOB = 4
Item = TypeVar("Item")
Value = TypeVar("Value")


class AnswerModelSettings(EmbeddingSettings):
    answer_model: Literal["on", "off"] | None = None
    answer_model_dir: Path | None = None


class ReaderPool:
    def __init__(self, settings: AnswerModelSettings) -> None:
        self._wanted = (settings.answer_model or settings.embeddings) == "on"
        self._loader = Loader(lambda: load_reader(settings.answer_model_dir), MISSING_NOTICE)
        self._pool = FairThreads(settings.embedding_threads, "find-answers", share=settings.embedding_threads)
        self._wait_until = math.inf

    async def find(self, excerpt: Excerpt) -> Finding:
        if not self._wanted or not is_english(" ".join((excerpt.question, *excerpt.sentences))):
            return Finding(span=None)
        if (reader := await self._reader()) is None:
            return Finding(span=None, notices=[MISSING_NOTICE if self._loader.failed else COMING_NOTICE])
        loop = asyncio.get_running_loop()
        return Finding(span=await loop.run_in_executor(self._pool, reader.find, excerpt.question, excerpt.sentences))

    async def read_closely(self, parts: Parts, wanted: CloseQuery) -> CloseReading:
        if not self._wanted or not (prose := await asyncio.to_thread(prose_in, parts)):
            return CloseReading(parts=parts.parts)
        if (reader := await self._reader()) is None:
            lack = "could not be loaded" if self._loader.failed else "is still being fetched"
            return CloseReading(parts=parts.parts, notices=[NO_KEY_TERMS.format(lack)])
        if not reader.has_states:
            return CloseReading(parts=parts.parts, notices=[NO_KEY_TERMS.format("must be converted again")])
        weighed = await self._each(partial(spotting.weigh_words, reader), [each.text for each in prose])
        spotted = await asyncio.to_thread(spotting.spotted, parts, prose, wanted, weighed)
        terms = list(chain(*await self._each(partial(spotting.judged, reader), [each.uses for each in spotted])))
        read = await asyncio.to_thread(spotting.with_terms, parts, prose, terms)
        kinds = {each.uses[0].term: (10 * each.kind).round().astype(int).tolist() for each in spotted}
        return CloseReading(parts=read.parts, kinds=kinds)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _reader(self) -> ReaderModel | None:
        # Only the first requests wait: the download can take minutes.
        self._wait_until = min(self._wait_until, time.monotonic() + _FIRST_WAIT_SECONDS)
        return await self._loader.model(self._wait_until - time.monotonic())

    async def _each(self, work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """In jobs so short that another learner's question is not kept waiting."""
        loop, starts = asyncio.get_running_loop(), range(0, len(items), _ITEMS_A_JOB)
        jobs = (loop.run_in_executor(self._pool, list, map(work, items[at : at + _ITEMS_A_JOB])) for at in starts)
        return list(chain(*await asyncio.gather(*jobs)))
