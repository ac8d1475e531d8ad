"""Marks and typed answers, timed exams, answers that wait to be marked, and rulings."""

import sqlalchemy as sa
from alembic import op

from studybus.storage.columns import Instant, Words, format_column, learner_column

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("reviewer_cards", sa.Column("question", sa.JSON(none_as_null=True)))
    op.add_column("reviewer_tries", sa.Column("share", sa.Double))
    op.add_column("reviewer_tries", sa.Column("given", Words))
    op.add_column("reviewer_tries", sa.Column("remarks", Words))
    op.create_table(
        "reviewer_papers",
        learner_column(),
        sa.Column("quiz", sa.String(64), primary_key=True),
        format_column(),
        sa.Column("paper", sa.JSON, nullable=False),
        sa.Column("course", Words),
        sa.Column("timezone", sa.String(64)),
        sa.Column("ends", Instant),
        sa.Column("handed_in", Instant),
    )
    op.create_table(
        "reviewer_responses",
        learner_column(),
        sa.Column("quiz", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        format_column(),
        sa.Column("chosen", sa.Integer),
        sa.Column("given", Words),
    )
    op.create_table(
        "reviewer_rulings",
        learner_column(),
        sa.Column("quiz", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        format_column(),
        sa.Column("ruling", sa.JSON, nullable=False),
    )
