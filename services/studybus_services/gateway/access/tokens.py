"""The table of sign-in tokens. A revoked one keeps its row, so that a repeated call cannot bring it back."""

import datetime as dt

import sqlalchemy as sa

from studybus.contracts.access import NewToken, Token, digest_of
from studybus.contracts.records import derived_id
from studybus.errors import NotFound
from studybus.storage.columns import Instant, Words, format_column, learner_column
from studybus.storage.database import insert

TABLES = sa.MetaData()
_TOKENS = sa.Table(
    "gateway_tokens",
    TABLES,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("digest", sa.String(64), nullable=False, unique=True),
    sa.Column("label", Words, nullable=False),
    sa.Column("created", Instant, nullable=False),
    sa.Column("expires", Instant),
    sa.Column("revoked", sa.Boolean, nullable=False),
    info={"backup": False},  # A restore must not revive a token that was revoked since.
)
_SHOWN = sa.select(*(_TOKENS.c[name] for name in Token.model_fields))


def create(connection: sa.Connection, learner: str, new: NewToken) -> Token:
    now, name = dt.datetime.now(dt.UTC), derived_id("token", new.digest)[:12]
    expires = now + dt.timedelta(days=new.days) if new.days else None
    row = {"learner": learner, "id": name, "digest": new.digest, "label": new.label}
    connection.execute(
        insert(connection, _TOKENS).values(created=now, expires=expires, revoked=False, **row).on_conflict_do_nothing()
    )
    return _one(connection, learner, name)


def listed(connection: sa.Connection, learner: str | None) -> list[Token]:
    rows = connection.execute(_SHOWN.where(_owned_by(learner)).order_by(_TOKENS.c.learner, _TOKENS.c.created))
    return [Token.model_validate(dict(row)) for row in rows.mappings()]


def revoke(connection: sa.Connection, learner: str | None, name: str) -> Token:
    connection.execute(_TOKENS.update().where(_owned_by(learner), _TOKENS.c.id == name).values(revoked=True))
    return _one(connection, learner, name)


def holder(connection: sa.Connection, secret: str) -> str | None:
    """The learner whom it signs in just now."""
    current = sa.or_(_TOKENS.c.expires.is_(None), _TOKENS.c.expires > dt.datetime.now(dt.UTC))
    query = sa.select(_TOKENS.c.learner).where(_TOKENS.c.digest == digest_of(secret), ~_TOKENS.c.revoked, current)
    learner: str | None = connection.scalar(query)
    return learner


def _one(connection: sa.Connection, learner: str | None, name: str) -> Token:
    if row := connection.execute(_SHOWN.where(_owned_by(learner), _TOKENS.c.id == name)).mappings().first():
        return Token.model_validate(dict(row))
    raise NotFound("There is no such token. `studybus token list` shows their ids.")


def _owned_by(learner: str | None) -> sa.ColumnElement[bool]:
    return sa.true() if learner is None else _TOKENS.c.learner == learner
