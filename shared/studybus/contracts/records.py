"""The two kinds of contract, and the small types that all of them share."""

import hashlib
import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

ID_PATTERN = r"^[A-Za-z0-9_-]{1,64}$"
Id = Annotated[str, StringConstraints(pattern=ID_PATTERN)]
Course = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00]*$")]


class Record(BaseModel):
    """What we send. It keeps unknown fields, so that an older replica passes on what a newer one wrote."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)


class Input(BaseModel):
    """What users send. An unknown field is a mistake, and is named."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Nothing(Record):
    """The argument or answer of a call that has none."""


class Problem(Record):
    code: str
    message: str


class Usage(Record):
    model_calls: int = 0
    input_tokens: int = Field(default=0, description="Includes the cached ones")
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = Field(default=0, description="Null where a price is unknown")

    def __add__(self, other: "Usage") -> "Usage":
        unpriced = self.cost_usd is None or other.cost_usd is None
        return Usage(
            model_calls=self.model_calls + other.model_calls,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=None if unpriced else round((self.cost_usd or 0) + (other.cost_usd or 0), 9),
        )


def is_id(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(ID_PATTERN, value) is not None


def derived_id(*parts: object) -> str:
    """The same id for the same parts, so that repeated work names the same thing."""
    return hashlib.sha256("\x1f".join(map(str, parts)).encode(errors="surrogatepass")).hexdigest()[:16]


def describe(error: ValidationError) -> str:
    """A validation error as one short sentence that names each field."""
    faults = []
    for fault in error.errors()[:5]:
        field = ".".join(str(part)[:60] for part in fault["loc"])
        cause = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        faults.append(f"{field}: {cause}" if field else cause)
    return "; ".join(faults)
