"""Sign-in tokens. A revoked one keeps its row, so that a repeated call cannot bring it back."""

import datetime as dt

import sqlalchemy as sa

from studybus.contracts.access import NewToken, Token, digest_of
from studybus.contracts.records import derived_id
from studybus.errors import NotFound
from studybus.storage.database import insert
from studybus_services.gateway.access.people import Identity
from studybus_services.gateway.access.tables import NAMES, TOKENS

_SHOWN = sa.select(*(TOKENS.c[name] for name in Token.model_fields))


def create(connection: sa.Connection, learner: str, new: NewToken) -> Token:
    now, name = dt.datetime.now(dt.UTC), derived_id("token", new.digest)[:12]
    expires = now + dt.timedelta(days=new.days) if new.days else None
    row = {"learner": learner, "id": name, "digest": new.digest, "label": new.label}
    connection.execute(
        insert(connection, TOKENS).values(created=now, expires=expires, revoked=False, **row).on_conflict_do_nothing()
    )
    return _one(connection, learner, name)


def listed(connection: sa.Connection, learner: str | None) -> list[Token]:
    rows = connection.execute(_SHOWN.where(_owned_by(learner)).order_by(TOKENS.c.learner, TOKENS.c.created))
    return [Token.model_validate(dict(row)) for row in rows.mappings()]


def revoke(connection: sa.Connection, learner: str | None, name: str) -> Token:
    connection.execute(TOKENS.update().where(_owned_by(learner), TOKENS.c.id == name).values(revoked=True))
    return _one(connection, learner, name)


def holder(connection: sa.Connection, secret: str) -> Identity | None:
    """The learner whom it signs in just now."""
    current = sa.or_(TOKENS.c.expires.is_(None), TOKENS.c.expires > dt.datetime.now(dt.UTC))
    query = (
        sa.select(TOKENS.c.learner, NAMES.c.name)
        .outerjoin(NAMES, NAMES.c.learner == TOKENS.c.learner)
        .where(TOKENS.c.digest == digest_of(secret), ~TOKENS.c.revoked, current)
    )
    row = connection.execute(query).first()
    return Identity(row.learner, row.name) if row else None


def _one(connection: sa.Connection, learner: str | None, name: str) -> Token:
    if row := connection.execute(_SHOWN.where(_owned_by(learner), TOKENS.c.id == name)).mappings().first():
        return Token.model_validate(dict(row))
    raise NotFound("There is no such token. `studybus token list` shows their ids.")


def _owned_by(learner: str | None) -> sa.ColumnElement[bool]:
    return sa.true() if learner is None else TOKENS.c.learner == learner
