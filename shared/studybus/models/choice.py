"""The engine that the settings ask for."""

from studybus.models.engine import Engine
from studybus.settings import Settings


def engine_for(settings: Settings) -> Engine | None:
    """None means offline. No client is loaded and no connection made before the first call."""
    if settings.engine == "claude":
        from studybus.models.claude.engine import ClaudeEngine

        return ClaudeEngine(settings)
    if settings.engine == "openai":
        from studybus.models.openai.engine import OpenAIEngine

        return OpenAIEngine(settings)
    return None
