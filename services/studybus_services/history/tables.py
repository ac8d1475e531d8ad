"""What history keeps. Text columns other than `Words` hold a contract's JSON."""

import sqlalchemy as sa

from studybus.storage.columns import Instant, Words, format_column, learner_column

metadata = sa.MetaData()

requests = sa.Table(
    "history_requests",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("thread", sa.String(64)),
    sa.Column("state", sa.String(8), nullable=False),
    sa.Column("received", Instant, nullable=False),
    sa.Column("due", Instant),  # When a running request times out, or a paused one's approval expires
    sa.Column("hop", sa.Integer, nullable=False),  # The last hop that history took
    sa.Column("depth", sa.Integer, nullable=False),
    sa.Column("traceparent", sa.String(55), nullable=False),
    sa.Column("origin", sa.Text),
    sa.Column("steps", sa.Text),
    sa.Column("envelope", sa.Text),  # Of a paused request
    sa.Column("approval", sa.Text),
    sa.Column("finished", sa.Text),  # Without its artifacts
    sa.Column("turn", sa.Text),
    sa.Index("history_requests_by_thread", "learner", "thread", "received"),
    sa.Index("history_requests_by_state", "learner", "state", "received"),
    sa.Index("history_requests_by_due", "due"),
)

threads = sa.Table(
    "history_threads",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("title", Words, nullable=False),
    sa.Column("updated", Instant, nullable=False),
    sa.Index("history_threads_by_updated", "learner", "updated"),
)

artifacts = sa.Table(
    "history_artifacts",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("request", sa.String(64), nullable=False),
    sa.Column("hop", sa.Integer, nullable=False),
    sa.Column("kind", Words, nullable=False),
    sa.Column("course", Words),
    sa.Column("created", Instant, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Index("history_artifacts_by_request", "learner", "request", "hop"),
    sa.Index("history_artifacts_by_kind", "learner", "kind", "created"),
)

facts = sa.Table(
    "history_facts",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("updated", Instant, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

learners = sa.Table(
    "history_learners",
    metadata,
    learner_column(),
    format_column(),
    sa.Column("timezone", sa.String(64), nullable=False),
)

claims = sa.Table(
    "history_claims",
    metadata,
    learner_column(),
    sa.Column("request", sa.String(64), primary_key=True),
    sa.Column("call", sa.String(200), primary_key=True),
    format_column(),
    sa.Column("claimant", sa.String(200), nullable=False),
    sa.Column("result", Words),
)

dead_letters = sa.Table(
    "history_dead_letters",
    metadata,
    learner_column(),
    sa.Column("request", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("time", Instant, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

outbox = sa.Table(
    "history_outbox",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(32), primary_key=True),
    format_column(),
    sa.Column("request", sa.String(64), nullable=False),
    sa.Column("created", Instant, nullable=False),
    sa.Column("messages", sa.LargeBinary, nullable=False),
    info={"backup": False},
)
