"""The learner's plans."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "planner_plans",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("format", sa.SmallInteger, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("ends", sa.Date, nullable=False),
        sa.Column("ended_by", sa.String(64)),
        sa.Column("state", sa.Text),
    )
