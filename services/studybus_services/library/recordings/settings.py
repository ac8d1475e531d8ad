"""Which model listens, and for how long."""

import os

from pydantic import Field

from studybus.settings import SettingsGroup

_CORES_FOR_SMALL = 6


def _default_model() -> str:
    """The small model makes fewer mistakes, but takes three times as long as the base one."""
    return "openai/whisper-small" if (os.cpu_count() or 1) >= _CORES_FOR_SMALL else "openai/whisper-base"


class SpeechSettings(SettingsGroup):
    speech_model: str = Field(default_factory=_default_model, min_length=1)
    speech_language: str | None = Field(default=None, pattern=r"^[a-z]{2,3}$")
    speech_threads: int = Field(default_factory=lambda: min(8, os.cpu_count() or 1), ge=1)
    max_recording_hours: float = Field(default=6, gt=0)
