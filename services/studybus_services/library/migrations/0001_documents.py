"""Documents, their passages and the uploads under way."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create("library_shelves", sa.Column("revision", sa.String(32), nullable=False))
    _create(
        "library_documents",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("course", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("embedded", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )
    _create(
        "library_texts",
        sa.Column("document", sa.String(16), primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    _create(
        "library_originals",
        sa.Column("document", sa.String(16), primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    _create(
        "library_passages",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("document", sa.String(16), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("page", sa.Integer),
        sa.Column("section", sa.Text),
        sa.Column("words", sa.Integer, nullable=False),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("vector", sa.LargeBinary),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_index("library_passages_in_order", "library_passages", ["learner", "document", "position"])
    _create(
        "library_uploads",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("upload", sa.Text, nullable=False),
        sa.Column("received", sa.DateTime, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("held_until", sa.DateTime),
        sa.Column("progress", sa.Text, nullable=False),
        sa.Column("problem", sa.Text),
    )


def _create(name: str, *columns: sa.Column[Any]) -> None:
    learner = sa.Column("learner", sa.String(64), primary_key=True)
    op.create_table(name, learner, *columns, sa.Column("format", sa.SmallInteger, nullable=False))
