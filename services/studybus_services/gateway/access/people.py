"""Who someone is, what they may do, and the name that others see."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.storage.database import upsert
from studybus_services.gateway.access.tables import NAMES
from studybus_services.gateway.settings import GatewaySettings


@dataclass(frozen=True)
class Identity:
    """What a token or a session says of its holder."""

    learner: str
    name: str | None = None
    groups: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Person:
    learner: str
    name: str
    teacher: bool
    operator: bool


def person(identity: Identity, settings: GatewaySettings) -> Person:
    operator = (
        settings.auth == "none"
        or identity.learner in settings.operators
        or bool(identity.groups & settings.oidc_operator_groups)
    )
    anyone_teaches = settings.auth != "oidc" or not settings.oidc_teacher_groups
    teacher = anyone_teaches or operator or bool(identity.groups & settings.oidc_teacher_groups)
    return Person(identity.learner, identity.name or identity.learner, teacher, operator)


def remember(connection: sa.Connection, learner: str, name: str) -> None:
    upsert(connection, NAMES, {"learner": learner, "name": name}, ("name",))


def names(connection: sa.Connection, learners: Sequence[str] | None = None) -> dict[str, str]:
    """Those that are known, of these learners or of all."""
    wanted = sa.true() if learners is None else NAMES.c.learner.in_(learners)
    return {row.learner: row.name for row in connection.execute(sa.select(NAMES).where(wanted))}
