"""The sessions that a login opens. They are rows, so that signing out ends one on every replica."""

import datetime as dt

import sqlalchemy as sa

from studybus.contracts.access import digest_of
from studybus_services.gateway.access import people
from studybus_services.gateway.access.people import Identity
from studybus_services.gateway.access.tables import NAMES, SESSIONS

PREFIX = "sbs_"


def begin(connection: sa.Connection, secret: str, identity: Identity, id_token: str, hours: float) -> None:
    now = dt.datetime.now(dt.UTC)
    connection.execute(SESSIONS.delete().where(SESSIONS.c.expires <= now))
    row = {"learner": identity.learner, "digest": digest_of(secret), "groups": sorted(identity.groups)}
    connection.execute(SESSIONS.insert().values(id_token=id_token, expires=now + dt.timedelta(hours=hours), **row))
    people.remember(connection, identity.learner, identity.name or identity.learner)


def holder(connection: sa.Connection, secret: str) -> Identity | None:
    query = (
        sa.select(SESSIONS.c.learner, NAMES.c.name, SESSIONS.c.groups)
        .outerjoin(NAMES, NAMES.c.learner == SESSIONS.c.learner)
        .where(SESSIONS.c.digest == digest_of(secret), SESSIONS.c.expires > dt.datetime.now(dt.UTC))
    )
    row = connection.execute(query).first()
    return Identity(row.learner, row.name, frozenset(row.groups)) if row else None


def end(connection: sa.Connection, secret: str) -> str | None:
    """Returns the ID token that opened it, if there was such a session."""
    ending = SESSIONS.delete().where(SESSIONS.c.digest == digest_of(secret)).returning(SESSIONS.c.id_token)
    id_token: str | None = connection.scalar(ending)
    return id_token
