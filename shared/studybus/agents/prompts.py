"""An agent's `prompts.yaml`, under the user's own `prompts/<agent>.yaml` in the home folder.

Each entry has `system`, `user` and perhaps `material`, with `$name` placeholders. An entry that is a plain string
is a snippet. Values are put in once, as text: they can neither add a placeholder nor close one of the prompt's tags.
An entry that is `like` another takes the user's changes to that one too.
"""

import html
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from string import Template
from typing import Any

import yaml

from studybus.contracts.library import Passage
from studybus.contracts.pages import page_label
from studybus.errors import Failed
from studybus.models.engine import Prompt
from studybus.text.decoding import decode
from studybus.text.plain import heading_of

Value = str | int | float | Sequence[Passage]
_PARTS = ("system", "user", "material")
_BACKGROUND = "$background"
"""What the model must be shown, so a user's own wording that leaves it out still opens with it."""


class LaterSources(list[Passage]):
    """Sources whose numbers follow on from those in another part of the prompt."""

    def __init__(self, passages: Sequence[Passage], first: int) -> None:
        super().__init__(passages)
        self.first = first


class Prompts:
    def __init__(self, shipped: Path, override: Path) -> None:
        self._shipped = shipped
        self._override = override

    def render(self, name: str, values: Mapping[str, Value]) -> Prompt:
        parts = self._entry(name)
        tags = {"source", *re.findall(r"</(\w+)>", "".join(parts.values()))}
        own_tags = re.compile(rf"<(?=\s*/?\s*(?:{'|'.join(sorted(tags))})\b)", re.IGNORECASE)
        texts = {key: _as_text(value, own_tags) for key, value in values.items()}
        filled = {part: Template(text).safe_substitute(texts).strip() for part, text in parts.items()}
        return Prompt(filled.get("system", ""), filled.get("user", ""), filled.get("material", ""))

    def snippet(self, name: str) -> str:
        return str(self._entry(name)).strip()

    def _entry(self, name: str) -> Any:
        override = self._override if self._override.exists() else self._override.with_suffix(".yml")
        shipped, overrides = _load(self._shipped), _load(override)
        # An entry whose lines are all commented out overrides nothing.
        overrides = {key: entry for key, entry in overrides.items() if entry is not None}
        for key, entry in overrides.items():
            if fault := _override_fault(key, entry, shipped):
                raise Failed(f"{override}: {fault}", code="misconfigured")
        entry = shipped[name]
        if not isinstance(entry, dict):
            return overrides.get(name, entry)
        parts = {**entry, **overrides.get(entry.get("like", name), {}), **overrides.get(name, {})}
        parts.pop("like", None)
        if _BACKGROUND in entry.get("user", "") and _BACKGROUND not in parts["user"]:
            parts["user"] = f"{_BACKGROUND}\n\n{parts['user']}"
        return parts


def _as_text(value: Value, own_tags: re.Pattern[str]) -> str:
    if isinstance(value, str | int | float):
        return own_tags.sub("&lt;", str(value))
    return "\n".join(
        f'<source number="{number}" from="{html.escape(place_of(passage))}">\n'
        f"{own_tags.sub('&lt;', passage.text)}\n</source>"
        for number, passage in enumerate(value, value.first if isinstance(value, LaterSources) else 1)
    )


def numbered_sources(passages: Sequence[Passage]) -> str:
    return _as_text(passages, re.compile(r"<(?=\s*/?\s*source\b)", re.IGNORECASE))


def place_of(passage: Passage) -> str:
    parts = (passage.document, heading_of(passage.section))
    role = None if passage.role == "material" else f"the {passage.role}"
    return ", ".join(filter(None, (role, *parts, page_label(passage.document, passage.page))))


def _override_fault(name: str, entry: Any, shipped: Mapping[str, Any]) -> str | None:
    if name not in shipped:
        return f"there is no prompt called {name!r}. Use one of: {', '.join(shipped)}."
    if isinstance(shipped[name], str):
        return None if isinstance(entry, str) else f"{name} must be text."
    if not isinstance(entry, dict) or not all(part in _PARTS for part in entry):
        return f"{name} must hold text under {', '.join(_PARTS)}."
    if wrong := [part for part, text in entry.items() if not isinstance(text, str)]:
        return f"{name}.{wrong[0]} must be text. Put it on the lines after a |, or remove it."
    known, used = (set(Template("\n".join(parts.values())).get_identifiers()) for parts in (shipped[name], entry))
    if unknown := sorted(used - known):
        return (
            f"{name} uses ${unknown[0]}, which is not one of: {', '.join(sorted(known))}. Write $$ for a dollar sign."
        )
    return None


def _load(path: Path) -> Mapping[str, Any]:
    try:
        status = path.stat()
        return _parse(path, (status.st_mtime_ns, status.st_size))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise Failed(f"{path} cannot be read: {error.strerror}.", code="misconfigured") from None


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML itself would keep the last of two entries with one name, and say nothing."""
        keys = [key for key, _ in node.value]
        for index, key in enumerate(keys):
            if any(key.value == earlier.value for earlier in keys[:index]):
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def _yaml_fault(error: Exception) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        advice = "Indent with spaces, and put a prompt's text on the lines after a |."
        return f"line {error.problem_mark.line + 1}: {error.problem}. {advice}"
    return " ".join(str(error).split())


@lru_cache(maxsize=64)
def _parse(path: Path, _version: tuple[int, int]) -> Mapping[str, Any]:
    try:
        # YAML copied from a web page is indented with no-break spaces.
        entries = yaml.load(decode(path.read_bytes()).replace("\xa0", " "), _Loader) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise Failed(f"{path} is not valid YAML: {_yaml_fault(error)}", code="misconfigured") from None
    if not isinstance(entries, dict):
        raise Failed(f"{path} must map each prompt's name to its text.", code="misconfigured")
    return entries
