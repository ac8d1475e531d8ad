"""Settings, from the environment or `.env`. Each part of the product declares the group that it reads."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SecretStr, ValidationError, field_validator

from studybus.errors import Misconfigured

EngineName = Literal["claude", "openai", "offline"]


class SettingsGroup(BaseModel):
    """The field `max_pages` is read from `STUDYBUS_MAX_PAGES`, unless it has an alias of its own."""

    model_config = ConfigDict(frozen=True, alias_generator=lambda name: f"STUDYBUS_{name.upper()}", defer_build=True)

    @classmethod
    def read(cls, values: Mapping[str, str]) -> Self:
        try:
            return cls.model_validate({name: value.strip() for name, value in values.items() if value.strip()})
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc'])) or 'Settings'}: {fault['msg']}" for fault in error.errors())
            raise Misconfigured(f"A setting is wrong. {'; '.join(faults)}.") from None


Group = TypeVar("Group", bound=SettingsGroup)


class Settings(SettingsGroup):
    home: Path = Field(default_factory=lambda: user_data_path("studybus"))
    chosen_engine: EngineName | None = Field(default=None, alias="STUDYBUS_ENGINE")
    anthropic_api_key: SecretStr | None = Field(default=None, alias="ANTHROPIC_API_KEY")
    openai_base_url: str | None = None
    nats_url: str | None = Field(default=None, repr=False)
    database_url: str | None = Field(default=None, repr=False)
    trace_content: bool = False

    _values: dict[str, str] = PrivateAttr(default_factory=dict)
    _groups: dict[type[SettingsGroup], Any] = PrivateAttr(default_factory=dict)

    @classmethod
    def load(cls, values: Mapping[str, str] | None = None) -> Self:
        """Settings from `values`, or else from the environment over `.env`."""
        values = environment() if values is None else values
        settings = cls.read(values)
        settings._values = dict(values)
        return settings

    def group(self, kind: type[Group]) -> Group:
        if kind not in self._groups:
            self._groups[kind] = kind.read(self._values)
        group: Group = self._groups[kind]
        return group

    @property
    def engine(self) -> EngineName:
        if self.chosen_engine:
            return self.chosen_engine
        if self.anthropic_api_key:
            return "claude"
        return "openai" if self.openai_base_url else "offline"

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()


def environment() -> dict[str, str]:
    """The process's variables, over those of `.env` in the working folder."""
    return {**_dotenv(Path(".env")), **os.environ}


def _dotenv(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    # PowerShell's `>` writes UTF-16, and Notepad may write a byte-order mark.
    encoding = "utf-16" if path.read_bytes()[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        values = dotenv_values(path, encoding=encoding)
    except UnicodeError:
        values = dotenv_values(path, encoding="latin-1")
    return {name: value for name, value in values.items() if value is not None}
