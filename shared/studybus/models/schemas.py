"""A reply's shape as the JSON Schema that every server can enforce."""

import json
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]
MOST_UNIONS = 16
"""Claude refuses to compile a schema with more."""


@lru_cache(maxsize=256)
def output_schema(shape: type[BaseModel]) -> Schema:
    """Without references, closed, and with every field required, as models skip optional ones.

    Raises TypeError for a shape that a server would refuse or leave empty, so that its author's first test shows it.
    """
    whole = shape.model_json_schema()
    definitions = whole.pop("$defs", {})
    unions: set[tuple[str, ...]] = set()

    def plain(schema: Schema, place: tuple[str, ...], inside: tuple[str, ...]) -> Schema:
        def refuse(fault: str) -> TypeError:
            return TypeError(f"{'.'.join(place)} cannot be asked of a model: {fault}.")

        schema = {key: value for key, value in schema.items() if key not in ("title", "discriminator")}
        if reference := schema.pop("$ref", None):
            if reference in inside:
                raise refuse("it is recursive")
            return plain(definitions[reference.rpartition("/")[2]] | schema, place, (*inside, reference))
        if schema.get("default") in (None, "", []):
            schema.pop("default", None)
        if options := schema.pop("anyOf", None) or schema.pop("oneOf", None):
            unions.add(place)
            return schema | {"anyOf": [plain(option, place, inside) for option in options]}
        if schema.get("type") == "object":
            if "properties" not in schema:
                raise refuse("a dict would always be empty, so use a list of records")
            fields = {name: plain(field, (*place, name), inside) for name, field in schema["properties"].items()}
            return schema | {"properties": fields, "required": list(fields), "additionalProperties": False}
        if schema.get("type") == "array":
            if "items" not in schema:
                raise refuse("use a list or a record in place of a tuple")
            return schema | {"items": plain(schema["items"], place, inside)}
        if not schema.keys() & {"type", "enum", "const"}:
            raise refuse("it has no type")
        return schema

    schema = plain(whole, (shape.__name__,), ())
    if len(unions) > MOST_UNIONS:
        raise TypeError(f"{shape.__name__} cannot be asked of a model: over {MOST_UNIONS} fields are unions or None.")
    return schema


def outline(schema: Schema) -> str:
    """The schema in few tokens, for servers that enforce it without showing it to the model."""
    if "anyOf" in schema:
        shown = " | ".join(map(outline, schema["anyOf"]))
    elif "enum" in schema or "const" in schema:
        shown = " | ".join(json.dumps(value, ensure_ascii=False) for value in _choices(schema))
    elif schema["type"] == "object":
        return "{" + ", ".join(f'"{name}": {outline(field)}' for name, field in schema["properties"].items()) + "}"
    elif schema["type"] == "array":
        shown = f"[{outline(schema['items'])}, ...]"
    else:
        shown = str(schema.get("format", schema["type"]))
    return f"{shown} ({' '.join(schema['description'].split())})" if "description" in schema else shown


def with_listed_case(value: Any, schema: Schema) -> Any:
    """`value` with each choice spelt as the schema spells it, since some models change a capital."""
    for option in schema.get("anyOf", ()):
        value = with_listed_case(value, option)
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        return {name: with_listed_case(part, fields.get(name, {})) for name, part in value.items()}
    if isinstance(value, list):
        return [with_listed_case(part, schema.get("items", {})) for part in value]
    if isinstance(value, str) and value not in (choices := _choices(schema)):
        return next((choice for choice in choices if str(choice).casefold() == value.casefold()), value)
    return value


def _choices(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))
