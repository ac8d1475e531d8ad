"""A tutor on the sample chapter, with a scripted writer and a scripted checker."""

import contextlib
import json
import re

from studybus.models.engine import AttemptFailed
from studybus.sample import CHAPTER
from studybus.testing import Harness, ScriptedModel
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.reviewer.agent import Reviewer
from studybus_services.tutor.agent import Tutor
from tests.critic.reviewing import finding, items
from tests.support.material import KEYWORDS_ONLY, add_file

OSMOSIS = "Osmosis needs no energy from the cell."


def says(kind, *quotes, sums=(), problem=""):
    """A finding. Each of `sums` is an expression, its result, and what was asked for if it is the final answer."""
    calculations = [dict(zip(("expression", "result", "asked_for"), (*each, ""), strict=False)) for each in sums]
    return finding(0, kind, *quotes, problem=problem) | {"calculations": calculations}


def solution(expression, unit="", **more):
    return {"steps": [{"name": "the_result", "expression": expression, "unit": unit}], **more}


def noted(text, **notes):
    return f"{text}\n<notes>{json.dumps(notes)}</notes>"


class Script(ScriptedModel):
    """`findings` go by words of the sentence; any other only teaches. `blind` and `private` are solutions."""

    def __init__(self, *drafts, findings=None, blind=None, private=None, choice=None, **options):
        super().__init__(otherwise=self._reply, **options)
        self._drafts, self._findings = list(drafts), {OSMOSIS: says("supported", OSMOSIS), **(findings or {})}
        self._blind, self._private, self._choice = blind, private, choice or AttemptFailed("overloaded")

    def asked(self, shape=None):
        return [each for each in self.requests if (each.schema and each.schema.__name__) == shape]

    def _reply(self, request):
        match request.schema and request.schema.__name__:
            case None:
                draft = self._drafts.pop(0)
                return draft(request) if callable(draft) else draft
            case "Choice":
                return self._choice(request) if callable(self._choice) else self._choice
            case "PrivateSolution":
                return {"results": ["the_result"], "terms": [], "answer": "That many."} | self._private
            case "BlindSolution":
                return self._blind if isinstance(self._blind, Exception) else self._blind | {"answers": _FIRST}
        return {"findings": [self._finding(text) | {"number": number} for number, text in items(request).items()]}

    def _finding(self, text):
        return next((said for words, said in self._findings.items() if words.rstrip(".") in text), says("teaching"))


_FIRST = [{"number": 1, "step": "the_result"}]


class Thread:
    def __init__(self, harness):
        self.harness = harness

    async def say(self, text=None, images=(), **task):
        step = {"agent": "tutor", "options": {"history": True}, **task}
        end = await self.harness.ask(text, steps=[step], thread="t", images=list(images))
        assert end.status == "done", end.error
        return end.artifacts[0]

    def seen(self):
        """All that reached the learner: every event, and every stored reply."""
        made = (result.artifact for result in self.harness.results if result.artifact)
        shown = " ".join(each.model_dump_json() for each in (*self.harness.events, *made))
        return re.sub(r'"[0-9a-f-]{16,}[^"]*"|"(?:attempt|time|hop)":[^,}]*', "", shown)


@contextlib.asynccontextmanager
async def thread(model, *, sample=True, reviewer=False, **settings):
    services = [Library(), Tutor(), Critic(), *([Reviewer()] if reviewer else [])]
    async with Harness(*services, model=model, settings=KEYWORDS_ONLY | settings) as harness:
        if sample:
            await add_file(harness, CHAPTER)
        yield Thread(harness)


def source_of(request, words):
    sources = re.findall(r'<source number="(\d+)"[^>]*>\n(.*?)\n</source>', whole(request), re.DOTALL)
    return next(int(number) for number, text in sources if words in text)


def whole(request):
    results = (result.text for turn in request.later for result in turn.tool_results)
    return "\n".join([request.prompt.material, request.prompt.user, *results])


def citing(sentence):
    return lambda request: f"{sentence} [{source_of(request, sentence)}]"
