"""What the operator allows of tools and delegates. No model or document can change it."""

import re

from pydantic import Field, field_validator

from studybus.settings import SettingsGroup


class ToolSettings(SettingsGroup):
    max_tool_calls: int = Field(default=10, ge=1, le=50)
    tool_seconds: float = Field(default=60, gt=0)
    tool_result_characters: int = Field(default=20_000, ge=200, le=200_000)
    needs_approval: frozenset[str] = frozenset()
    never_offer: frozenset[str] = frozenset()

    @field_validator("needs_approval", "never_offer", mode="before")
    @classmethod
    def _names(cls, names: str) -> list[str]:
        return re.findall(r"[^\s,]+", names)
