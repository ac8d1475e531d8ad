"""Using the sentence model off the event loop. It is loaded on first use, and the library works without it."""

import asyncio
import os
from collections import OrderedDict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from studybus.contracts.library import Comparison
from studybus.fairness import FairThreads
from studybus.settings import SettingsGroup
from studybus.text.plain import heading_of
from studybus_services.library import heap
from studybus_services.library.encoder import DIMENSIONS, Encoder, Vectors, load_encoder
from studybus_services.library.loading import Loader

MISSING_NOTICE = "Search is by keyword alone for now: the embedding model could not be loaded."
_REMEMBERED_TEXTS = 4000


class EmbeddingSettings(SettingsGroup):
    embeddings: Literal["on", "off"] = "on"
    embedding_model_dir: Path | None = None
    embedding_threads: int = Field(default_factory=lambda: min(4, os.cpu_count() or 1), ge=1)


def is_latin(text: str) -> bool:
    """Whether most letters are of the one script that the model can read."""
    if text.isascii():
        return True
    letters = [character for character in text[:2000] if character.isalpha()]
    return sum(letter < "\u0250" for letter in letters) * 2 >= len(letters)


def pack(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


class Embedder:
    def __init__(self, settings: EmbeddingSettings) -> None:
        self._settings = settings
        self._loader = Loader(lambda: load_encoder(settings.embedding_model_dir), MISSING_NOTICE)
        self._recent = OrderedDict[str, Vectors]()
        threads = settings.embedding_threads
        # Documents have threads of their own, so that a query never queues behind a textbook.
        self._for_documents = FairThreads(threads, "embed-documents", share=threads)
        self._for_queries = FairThreads(threads, "embed-queries", share=threads)
        self.wanted = settings.embeddings == "on"

    @property
    def failed(self) -> bool:
        return self._loader.failed

    async def encoder(self, wait_seconds: float) -> Encoder | None:
        """None where the model is off, cannot be had, or is still on its way after `wait_seconds`."""
        return await self._loader.model(wait_seconds) if self.wanted else None

    async def queries(self, texts: Sequence[str], wait_seconds: float = 10) -> Vectors | None:
        """A row a text. Recent texts are remembered, since agents ask about the same sentences again and again."""
        if (encoder := await self.encoder(wait_seconds)) is None:
            return None
        known = {text: self._recent[text] for text in texts if text in self._recent}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        loop = asyncio.get_running_loop()
        for at in range(0, len(new), 16):
            some = new[at : at + 16]
            vectors = await asyncio.gather(*(loop.run_in_executor(self._for_queries, encoder.encode, t) for t in some))
            known.update(zip(some, vectors, strict=True))
        for text, vector in known.items():
            if len(text) <= 2000:
                self._recent[text] = vector
                self._recent.move_to_end(text)
        while len(self._recent) > _REMEMBERED_TEXTS:
            self._recent.popitem(last=False)
        return np.array([known[text] for text in texts], np.float32).reshape(len(texts), DIMENSIONS)

    async def passages(
        self, encoder: Encoder, passages: Sequence[tuple[str | None, str]], on_done: Callable[[int], None] | None = None
    ) -> list[bytes]:
        """The packed vector of each section and text. Text that the model cannot read gets an empty one."""

        def encode(section: str | None, text: str) -> bytes:
            heading = heading_of(section)
            return pack(encoder.encode(f"{heading}. {text}" if heading else text)) if is_latin(text) else b""

        loop, vectors = asyncio.get_running_loop(), list[bytes]()
        step = 16 * self._settings.embedding_threads
        for at in range(0, len(passages), step):
            running = (loop.run_in_executor(self._for_documents, encode, *each) for each in passages[at : at + step])
            vectors += await asyncio.gather(*running)
            if on_done:
                on_done(len(vectors))
        await loop.run_in_executor(self._for_documents, heap.release_freed_memory)
        return vectors

    async def compare(self, comparison: Comparison) -> list[list[float]] | None:
        if not is_latin(comparison.query) or (encoder := await self.encoder(wait_seconds=10)) is None:
            return None
        return await asyncio.get_running_loop().run_in_executor(
            self._for_queries, encoder.compare, comparison.query, comparison.weights, comparison.passages
        )

    def forget(self) -> None:
        self._recent.clear()

    def close(self) -> None:
        for pool in (self._for_documents, self._for_queries):
            pool.shutdown(wait=False, cancel_futures=True)
