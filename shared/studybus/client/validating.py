"""Calls whose fields come from a caller, who is told which of them is wrong."""

from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.records import describe
from studybus.errors import Invalid

if TYPE_CHECKING:
    from studybus.client.client import Client


class ValidatingCaller:
    _client: "Client"

    async def _call(self, call: Call[Question, Answer], **fields: Any) -> Answer:
        try:
            question = call.question.model_validate(fields)
        except ValidationError as error:
            raise Invalid(f"That is not valid: {describe(error)}.") from None
        return await self._client.call(call, question)
