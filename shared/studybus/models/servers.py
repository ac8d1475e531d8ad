"""What a model server has, which of Ollama's models suit this machine, and downloading one."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated
from urllib.parse import urlsplit

import httpx2
import psutil
from pydantic import BaseModel, Field, SecretStr, StringConstraints, ValidationError

from studybus.contracts.records import Input, Problem, Record
from studybus.errors import Failed, Invalid
from studybus.models import connection
from studybus.models.options import Address
from studybus.settings import Settings, SettingsGroup

# A model of Ollama's library, its download in GB, and the memory in GB that leaves room for a browser and studybus.
SIZES = (("qwen3.5:2b", 2.7, 6), ("qwen3.5:4b", 3.4, 8), ("qwen3.5:9b", 6.6, 16), ("qwen3.5:35b-a3b", 24, 48))
_SILENT_SECONDS = 600  # Ollama says nothing while it checks a large download.
ModelName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]


class OllamaSettings(SettingsGroup):
    ollama_url: Address = "http://127.0.0.1:11434"


class Server(Input):
    address: Address | None = Field(default=None, description="By default, this machine's Ollama")
    key: SecretStr | None = None

    def url(self, settings: Settings) -> str:
        """Ends where `/chat/completions` and `/models` begin."""
        if self.address is None:
            return f"{settings.group(OllamaSettings).ollama_url.removesuffix('/v1')}/v1"
        return self.address.removesuffix("/chat/completions") if urlsplit(self.address).path else f"{self.address}/v1"

    @property
    def secret(self) -> str | None:
        """Without the space that comes along when a key is copied."""
        key = self.key.get_secret_value().strip() if self.key else ""
        if not (key.isascii() and key.isprintable()):
            raise Invalid("That key holds a character that no key has. Copy the key again.")
        return key or None


class Offer(Record):
    name: str
    installed: bool = True
    gigabytes: float | None = None
    fits: bool = Field(default=True, description="False where it is too large for this machine's memory")
    suggested: bool = False


class Offers(Record):
    models: list[Offer]
    memory_gigabytes: int | None = Field(default=None, description="This machine's, where the server is its Ollama")


class Download(Record):
    """In bytes. The last has `ended` or `error`."""

    done: int = 0
    total: int = 0
    ended: bool = False
    error: Problem | None = None


class _Listed(BaseModel):
    name: str = ""
    id: str = ""
    size: int = 0


class _Listing(BaseModel):
    models: list[_Listed] | None = None
    data: list[_Listed] | None = None


class _Pulled(BaseModel):
    status: str = ""
    digest: str = ""
    total: int = 0
    completed: int = 0
    error: str = ""


async def offers(settings: Settings, server: Server) -> Offers:
    url, is_ollama = server.url(settings), server.address is None
    async with _client(settings, server) as client:
        response = await client.get(f"{url.removesuffix('/v1')}/api/tags" if is_ollama else f"{url}/models")
        if response.status_code in (401, 403):
            raise Failed(f"{connection.host_of(url)} {'does not accept the key' if server.secret else 'needs a key'}.")
        listing = _Listing.model_validate_json(response.raise_for_status().content)
    if not is_ollama:
        return Offers(models=[Offer(name=name) for name in sorted(each.id for each in listing.data or [] if each.id)])
    installed = {each.name: round(each.size / 1e9, 1) for each in listing.models or [] if "embed" not in each.name}
    return suited(installed, round(psutil.virtual_memory().total / 2**30))


def suited(installed: dict[str, float], memory: int) -> Offers:
    """The installed models, then those to download. The largest of ours that fits is suggested."""
    fitting = [name for name, _, needed in SIZES if needed <= memory * 1.1]  # A system reports less than is built in.
    ours = {name: size for name, size, _ in SIZES}
    models = [
        Offer(
            name=name,
            installed=name in installed,
            gigabytes=size,
            fits=name in fitting if name in ours else size <= memory * 0.6,
            suggested=name in fitting[-1:],
        )
        for name, size in (installed | ours).items()
    ]
    return Offers(models=models, memory_gigabytes=memory)


async def download(settings: Settings, model: str) -> AsyncGenerator[Download]:
    """Has this machine's Ollama fetch a model. It keeps the parts that it has, so a second try goes on from there."""
    url, layers = Server().url(settings).removesuffix("/v1"), {}
    async with (
        _client(settings, Server()) as client,
        client.stream("POST", f"{url}/api/pull", json={"model": model}, timeout=_SILENT_SECONDS) as response,
    ):
        async for line in response.aiter_lines():
            pulled = _Pulled.model_validate_json(line or "{}")
            if pulled.error:
                raise Failed(f"Ollama could not download {model}: {connection.quoted(pulled.error, None)}.")
            layers[pulled.digest] = pulled
            done, total = sum(each.completed for each in layers.values()), sum(each.total for each in layers.values())
            yield Download(done=done, total=total, ended=pulled.status == "success")
            if pulled.status == "success":
                return
    raise Failed("The download broke off. Start it again, and it goes on from where it was.")


@asynccontextmanager
async def _client(settings: Settings, server: Server) -> AsyncIterator[httpx2.AsyncClient]:
    url, key = server.url(settings), server.secret
    host = connection.host_of(url)
    headers = {"authorization": f"Bearer {key}"} if key else {}
    try:
        async with httpx2.AsyncClient(
            headers=headers, timeout=connection.CONNECT_SECONDS, trust_env=not connection.is_local(url)
        ) as client:
            yield client
    except (httpx2.RequestError, httpx2.InvalidURL):
        if server.address is None:
            raise Failed("Ollama is not answering. Install it from ollama.com, open it, and try again.") from None
        raise Failed(f"{host} cannot be reached. Check the address, and that its server is running.") from None
    except (httpx2.HTTPStatusError, ValidationError):
        raise Failed(f"{host} does not list models at that address, which usually ends in /v1.") from None
