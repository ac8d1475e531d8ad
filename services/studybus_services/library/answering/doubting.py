"""Using the reader off the event loop. It is loaded at the first question, and the library works without it."""

import asyncio
import math
import time
from pathlib import Path
from typing import Literal

from studybus.contracts.library import Excerpt, Finding
from studybus.fairness import FairThreads
from studybus.text.words import seems_english
from studybus_services.library.answering.model import load_reader
from studybus_services.library.embedding import EmbeddingSettings
from studybus_services.library.loading import Loader

MISSING_NOTICE = "These are the closest sentences. The model that judges whether they answer could not be loaded."
COMING_NOTICE = "These are the closest sentences. The model that judges whether they answer is still being fetched."
_FIRST_WAIT_SECONDS = 20


class DoubtSettings(EmbeddingSettings):
    answer_model: Literal["on", "off"] | None = None
    answer_model_dir: Path | None = None


class Doubter:
    def __init__(self, settings: DoubtSettings) -> None:
        self._wanted = (settings.answer_model or settings.embeddings) == "on"
        self._loader = Loader(lambda: load_reader(settings.answer_model_dir), MISSING_NOTICE)
        self._pool = FairThreads(settings.embedding_threads, "find-answers", share=settings.embedding_threads)
        self._wait_until = math.inf

    async def find(self, excerpt: Excerpt) -> Finding:
        if not self._wanted or not seems_english(" ".join((excerpt.question, *excerpt.sentences))):
            return Finding(span=None)
        # Only the first questions wait: the download can take minutes.
        self._wait_until = min(self._wait_until, time.monotonic() + _FIRST_WAIT_SECONDS)
        if (reader := await self._loader.model(self._wait_until - time.monotonic())) is None:
            return Finding(span=None, notices=[MISSING_NOTICE if self._loader.failed else COMING_NOTICE])
        loop = asyncio.get_running_loop()
        return Finding(span=await loop.run_in_executor(self._pool, reader.find, excerpt.question, excerpt.sentences))

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
