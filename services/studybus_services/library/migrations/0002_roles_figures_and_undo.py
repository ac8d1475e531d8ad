"""Each document's role, origin, figures and earlier version, and the moves that are still to be sent."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

from studybus_services.library.roles import guess_role

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("library_documents", sa.Column("role", sa.String(16), nullable=False, server_default="material"))
    op.add_column("library_documents", sa.Column("origin", sa.String(16)))
    _create(
        "library_figures",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("document", sa.String(16), primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("first_passage", sa.Integer, nullable=False),
        sa.Column("last_passage", sa.Integer, nullable=False),
        sa.Column("page", sa.Integer),
        sa.Column("caption", sa.Text, nullable=False),
        sa.Column("media_type", sa.String(32), nullable=False),
        sa.Column("width", sa.Integer, nullable=False),
        sa.Column("height", sa.Integer, nullable=False),
        sa.Column("picture", sa.LargeBinary, nullable=False),
    )
    op.create_index("library_figures_in_order", "library_figures", ["learner", "document", "position"])
    _create(
        "library_earlier",
        sa.Column("document", sa.String(16), primary_key=True),
        sa.Column("undone", sa.Integer),
        sa.Column("state", sa.Text, nullable=False),
    )
    _create(
        "library_moves",
        sa.Column("service", sa.String(32), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("made", sa.DateTime, nullable=False),
        sa.Column("move", sa.Text, nullable=False),
    )
    _guess_roles(op.get_bind())


def _create(name: str, *columns: sa.Column[Any]) -> None:
    learner = sa.Column("learner", sa.String(64), primary_key=True)
    op.create_table(name, learner, sa.Column("format", sa.SmallInteger, nullable=False), *columns)


def _guess_roles(connection: sa.Connection) -> None:
    documents = sa.table("library_documents", *map(sa.column, ("learner", "id", "name", "role", "record")))
    texts = sa.table("library_texts", *map(sa.column, ("learner", "document", "text")))
    for row in connection.execute(sa.select(documents)).all():
        text = connection.scalar(sa.select(texts.c.text).filter_by(learner=row.learner, document=row.id))
        role = guess_role(row.name, text or "")
        record = json.dumps(json.loads(row.record) | {"role": role, "outdated": True})
        connection.execute(
            documents.update().filter_by(learner=row.learner, id=row.id).values(role=role, record=record)
        )
