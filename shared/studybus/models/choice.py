"""The engine that the settings ask for."""

from studybus.errors import Misconfigured
from studybus.models.engine import Engine
from studybus.settings import Settings


def engine_for(settings: Settings) -> Engine | None:
    """None means offline."""
    if settings.engine == "offline":
        return None
    raise Misconfigured(f"The {settings.engine} engine is not available.")
