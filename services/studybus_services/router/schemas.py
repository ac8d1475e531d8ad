"""Making loose values fit an agent's task schema: each is converted, clamped or dropped."""

import math
import re
from collections.abc import Mapping
from typing import Any

from studybus.contracts.catalogue import AgentCard
from studybus.contracts.requests import Step

Fields = dict[str, dict[str, Any]]


def task_fields(card: AgentCard) -> Fields:
    """Each field's schema, with references followed and "or null" taken off."""
    properties = card.task_schema.get("properties", {})
    return {name: _plain(each, card.task_schema) for name, each in properties.items() if name not in Step.model_fields}


def subject_field(card: AgentCard) -> str | None:
    """The field that says what the task is about."""
    texts = [name for name, field in task_fields(card).items() if _is_free_text(field)]
    required = [name for name in texts if name in card.task_schema.get("required", ())]
    return "topic" if "topic" in texts else next(iter(required or texts), None)


def date_fields(card: AgentCard) -> list[str]:
    return [name for name, each in task_fields(card).items() if each.get("format") == "date"]


def missing_fields(card: AgentCard, task: Mapping[str, Any]) -> list[str]:
    return [name for name in card.task_schema.get("required", ()) if name not in task]


def fit_task(card: AgentCard, values: Mapping[str, Any]) -> dict[str, Any]:
    fields = task_fields(card)
    fitted = {name: _fit(value, fields[name]) for name, value in values.items() if name in fields}
    return {name: value for name, value in fitted.items() if value is not None}


def _plain(field: Any, schema: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
    if not isinstance(field, dict) or depth > 4:
        return {}
    inner = next((each for each in field.get("anyOf", ()) if each != {"type": "null"}), None)
    if "$ref" in field:
        inner = schema.get("$defs", {}).get(field["$ref"].rsplit("/", 1)[-1])
    plain = _plain(inner, schema, depth + 1) | {key: field[key] for key in field if key not in ("anyOf", "$ref")}
    if "const" in plain:
        plain["enum"] = [plain["const"]]
    return plain | ({"items": _plain(plain["items"], schema, depth + 1)} if "items" in plain else {})


def _is_free_text(field: Mapping[str, Any]) -> bool:
    return field.get("type") == "string" and "enum" not in field and "format" not in field


def _fit(value: Any, field: Mapping[str, Any]) -> Any:
    if value is None:
        return None
    if field.get("type") == "array":
        items = (_fit(item, field.get("items", {})) for item in (value if isinstance(value, list) else [value]))
        return [item for item in items if item is not None][: field.get("maxItems")] or None
    if isinstance(value, list):
        return _fit(value[0], field) if value else None
    text = str(value).strip()
    if "enum" in field:
        return next((each for each in field["enum"] if _spelling(str(each)) == _spelling(text)), None)
    match field.get("type"):
        case "integer" | "number":
            return _clamped(text, field)
        case "boolean":
            return {"true": True, "false": False}.get(text.lower())
        case "string" if len(text) >= field.get("minLength", 1):
            return text[: field.get("maxLength")]
    return None


def _spelling(choice: str) -> str:
    return re.sub(r"[-_\s]", "", choice.casefold())


def _clamped(text: str, field: Mapping[str, Any]) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    if not math.isfinite(value):
        return None
    value = min(max(value, field.get("minimum", value)), field.get("maximum", math.inf))
    return round(value) if field["type"] == "integer" else value
