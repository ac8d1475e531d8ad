"""The public surface as a set of lines. A release may add lines, and may never lose one."""

import importlib
import pkgutil
import re
from string import Template

import click
import yaml
from prometheus_client import REGISTRY

import studybus
import studybus_services
from studybus.registry import find_service, registered
from studybus.settings import SettingsGroup
from studybus_services.cli.main import studybus as command_line
from studybus_services.cli.mcp_server import build_server
from tests.release.python_surface import python_surface
from tests.support.bus import ROOT

_JSON_DEPTH = 3
"""Deeper down lie events and artifacts, which the bus's schemas hold."""
_NAMESAKES = (
    r"(Context\.(depth|hop|notices|picture|settings|model\.complete)"
    r"|Draft\.(figures|images|tutoring)|Answer\.results|Harness\.engine)\b"
)
"""The built-in agents' own, though the manual has their words in another sense."""


async def surface(openapi):
    """All that is offered."""
    tools = await build_server(None).list_tools()
    return {
        *python_surface(),
        *_commands(command_line, "studybus"),
        *(f"setting {name}" for name in setting_names()),
        *_routes(openapi),
        *_subjects(),
        *_services(),
        *(f"metric {each.name}" for each in REGISTRY.collect() if each.name.startswith("studybus")),
        *(f"mcp {tool.name} {name}" for tool in tools for name in tool.input_schema["properties"]),
    }


def manual():
    return "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")))


def promised(offered):
    """Agents can reach more than is meant for them: only what the manual writes as code is promised."""
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", manual(), re.DOTALL))
    written = {*re.findall(r"\w+", code), *studybus.__all__, "Parts"}

    def is_promised(line):
        kind, _, rest = line.partition(" ")
        if kind == "import":
            module, name = rest.split()
            is_shown = re.search(rf"from {module} import [\w, ]*\b{name}\b", code)
            return module in ("studybus", "studybus.testing") or bool(is_shown)
        if kind == "python" and rest.startswith("Client."):
            return not re.match(r"Client\.\w+\.find\b", rest)  # The gateway's own.
        # Parameters that are required, or given by position, come with their function.
        names = re.sub(r" needs \(.*|\(\w+ at \d+\)| gives(?= )", "", rest)
        if kind == "python" and re.match(_NAMESAKES, rest):
            return False
        return kind != "python" or set(re.findall(r"\w+", names)) <= written

    return set(filter(is_promised, offered))


def _commands(command, path):
    yield f"command {path}"
    for parameter in command.params:
        yield from (f"command {path} {option}" for option in (*parameter.opts, *parameter.secondary_opts))
        if isinstance(parameter.type, click.Choice):
            yield from (f"command {path} {parameter.opts[0]} {choice}" for choice in parameter.type.choices)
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


def _routes(openapi):
    shapes = openapi["components"]["schemas"]
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            yield (route := f"http {method.upper()} {path}")
            yield from (f"{route} {each['in']} {each['name']}" for each in operation.get("parameters", ()))
            replies = [("gives", reply) for status, reply in operation["responses"].items() if status.startswith("2")]
            for way, message in [("takes", operation.get("requestBody", {})), *replies]:
                schema = message.get("content", {}).get("application/json", {}).get("schema", {})
                yield from (f"{route} {way} {field}" for field in _fields(schema, shapes, _JSON_DEPTH))


def _fields(schema, shapes, depth):
    if "$ref" in schema:
        schema = shapes[schema["$ref"].rpartition("/")[2]]
    for member in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *filter(None, [schema.get("items")])):
        yield from _fields(member, shapes, depth)
    for name, field in schema.get("properties", {}).items() if depth else ():
        yield name
        yield from (f"{name}.{inner}" for inner in _fields(field, shapes, depth - 1))


def _subjects():
    for name, channel in yaml.safe_load((ROOT / "docs/asyncapi.yaml").read_bytes())["channels"].items():
        yield (subject := f"subject {channel['address'] or name}")
        for message in channel["messages"].values():
            yield from (f"{subject} {header}" for header in message.get("headers", {}).get("properties", ()))


def _services():
    """With their prompts: a user's override may name any entry, and use any placeholder of that entry."""
    for name in registered():
        yield f"service {name}"
        for file in find_service(name).folder().glob("**/prompts.yaml"):
            for entry, prompt in yaml.load(file.read_bytes(), yaml.BaseLoader).items():
                yield f"prompt {name} {entry}"
                if isinstance(prompt, dict):
                    placeholders = Template("\n".join(prompt.values())).get_identifiers()
                    yield from (f"prompt {name} {entry} ${each}" for each in placeholders)
