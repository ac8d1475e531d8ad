"""What counts against the daily spending caps."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "history_spending",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("day", sa.Date, primary_key=True, index=True),
        sa.Column("format", sa.SmallInteger, nullable=False),
        sa.Column("nanodollars", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "history_holds",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("format", sa.SmallInteger, nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("taken", sa.DateTime, nullable=False),
        sa.Column("nanodollars", sa.BigInteger, nullable=False),
    )
