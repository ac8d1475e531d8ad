"""Which model listens, and for how long."""

import os

from pydantic import Field

from studybus.settings import SettingsGroup


class SpeechSettings(SettingsGroup):
    speech_model: str = Field(default="openai/whisper-small", min_length=1)
    speech_language: str | None = Field(default=None, pattern=r"^[a-z]{2,3}$")
    speech_threads: int = Field(default_factory=lambda: min(8, os.cpu_count() or 1), ge=1)
    max_recording_hours: float = Field(default=6, gt=0)
