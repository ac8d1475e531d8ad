"""A tool: a typed function that a model may ask for."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, get_type_hints, overload

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.fields import FieldInfo
from pydantic_core import to_json

from studybus.agents.context import Context
from studybus.contracts.library import Passage
from studybus.contracts.records import describe, is_id
from studybus.errors import Failed, Invalid
from studybus.models.engine import ToolSpec

Arguments = dict[str, Any]
Function = Callable[..., Any]


@dataclass(frozen=True)
class ToolReply:
    """What a tool returns when it has more than text: `sources` to cite, or `updates` to the shared state."""

    text: str = ""
    _: KW_ONLY
    sources: Sequence[Passage] = ()
    updates: Sequence[BaseModel] = ()


class Interrupted(Failed):
    """The call was made, and broke off: it may or may not have had its effect."""


@dataclass(frozen=True, kw_only=True)
class Tool:
    spec: ToolSpec
    check: Callable[[Arguments], Arguments]
    """The arguments as they will run, defaults included. Raises Invalid."""
    run: Callable[[Context, Arguments], Awaitable[ToolReply]]
    repeatable: bool
    needs_approval: bool
    seconds: float | None


@overload
def tool(function: Function, /) -> Tool: ...
@overload
def tool(
    *, repeatable: bool = False, needs_approval: bool = False, seconds: float | None = None
) -> Callable[[Function], Tool]: ...
def tool(
    function: Function | None = None,
    /,
    *,
    repeatable: bool = False,
    needs_approval: bool = False,
    seconds: float | None = None,
) -> Tool | Callable[[Function], Tool]:
    """Makes a tool of a function, async or not. The model sees its name, its docstring and its annotated parameters.

    A parameter annotated `Context` is filled in for it. Only a `repeatable` tool may run again after a crash.
    """

    def make(function: Function) -> Tool:
        name, description = function.__name__, inspect.getdoc(function)
        if not (is_id(name) and description):
            raise TypeError(f"The tool {name} needs a docstring, and a name of up to 64 ASCII letters, digits or _.")
        shape, contexts = _parameters(function)

        def read(arguments: Arguments) -> BaseModel:
            try:
                return shape.model_validate_json(json.dumps(arguments))
            except ValidationError as error:
                raise Invalid(f"The arguments are not valid: {describe(error)}.") from None

        async def run(ctx: Context, arguments: Arguments) -> ToolReply:
            values = {field.removeprefix("p_"): value for field, value in read(arguments)}
            values |= dict.fromkeys(contexts, ctx)
            if inspect.iscoroutinefunction(function):
                return _as_reply(await function(**values))
            return _as_reply(await asyncio.to_thread(function, **values))

        return Tool(
            spec=ToolSpec(name=name, description=description, parameters=shape.model_json_schema()),
            check=lambda arguments: read(arguments).model_dump(mode="json", by_alias=True),
            run=run,
            repeatable=repeatable,
            needs_approval=needs_approval,
            seconds=seconds,
        )

    return make(function) if function else make


def _parameters(function: Function) -> tuple[type[BaseModel], list[str]]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    contexts = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in hints or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"The parameter {name} of the tool {function.__name__} must be named and annotated.")
        if hints[name] is Context:
            contexts.append(name)
        else:
            # Under an alias, as a parameter may be called `json` or `schema`, which a model's field may not.
            default = ... if parameter.default is parameter.empty else parameter.default
            given = default if isinstance(default, FieldInfo) else Field(default)
            fields[f"p_{name}"] = (Annotated[hints[name], Field(alias=name)], given)
    config = ConfigDict(extra="forbid", allow_inf_nan=False)
    return create_model(function.__name__, __config__=config, **fields), contexts


def _as_reply(value: object) -> ToolReply:
    if isinstance(value, ToolReply):
        return value
    if value is None or isinstance(value, str):
        return ToolReply("Done." if value is None else value)
    return ToolReply(to_json(value, fallback=str).decode())
