"""Work that a teacher assigns, who has opened it, and members' disputes."""

import sqlalchemy as sa
from alembic import op

from studybus.storage.columns import Instant, Words, format_column, learner_column

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("reviewer_responses", sa.Column("at", Instant))
    op.create_table(
        "reviewer_assignments",
        learner_column(),
        sa.Column("quiz", sa.String(64), primary_key=True),
        format_column(),
        sa.Column("class_id", sa.String(64), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("original", sa.JSON, nullable=False),
        sa.Column("paper", sa.JSON, nullable=False),
        sa.Column("upheld", sa.JSON, nullable=False),
        sa.Column("due", Instant),
        sa.Column("created", Instant, nullable=False),
    )
    op.create_index("reviewer_assignments_quiz", "reviewer_assignments", ["quiz"])
    op.create_index("reviewer_assignments_class", "reviewer_assignments", ["class_id"])
    op.create_table(
        "reviewer_sittings",
        learner_column(),
        sa.Column("quiz", sa.String(64), primary_key=True),
        format_column(),
    )
    op.create_index("reviewer_sittings_quiz", "reviewer_sittings", ["quiz"])
    op.create_table(
        "reviewer_objections",
        learner_column(),
        sa.Column("quiz", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        format_column(),
        sa.Column("attempt", sa.String(64), nullable=False),
        sa.Column("answer", Words, nullable=False),
        sa.Column("reason", Words, nullable=False),
        sa.Column("waiting", sa.Boolean, nullable=False),
    )
