"""Reading and changing one request's row. The statements are built once, as every request runs them."""

from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from studybus.contracts.artifacts import AnyArtifact
from studybus.contracts.requests import Step
from studybus.storage.prepared import Prepared
from studybus_services.history.tables import artifacts, requests

Row = sa.Row[*tuple[Any, ...]]
ARTIFACT: TypeAdapter[AnyArtifact] = TypeAdapter(AnyArtifact)
STEPS = TypeAdapter(list[Step])

_THE_REQUEST = (requests.c.learner == sa.bindparam("who"), requests.c.id == sa.bindparam("which"))
_others = requests.alias()
_queued = sa.exists().where(_others.c.learner == sa.bindparam("who"), _others.c.state == sa.literal_column("'queued'"))
_FIND = Prepared(sa.select(requests, _queued.label("others_wait")).where(*_THE_REQUEST))
_CHANGE = Prepared(requests.update().where(*_THE_REQUEST))
_ARTIFACTS = Prepared(
    sa.select(artifacts.c.body)
    .where(artifacts.c.learner == sa.bindparam("who"), artifacts.c.request == sa.bindparam("which"))
    .order_by(artifacts.c.hop)
)


def find(connection: sa.Connection, learner: str, request: str) -> Row | None:
    return next(iter(_FIND.run(connection, {"who": learner, "which": request})), None)


def change(connection: sa.Connection, row: Row, **values: object) -> None:
    _CHANGE.run(connection, {"who": row.learner, "which": row.id, **values})


def artifacts_of(connection: sa.Connection, row: Row) -> list[AnyArtifact]:
    return [
        ARTIFACT.validate_json(body) for (body,) in _ARTIFACTS.run(connection, {"who": row.learner, "which": row.id})
    ]


def trace_id(traceparent: str) -> str:
    return traceparent.split("-")[1]
