"""Using the sentence model off the event loop. It is loaded on first use, and the library works without it."""

import asyncio
import logging
import math
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from studybus.contracts.library import Comparison
from studybus.settings import SettingsGroup
from studybus_services.library.encoder import DIMENSIONS, Encoder, Vectors, load_encoder

MISSING_NOTICE = "Search is by keyword alone for now: the embedding model could not be loaded."
_REMEMBERED_TEXTS = 4000
_RETRY_SECONDS = 300
_log = logging.getLogger(__name__)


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
        self._loading: Future[Encoder | None] | None = None
        self._failed_at = math.inf
        self._recent = OrderedDict[str, Vectors]()
        # Documents have threads of their own, so that a query never queues behind a textbook.
        self._for_documents = ThreadPoolExecutor(settings.embedding_threads, "embed-documents")
        self._for_queries = ThreadPoolExecutor(settings.embedding_threads, "embed-queries")
        self.wanted = settings.embeddings == "on"

    @property
    def failed(self) -> bool:
        return self._failed_at != math.inf

    async def encoder(self, wait_seconds: float) -> Encoder | None:
        """None where the model is off, cannot be had, or is still on its way after `wait_seconds`."""
        if not self.wanted:
            return None
        if self._loading is None or time.monotonic() > self._failed_at + _RETRY_SECONDS:
            self._loading, self._failed_at = Future(), math.inf
            # A daemon, so that a stalled download cannot keep the process from ending.
            threading.Thread(target=self._load, args=(self._loading,), daemon=True).start()
        loading, deadline = self._loading, time.monotonic() + wait_seconds
        while not loading.done() and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return loading.result() if loading.done() else None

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
            heading = (section or "").rsplit(" > ", 1)[-1]
            return pack(encoder.encode(f"{heading}. {text}" if heading else text)) if is_latin(text) else b""

        loop, vectors = asyncio.get_running_loop(), list[bytes]()
        step = 16 * self._settings.embedding_threads
        for at in range(0, len(passages), step):
            running = (loop.run_in_executor(self._for_documents, encode, *each) for each in passages[at : at + step])
            vectors += await asyncio.gather(*running)
            if on_done:
                on_done(len(vectors))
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

    def _load(self, loading: "Future[Encoder | None]") -> None:
        try:
            loading.set_result(load_encoder(self._settings.embedding_model_dir))
        except Exception as error:  # The hub, the tokenizer and the runtime each have errors of their own.
            _log.warning("The embedding model could not be loaded, so search is by keyword alone: %s", error)
            self._failed_at = time.monotonic()
            loading.set_result(None)
