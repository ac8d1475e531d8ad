"""The real agents on the chosen engine, in this process and a throwaway home."""

import asyncio
import contextlib
import io
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from studybus.bus.settings import LimitSettings
from studybus.contracts.artifacts import Verdict
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus.contracts.documents import ADD, Upload
from studybus.contracts.events import Finished
from studybus.contracts.records import Usage
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.errors import ModelRejected
from studybus.models.choice import engine_for
from studybus.models.model import RetrySettings
from studybus.registry import find_service
from studybus.settings import Settings
from studybus.testing import Harness

Item = TypeVar("Item")
Value = TypeVar("Value")
_SERVICES = ("library", "router", CRITIC, *BUILT_IN_TASKS)
# The learner's own data and tools are left alone.
_WITHHELD = ("STUDYBUS_HOME", "STUDYBUS_DATABASE_URL", "STUDYBUS_NATS_", "STUDYBUS_MCP_", "TAVILY_")


class Session:
    """`usage` and `notices` gather until they are cleared."""

    def __init__(self, harness: Harness, critic_alone: Harness, beside: Callable[..., Harness] = Harness) -> None:
        self.beside = beside
        """Makes a harness of other services, on the same engine."""
        self.harness = harness
        self._critic_alone = critic_alone
        self.engine = harness.settings.engine
        self.usage = Usage()
        self.notices = Counter[str]()

    async def shelve(self, *paths: Path) -> str:
        """A new learner, who has these documents and no others."""
        learner = uuid.uuid4().hex
        for path in paths:
            blob = await self.harness.blobs.put(learner, io.BytesIO(path.read_bytes()))
            upload = Upload(id=uuid.uuid4().hex, blob=blob, name=path.name)
            while not (added := (await self.harness.call(ADD, learner, upload)).added):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            self.notices.update(added.notices)
        return learner

    async def ask(self, text: str | None = None, **fields: Any) -> Finished:
        return self.noted(await self.harness.ask(text, **fields))

    async def run(self, learner: str, agent: str, **task: Any) -> Finished:
        return await self.ask(learner=learner, steps=[{"agent": agent, **task}])

    async def check(self, draft: Draft) -> Verdict:
        """The router takes no step for the critic, so this goes round it."""
        end = self.noted(await self._critic_alone.run(CRITIC, **draft.model_dump(mode="json")))
        # The harness lists a step's result in the same turn of the loop as it ends the request.
        return self._critic_alone.results[-1].read(Review).artifact.verdict if end.status == "done" else Verdict()

    async def each(self, items: Sequence[Item], work: Callable[[Item], Awaitable[Value]]) -> list[Value]:
        """In order. A local model gets one at a time, so that no request spends its deadline in the queue."""
        places = asyncio.Semaphore(1 if self.engine == "openai" else 4)

        async def in_turn(item: Item) -> Value:
            async with places:
                return await work(item)

        tasks = [asyncio.create_task(in_turn(item)) for item in items]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def noted(self, end: Finished) -> Finished:
        self.usage += end.usage
        if end.error and end.error.code == ModelRejected.code:
            raise ModelRejected(end.error.message)
        if end.error and end.status == "failed":
            self.notices[f"Failed, and counted as a miss: {end.error.message}"] += 1
        if any(artifact.engine != self.engine for artifact in end.artifacts):
            self.notices["Made offline, because the model was unavailable."] += 1
        return end


@contextlib.asynccontextmanager
async def open_session(environment: Mapping[str, str]) -> AsyncIterator[Session]:
    values = {name: value for name, value in environment.items() if not name.startswith(_WITHHELD)}
    settings = Settings.load(values)
    # The harness would otherwise retry with no pause, as tests want.
    values["STUDYBUS_MODEL_RETRY_SECONDS"] = str(settings.group(RetrySettings).model_retry_seconds)
    services, limits = [find_service(name)() for name in _SERVICES], settings.group(LimitSettings).limits
    engine = engine_for(settings)
    try:
        async with (
            Harness(*services, model=engine, settings=values, limits=limits) as harness,
            Harness(find_service(CRITIC)(), model=engine, settings=values, limits=limits) as critic_alone,
        ):
            yield Session(harness, critic_alone, partial(Harness, model=engine, settings=values, limits=limits))
    finally:
        if engine:
            await engine.close()
