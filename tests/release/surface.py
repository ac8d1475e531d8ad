"""The public surface as a set of lines. A release may add lines, and may never lose one."""

import importlib
import inspect
import pkgutil

import click
from pydantic import BaseModel

import studybus
import studybus.testing
import studybus_services
from studybus.client.documents import Documents
from studybus.client.plans import Plans
from studybus.client.study import Study
from studybus.settings import SettingsGroup
from studybus_services.cli.main import studybus as command_line

# Reached through a public object, but neither documented nor promised.
_INTERNAL = {"call", "handlers", "folder", "card", "emit", "catalogue", "new_draft", "waiting", "tool_used", "erased"}


def surface(openapi):
    return {*_python(), *_commands(command_line, "studybus"), *_settings(), *_routes(openapi)}


def _python():
    named = {name: getattr(module, name) for module in (studybus, studybus.testing) for name in module.__all__}
    for name, value in (named | {"Client.documents": Documents, "Client.study": Study, "Client.plans": Plans}).items():
        yield f"python {name}"
        if inspect.isclass(value) and issubclass(value, BaseModel):
            yield from (f"python {name}.{field}" for field in value.model_fields)
        elif inspect.isclass(value):
            yield from _class(name, value)
        elif inspect.isfunction(value):
            yield from _parameters(name, value)


def _class(name, kind):
    if name.partition(".")[0] not in ("Client", "Context") and inspect.isfunction(kind.__init__):
        yield from _parameters(name, kind.__init__)
    ours = {member for base in kind.__mro__ if base.__module__.startswith("studybus") for member in vars(base)}
    for member in ours - (_INTERNAL if name != "Client.study" else set()):
        if not member.startswith("_"):
            yield f"python {name}.{member}"
            if inspect.isfunction(method := getattr(kind, member)):
                yield from _parameters(f"{name}.{member}", method)


def _parameters(name, function):
    """One line a parameter, and one for what is required, so that a new required parameter loses a line."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters):
        yield f"python {name}({parameter.name}{'' if parameter.kind >= parameter.VAR_POSITIONAL else f' at {place}'})"
    gathering = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    required = [each.name for each in parameters if each.default is each.empty and each.kind not in gathering]
    yield f"python {name} needs ({', '.join(required)})"


def _commands(command, path):
    yield f"command {path}"
    for parameter in command.params:
        yield from (f"command {path} {option}" for option in parameter.opts)
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from _commands(command.get_command(None, name), f"{path} {name}")


def setting_names():
    for package in (studybus, studybus_services):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not any(part in module.name for part in (".alembic", ".migrations", "__main__")):
                importlib.import_module(module.name)
    groups, names = [SettingsGroup], set()
    while groups:
        group = groups.pop()
        groups += group.__subclasses__()
        if group.__module__.startswith("studybus"):
            names |= {field.alias or f"STUDYBUS_{name.upper()}" for name, field in group.model_fields.items()}
    return names


def _settings():
    return (f"setting {name}" for name in setting_names())


def _routes(openapi):
    for path, methods in openapi["paths"].items():
        yield from (f"http {method.upper()} {path}" for method in methods)
