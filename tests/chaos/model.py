"""The model server of a chaos run. It can be made to fail, and remembers every call."""

import asyncio
import json
import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import replace

from tests.support.model_script import as_reply
from tests.support.model_servers import ClaudeServer, HttpError
from tests.support.teacher import teacher


class Model(ClaudeServer):
    def __init__(self, seed):
        super().__init__(otherwise=self._answer)
        self._random = random.Random(seed)
        self.trouble = None
        self.seconds = (0.05, 0.4)
        self.answering = asyncio.Event()
        self.answering.set()
        self.calls = defaultdict(list)
        """When each distinct prompt was sent. Every request's prompts are its own, so a second time is a repeat."""
        self.dropped = {}
        """When the caller of a prompt hung up."""
        self.failed = Counter()
        """How many calls it has failed, by the case that their prompt names."""

    async def _answer(self, body):
        self.requests.clear()
        text = json.dumps(body)
        prompt, cases = hash(text), set(re.findall(r"case \d+", text))
        self.calls[prompt].append(time.monotonic())
        if self.trouble == "429":
            self.failed.update(cases)
            return HttpError(429, "rate_limit_error", headers={"retry-after": "1"})
        try:
            await self.answering.wait()
            await asyncio.sleep(self._random.uniform(*self.seconds))
        except asyncio.CancelledError:
            self.dropped[prompt] = time.monotonic()
            raise
        reply = as_reply(teacher(body))
        if self.trouble != "cut":
            return reply
        self.failed.update(cases)
        return replace(reply, fault=self._random.choice(["cut", "reset", "error"]))

    def forget(self):
        self.calls.clear()
        self.dropped.clear()
