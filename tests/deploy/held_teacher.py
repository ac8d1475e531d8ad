"""A scripted model whose explanations can be held back, so that something can be broken while they are in flight."""

import asyncio
import contextlib

from tests.support.model_servers import schema_of
from tests.support.teacher import teacher

_TOPIC = [{"name": "topic", "value": "osmosis"}]
_ROUTE = {"steps": [{"agent": name, "fields": _TOPIC, "follows_up": False} for name in ("tutor", "quiz")], "facts": []}


class HeldTeacher:
    def __init__(self):
        self.explanations = self.waiting = 0
        self._held = False

    @contextlib.contextmanager
    def holding(self):
        self._held = True
        try:
            yield
        finally:
            self._held = False

    async def reply(self, body):
        if schema := schema_of(body):
            return _ROUTE if "steps" in schema["properties"] else teacher(body)
        self.explanations += 1
        self.waiting += 1
        try:
            while self._held:
                await asyncio.sleep(0.05)
        finally:
            self.waiting -= 1
        return teacher(body)
