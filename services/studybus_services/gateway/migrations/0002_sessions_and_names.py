"""The sessions that a login opens, and learners' display names."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "gateway_sessions",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("digest", sa.String(64), primary_key=True, unique=True),
        sa.Column("format", sa.SmallInteger, nullable=False),
        sa.Column("groups", sa.JSON, nullable=False),
        sa.Column("id_token", sa.Text, nullable=False),
        sa.Column("expires", sa.DateTime, nullable=False, index=True),
    )
    op.create_table(
        "gateway_names",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("format", sa.SmallInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
