"""Sign-in tokens and learners' names: what the gateway keeps. A token itself never crosses the bus, only its digest."""

import datetime as dt
import hashlib
import secrets

from pydantic import Field

from studybus.contracts.calls import Call
from studybus.contracts.records import Id, Record


def new_secret() -> str:
    return f"sb_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    """256 random bits cannot be guessed, so a fast hash will do."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class NewToken(Record):
    digest: str = Field(pattern=r"^[0-9a-f]{64}$")
    label: str = Field(default="", max_length=200)
    days: int | None = Field(default=None, ge=1, le=3650, description="None for a token that does not expire")


class Token(Record):
    id: str
    learner: str
    label: str
    created: dt.datetime
    expires: dt.datetime | None
    revoked: bool = False


class TokenQuery(Record):
    every_learner: bool = False


class Tokens(Record):
    tokens: list[Token]


class Revocation(TokenQuery):
    id: Id


class NameQuery(Record):
    learners: list[Id] | None = Field(default=None, max_length=10_000, description="By default, all that are known")


class DisplayNames(Record):
    names: dict[str, str] = Field(description="Of each learner asked for: as their provider gave it, or else their id")


GET_NAMES = Call("gateway", "names", NameQuery, DisplayNames)
CREATE_TOKEN = Call("gateway", "create-token", NewToken, Token)
LIST_TOKENS = Call("gateway", "tokens", TokenQuery, Tokens)
REVOKE_TOKEN = Call("gateway", "revoke-token", Revocation, Token)
