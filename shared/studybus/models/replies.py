"""Reading a reply: its visible text, or the JSON in it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from studybus.contracts.records import describe
from studybus.models.engine import Completion, Malformed, ModelRequest
from studybus.models.latex import with_latex_escaped
from studybus.models.schemas import output_schema, with_listed_case
from studybus.models.visible import printable, visible

Shape = TypeVar("Shape", bound=BaseModel)

_OBJECT_START = re.compile(r'\{\s*"')
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_BRACE_OR_STRING = re.compile(rf'{_STRING}|[{{}}"]', re.DOTALL)
_STRING_OR_SPARE_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])", re.DOTALL)
_SWALLOWED_BACKSLASH = re.compile("[\b\f](?=[a-z])")


def tidied(reply: Completion, request: ModelRequest) -> Completion:
    """Without thinking or control characters. Raises Malformed if nothing is left."""
    text, thoughts = reply.message.text, [reply.thinking]
    if not (request.schema and text.lstrip().startswith("{")):
        seen = visible(text)
        text, thoughts = seen.text, [*thoughts, *seen.thoughts]
    if not text and not reply.message.tool_calls:
        raise Malformed("its reply was empty", "It was empty.", code="empty")
    calls = [call.model_copy(update={"arguments": _printable(call.arguments)}) for call in reply.message.tool_calls]
    thinking = printable("\n\n".join(filter(None, thoughts))).strip() if request.reasoning else ""
    message = reply.message.model_copy(update={"text": text, "tool_calls": calls})
    return replace(reply, message=message, thinking=thinking or None)


def read_shape(text: str, shape: type[Shape]) -> Shape:
    """The last object in `text` that is a valid `shape`, be it bare, fenced or amid prose. Else raises Malformed."""
    schema = output_schema(shape)
    fault = "It held no JSON object."
    # Backwards, as a model that corrects itself ends with what it means.
    for written in reversed(["{}"] if text.strip() == "{}" else list(_objects(text))):
        try:
            value = read_json(written)
            if value and not value.keys() & schema["properties"].keys():
                fault = f"Its JSON had none of the fields {', '.join(schema['properties'])}."
                continue
            return shape.model_validate_json(json.dumps(with_listed_case(value, schema)))
        except ValidationError as error:
            fault = f"Its JSON did not fit the schema: {describe(error)}."
        except ValueError as error:
            fault = f"Its JSON was not valid: {error}."
    raise Malformed("its reply was malformed", f"{fault} Reply with one whole JSON object and nothing else.")


def read_json(written: str) -> Any:
    """Forgives LaTeX's single backslashes, raw newlines in strings and a trailing comma. Else raises ValueError."""
    mended = _STRING_OR_SPARE_COMMA.sub(lambda found: with_latex_escaped(found[1] or ""), written)
    try:
        return _printable(json.loads(mended, strict=False, parse_constant=_refuse))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _objects(text: str) -> Iterator[str]:
    """Only outermost ones: the whole parts of an object that was cut short must not pass for the reply."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        position = _end_of_object(text, start.start())
        yield text[start.start() : position]


def _end_of_object(text: str, start: int) -> int:
    depth = 0
    for token in _BRACE_OR_STRING.finditer(text, start):
        if token[0] == '"':
            break
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    correction = "Its JSON stopped before the end. Reply with one whole JSON object, more briefly if need be."
    raise Malformed("its reply was cut short", correction)


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return printable(_SWALLOWED_BACKSLASH.sub(lambda found: "\\b" if found[0] == "\b" else "\\f", value))
    if isinstance(value, dict):
        return {printable(name): _printable(part) for name, part in value.items()}
    return [_printable(part) for part in value] if isinstance(value, list) else value


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")
