"""Classes and their members."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "library_classes",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("course", sa.Text, nullable=False),
        sa.Column("teacher_name", sa.Text, nullable=False),
        sa.Column("code", sa.String(16), nullable=False),
        sa.Column("exam_date", sa.Date),
        sa.Column("hints_only", sa.Boolean, nullable=False),
        sa.Column("format", sa.SmallInteger, nullable=False),
    )
    op.create_index("library_classes_by_id", "library_classes", ["id"], unique=True)
    op.create_index("library_classes_by_code", "library_classes", ["code"], unique=True)
    op.create_table(
        "library_members",
        sa.Column("learner", sa.String(64), primary_key=True),
        sa.Column("class_id", sa.String(16), primary_key=True),
        sa.Column("course", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("joined", sa.DateTime, nullable=False),
        sa.Column("barred_code", sa.String(16)),
        sa.Column("format", sa.SmallInteger, nullable=False),
    )
    op.create_index("library_members_by_class", "library_members", ["class_id"])
