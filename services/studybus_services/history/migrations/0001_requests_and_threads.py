"""The first history tables."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.schema import SchemaItem

revision = "0001"
down_revision = None


def _create(name: str, *parts: SchemaItem) -> None:
    learner = sa.Column("learner", sa.String(64), primary_key=True)
    op.create_table(name, learner, sa.Column("format", sa.SmallInteger, nullable=False), *parts)


def upgrade() -> None:
    _create(
        "history_requests",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("thread", sa.String(64)),
        sa.Column("state", sa.String(8), nullable=False),
        sa.Column("received", sa.DateTime, nullable=False),
        sa.Column("due", sa.DateTime),
        sa.Column("hop", sa.Integer, nullable=False),
        sa.Column("depth", sa.Integer, nullable=False),
        sa.Column("traceparent", sa.String(55), nullable=False),
        sa.Column("origin", sa.Text),
        sa.Column("steps", sa.Text),
        sa.Column("envelope", sa.Text),
        sa.Column("approval", sa.Text),
        sa.Column("finished", sa.Text),
        sa.Column("turn", sa.Text),
        sa.Index("history_requests_by_thread", "learner", "thread", "received"),
        sa.Index("history_requests_by_state", "learner", "state", "received"),
        sa.Index("history_requests_by_due", "due"),
    )
    _create(
        "history_threads",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("updated", sa.DateTime, nullable=False),
        sa.Index("history_threads_by_updated", "learner", "updated"),
    )
    _create(
        "history_artifacts",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("request", sa.String(64), nullable=False),
        sa.Column("hop", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("course", sa.Text),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("history_artifacts_by_request", "learner", "request", "hop"),
        sa.Index("history_artifacts_by_kind", "learner", "kind", "created"),
    )
    _create(
        "history_facts",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("updated", sa.DateTime, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    _create(
        "history_learners",
        sa.Column("timezone", sa.String(64), nullable=False),
    )
    _create(
        "history_claims",
        sa.Column("request", sa.String(64), primary_key=True),
        sa.Column("call", sa.String(200), primary_key=True),
        sa.Column("claimant", sa.String(200), nullable=False),
        sa.Column("result", sa.Text),
    )
    _create(
        "history_dead_letters",
        sa.Column("request", sa.String(64), primary_key=True),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    _create(
        "history_outbox",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("request", sa.String(64), nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("messages", sa.LargeBinary, nullable=False),
    )
