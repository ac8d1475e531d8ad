"""Finding services: ours and users' own register in the entry-point group `studybus.services`."""

import importlib
import importlib.util
import sys
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from pydantic import Field

from studybus.agents.service import Service
from studybus.contracts.checking import CRITIC
from studybus.contracts.envelope import HISTORY, ROUTER
from studybus.contracts.records import is_id
from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.errors import Misconfigured
from studybus.settings import Settings, SettingsGroup

BUILT_IN_RECIPIENTS = (HISTORY, ROUTER, CRITIC, *BUILT_IN_TASKS)
"""The services of ours that take handoffs."""


class ServiceSettings(SettingsGroup):
    services: str | None = Field(default=None, description="What `up` runs, comma-separated; by default all")


def registered() -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group="studybus.services")}


def expected_services(settings: Settings) -> list[str]:
    chosen = settings.group(ServiceSettings).services
    return [name.strip() for name in chosen.split(",") if name.strip()] if chosen else sorted(registered())


def find_service(name: str) -> type[Service]:
    """By its registered name, or as `package.module:Class` or `file.py:Class`."""
    source, _, attribute = registered().get(name, name).rpartition(":")
    if not source:
        known = ", ".join(sorted(registered()))
        raise Misconfigured(f"There is no service {name!r}. Use one of {known}, or name your own as file.py:Class.")
    try:
        found = getattr(_module(source), attribute)
    except (ImportError, AttributeError, OSError) as error:
        raise Misconfigured(f"{name} cannot be loaded: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Service) and is_id(getattr(found, "name", None))):
        raise Misconfigured(f"{name} must be an Agent whose `name` is letters, digits, hyphens or underscores.")
    return found


def _module(source: str) -> ModuleType:
    spec = source.endswith(".py") and importlib.util.spec_from_file_location(f"_agent_{Path(source).stem}", source)
    if not (spec and spec.loader):
        return importlib.import_module(source)
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def table_owners(names: list[str]) -> list[type[Service]]:
    return [service for service in map(find_service, names) if service.tables is not None]
