"""Settings, from the environment or `.env`. Each part of the product declares the group that it reads."""

import logging
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, SecretStr, ValidationError, field_validator

from studybus import saved_model
from studybus.errors import Misconfigured

EngineName = Literal["claude", "openai", "offline"]
ENGINE_SETTINGS = ("STUDYBUS_ENGINE", "ANTHROPIC_API_KEY", "STUDYBUS_OPENAI_BASE_URL")
"""Any one of these chooses the engine, and the saved model is then left aside."""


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

    _given: dict[str, str] = PrivateAttr(default_factory=dict)
    _saved: saved_model.Version = PrivateAttr(default=None)
    _values: dict[str, str] = PrivateAttr(default_factory=dict)
    _groups: dict[type[SettingsGroup], Any] = PrivateAttr(default_factory=dict)

    @classmethod
    def load(cls, values: Mapping[str, str] | None = None) -> Self:
        """Settings from `values`, or else from the environment over `.env`. Both are laid over the saved model."""
        given = environment() if values is None else dict(values)
        settings = cls.read(given)
        settings._given = settings._values = given
        # Values that name no home must not come by the user's own key.
        return settings.current() if values is None or settings.is_set("STUDYBUS_HOME") else settings

    def is_set(self, name: str) -> bool:
        """In the environment or `.env`, as against the saved model."""
        return bool(self._given.get(name, "").strip())

    def with_model(self, chosen: Mapping[str, str]) -> Self:
        """These settings as they would be with `chosen` saved."""
        values = {**chosen, **{name: value for name, value in self._given.items() if value.strip()}}
        settings = self.read(values)
        settings._given, settings._values = self._given, values
        return settings

    def current(self) -> Self:
        """Itself, unless the saved model has changed since it was read."""
        if self._engine_is_set or (saved := saved_model.version(self.home)) == self._saved:
            return self
        settings = self.with_model(saved_model.read(self.home) if saved else {})
        settings._saved = saved
        return settings

    @cached_property
    def _engine_is_set(self) -> bool:
        return any(map(self.is_set, ENGINE_SETTINGS))

    def current_or_last(self) -> Self:
        """For what is running, which a damaged file must not stop."""
        try:
            return self.current()
        except Misconfigured as error:
            logging.getLogger(__name__).warning("%s", error.message)
            self._saved = saved_model.version(self.home)
            return self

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
