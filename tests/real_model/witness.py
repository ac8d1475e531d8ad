"""An engine that passes calls to the real one, keeps a tiny model from rambling, and notes what it said."""

import json
from dataclasses import replace

from studybus.contracts.records import Usage
from studybus.models.engine import AttemptFailed, Completion, Message, Truncated

PROSE_TOKENS = 80
STRING_CHARACTERS = 110
OUTER_ITEMS = 3
INNER_ITEMS = 1


class Witness:
    def __init__(self, engine):
        self._engine = engine
        self.replies = []
        self.failures = []

    def __getattr__(self, name):
        return getattr(self._engine, name)

    async def complete(self, request, on_text):
        try:
            if request.schema:
                reply = await self._engine.complete(replace(request, schema=_bounded(request.schema)), on_text)
            else:
                reply = await self._opening_of_prose(request, on_text)
        except AttemptFailed as failure:
            self.failures.append(str(failure))
            raise
        self.replies.append((request, reply.message.text))
        print(request.role, reply.usage, reply.message.text)
        return reply

    def said(self, role):
        return [json.loads(text) if asked.schema else text for asked, text in self.replies if asked.role == role]

    async def _opening_of_prose(self, request, on_text):
        """As if the model had stopped there."""
        heard = []

        async def hear(text):
            heard.append(text)
            await on_text(text)

        try:
            return await self._engine.complete(replace(request, max_tokens=PROSE_TOKENS), hear)
        except Truncated as cut:
            return Completion(Message(role="assistant", text="".join(heard)), cut.usage or Usage())


def _bounded(shape):
    """The same shape with short strings and lists. The server enforces that, so the reply always ends."""

    def bound(schema, items):
        for field in schema.get("properties", {}).values():
            if field.get("type") == "array":
                field.pop("minItems", None)  # The model is left free to write too few options.
                field["maxItems"] = field["maxItems"] if field.get("maxItems", 99) <= OUTER_ITEMS else items
            text = field.get("items", field)
            if text.get("type") == "string" and "enum" not in text:
                text["maxLength"] = STRING_CHARACTERS

    class Bounded(shape):
        @classmethod
        def model_json_schema(cls):
            schema = shape.model_json_schema()
            bound(schema, OUTER_ITEMS)
            for inner in schema.get("$defs", {}).values():
                bound(inner, INNER_ITEMS)
            return schema

    return Bounded
