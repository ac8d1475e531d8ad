"""A model that is fetched and loaded on first use, in the background, and tried again after a failure."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Model = TypeVar("Model")
_RETRY_SECONDS = 300
_log = logging.getLogger(__name__)


class Loader(Generic[Model]):
    def __init__(self, load: Callable[[], Model], notice: str) -> None:
        self._load = load
        self._notice = notice
        self._loading: Future[Model | None] | None = None
        self._failed_at = math.inf

    @property
    def failed(self) -> bool:
        return self._failed_at != math.inf

    async def model(self, wait_seconds: float) -> Model | None:
        """None where it cannot be had, or is still on its way after `wait_seconds`."""
        if self._loading is None or time.monotonic() > self._failed_at + _RETRY_SECONDS:
            self._loading, self._failed_at = Future(), math.inf
            # A daemon, so that a stalled download cannot keep the process from ending.
            threading.Thread(target=self._run, args=(self._loading,), daemon=True).start()
        loading, deadline = self._loading, time.monotonic() + wait_seconds
        while not loading.done() and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return loading.result() if loading.done() else None

    def _run(self, loading: "Future[Model | None]") -> None:
        try:
            loading.set_result(self._load())
        except Exception as error:  # The hub, the tokenizer and the runtime each have errors of their own.
            _log.warning("%s %s", self._notice, error)
            self._failed_at = time.monotonic()
            loading.set_result(None)
