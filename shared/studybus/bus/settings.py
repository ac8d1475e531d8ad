"""How to reach NATS, and the limits that the runtime holds."""

import contextlib
import json
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, FilePath, SecretStr

from studybus import disk
from studybus.contracts.envelope import Limits
from studybus.errors import Misconfigured, NotRunning
from studybus.settings import Settings, SettingsGroup

_DEFAULT = Limits()


class BusSettings(SettingsGroup):
    nats_user: str | None = None
    nats_password: SecretStr | None = None
    nats_credentials: FilePath | None = None
    nats_ca: FilePath | None = None
    nats_certificate: FilePath | None = None
    nats_key: FilePath | None = None
    stream_replicas: int = Field(default=1, ge=1, le=5)
    stream_mb: int = Field(default=4096, ge=8)
    event_days: float = Field(default=7, ge=1)
    max_in_flight: int = Field(default=2000, ge=1)
    ack_seconds: float = Field(default=6, gt=0)
    drain_seconds: float = Field(default=120, ge=0)
    hop_attempts: int = Field(default=3, ge=1)
    hop_retry_seconds: float = Field(default=1, ge=0)
    max_deliveries: int = Field(default=12, ge=1)


class LimitSettings(SettingsGroup):
    max_depth: int = Field(default=_DEFAULT.depth, ge=1)
    max_steps: int = Field(default=_DEFAULT.steps, ge=1)
    max_hops: int = Field(default=_DEFAULT.hops, ge=2)
    max_model_calls: int = Field(default=_DEFAULT.model_calls, ge=0)
    max_tokens: int = Field(default=_DEFAULT.tokens, ge=0)
    max_cost_usd: float = Field(default=_DEFAULT.cost_usd, ge=0, allow_inf_nan=False)
    deadline_seconds: float | None = Field(default=None, gt=0, le=86_400)

    @property
    def limits(self) -> Limits:
        return Limits(
            depth=self.max_depth,
            steps=self.max_steps,
            hops=self.max_hops,
            model_calls=self.max_model_calls,
            tokens=self.max_tokens,
            cost_usd=self.max_cost_usd,
        )


def deadline_seconds(settings: Settings) -> float:
    return settings.group(LimitSettings).deadline_seconds or (3600 if settings.engine == "openai" else 600)


NOT_RUNNING = "studybus is not running. Start it with `studybus up`."


def access_file(home: Path) -> Path:
    """Where the embedded server's address and credential are kept."""
    return home / "nats" / "access.json"


def nats_url(settings: Settings) -> str:
    return settings.nats_url or embedded_url(settings.home)


def embedded_url(home: Path) -> str:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError):
        if urlsplit(url := str(json.loads(access_file(home).read_bytes())["url"])).port:
            return url
    raise NotRunning(NOT_RUNNING)


def connection_options(settings: Settings) -> dict[str, Any]:
    bus = settings.group(BusSettings)
    disk.watch(None if settings.nats_url and settings.database_url else settings.home)
    options: dict[str, Any] = {
        "servers": [url.strip() for url in nats_url(settings).split(",")],
        "reconnect_time_wait": 0.25,
        "max_reconnect_attempts": -1,
        "connect_timeout": 5,
        "ping_interval": 10,
        "max_outstanding_pings": 3,
        "user": bus.nats_user,
        "password": bus.nats_password and bus.nats_password.get_secret_value(),
        "user_credentials": bus.nats_credentials and str(bus.nats_credentials),
    }
    if bus.nats_ca or bus.nats_certificate:
        options["tls"] = _tls(bus)
    return options


def _tls(bus: BusSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=bus.nats_ca)
    except OSError:
        raise Misconfigured("STUDYBUS_NATS_CA must name a readable file of certificates in PEM form.") from None
    try:
        if bus.nats_certificate:
            context.load_cert_chain(bus.nats_certificate, bus.nats_key, password="")
    except OSError:
        raise Misconfigured(
            "STUDYBUS_NATS_CERTIFICATE and STUDYBUS_NATS_KEY must name a certificate and its key: "
            "readable, in PEM form, and with no passphrase."
        ) from None
    return context
