"""What the product declares, for the deployment files to be held against."""

import importlib
import pkgutil
from functools import cache

import studybus
import studybus_services
from studybus.agents.agent import Agent
from studybus.registry import find_service, registered, table_owners
from studybus.settings import SettingsGroup

SERVICES = set(registered())
AGENTS = {name for name in SERVICES if issubclass(find_service(name), Agent)}
OWNERS = {service.name for service in table_owners(sorted(SERVICES))}
BACKUP_JOBS = {"backup", "restore"}


@cache
def _groups():
    for package in (studybus, studybus_services):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("__main__", "alembic.env")):
                importlib.import_module(module.name)
    return SettingsGroup.__subclasses__()


def check_settings(environment):
    """The product ignores a setting that it does not know, so a misspelt one would pass unseen."""
    known = set()
    for group in _groups():
        group.read(environment)
        known |= {field.alias for field in group.model_fields.values()}
    assert {name for name in environment if name.startswith("STUDYBUS_")} <= known
