"""Each learner's share, and how long an approval waits."""

from pydantic import Field

from studybus.settings import SettingsGroup


class HistorySettings(SettingsGroup):
    learner_requests: int = Field(default=16, ge=1)
    learner_backlog: int = Field(default=500, ge=0)
    approval_seconds: float = Field(default=7 * 86_400, gt=0, le=365 * 86_400)
