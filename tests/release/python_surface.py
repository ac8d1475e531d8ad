"""What Python programs and agents can use, as lines. What is only reached is named by the way to it, not its class."""

import inspect
import re
import typing
from functools import cached_property
from types import SimpleNamespace

from pydantic import BaseModel

import studybus
import studybus.testing
from studybus.agents import routing
from studybus.agents.library import CourseLibrary
from studybus.contracts import checking, envelope, history, library, parts, requests
from studybus.models.engine import Message, ModelRequest, ToolResult
from studybus.models.model import Model

# Reached through a public object, but not promised, though the manual has the word.
_INTERNAL = {"call", "handlers", "folder", "card", "emit", "catalogue", "new_draft", "waiting", "tool_used", "erased"}
_INTERNAL |= {"link", "blobs", "host", "db"}
_REACHED = {
    "Context.library": CourseLibrary,
    "Context.model": Model,
    "Context.request": envelope.Origin,
    "Context.result": envelope.Result,
    "Context.decision": envelope.Decision,
    "Context.memory[]": history.Fact,
    "Context.conversation[]": Message,
    "Draft.sources[]": library.Passage,
    "Writer.revise.review": checking.Review,
    "ScriptedModel.requests[]": ModelRequest,
    "ScriptedModel.requests[].later[].tool_results[]": ToolResult,
}
_IMPORTED_FROM = (routing, requests, parts)
"""The modules, beside the two public ones, that the manual imports from."""


def python_surface():
    named = {name: getattr(module, name) for module in (studybus, studybus.testing) for name in module.__all__}
    client = studybus.Client(SimpleNamespace(blobs=None))
    sides = [name for name, value in vars(studybus.Client).items() if isinstance(value, cached_property)]
    named |= {f"Client.{name}": type(getattr(client, name)) for name in sides}
    named |= {f"parts.{kind.__name__}": kind for kind in vars(parts).values() if _is_defined_in(kind, parts)}
    for name, value in (named | _REACHED).items():
        yield f"python {name}"
        if inspect.isclass(value):
            yield from _class(name, value, is_made=name in named and "." not in name)
        elif inspect.isfunction(value):
            yield from _function(name, value)
    yield from (f"import studybus {name}" for name in studybus.__all__)
    yield from (f"import studybus.testing {name}" for name in studybus.testing.__all__)
    for module in _IMPORTED_FROM:
        own = (name for name, value in vars(module).items() if _is_defined_in(value, module) or name == "Choice")
        yield from (f"import {module.__name__} {name}" for name in own)


def _is_defined_in(value, module):
    return inspect.isclass(value) and value.__module__ == module.__name__ and not value.__name__.startswith("_")


def _class(name, kind, *, is_made):
    is_record = issubclass(kind, BaseModel)
    if is_made and not is_record and name not in ("Client", "Context") and inspect.isfunction(kind.__init__):
        yield from _function(name, kind.__init__)
    hidden = set() if is_record or name.startswith("Client.") else _INTERNAL
    for member in _members(kind) - hidden:
        yield f"python {name}.{member}"
        if inspect.isfunction(method := inspect.getattr_static(kind, member, None)):
            yield from _function(f"{name}.{member}", method)


def _members(kind):
    """Its methods and fields, and what its instances are given when they are made."""
    found = set()
    for base in (base for base in kind.__mro__ if base.__module__.startswith("studybus")):
        found |= {*vars(base), *inspect.get_annotations(base)}
        if not issubclass(base, BaseModel) and "__init__" in vars(base) and not hasattr(base, "__dataclass_fields__"):
            found |= set(re.findall(r"self\.(\w+)(?:: .+)? = ", inspect.getsource(base.__init__)))
    return {member for member in found if not member.startswith("_") and member not in vars(BaseModel)}


def _function(name, function):
    """One line a parameter, and one for what is required, so that a new required parameter loses a line."""
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters):
        yield f"python {name}({parameter.name}{'' if parameter.kind >= parameter.VAR_POSITIONAL else f' at {place}'})"
    gathering = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    required = [each.name for each in parameters if each.default is each.empty and each.kind not in gathering]
    yield f"python {name} needs ({', '.join(required)})"
    for kind in _records(signature.return_annotation):
        yield from (f"python {name} gives {member}" for member in _members(kind))


def _records(annotation):
    if inspect.isclass(annotation) and not typing.get_args(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    for each in typing.get_args(annotation):
        yield from _records(each)
