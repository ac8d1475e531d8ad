"""What the gateway keeps."""

import sqlalchemy as sa

from studybus.storage.columns import Instant, Words, format_column, learner_column

TABLES = sa.MetaData()
TOKENS = sa.Table(
    "gateway_tokens",
    TABLES,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("digest", sa.String(64), nullable=False, unique=True),
    sa.Column("label", Words, nullable=False),
    sa.Column("created", Instant, nullable=False),
    sa.Column("expires", Instant),
    sa.Column("revoked", sa.Boolean, nullable=False),
    info={"backup": False},  # A restore must not revive a token that was revoked since.
)
SESSIONS = sa.Table(
    "gateway_sessions",
    TABLES,
    learner_column(),
    sa.Column("digest", sa.String(64), primary_key=True, unique=True),
    format_column(),
    sa.Column("groups", sa.JSON, nullable=False),
    sa.Column("id_token", sa.Text, nullable=False),  # The provider asks for it when the learner signs out.
    sa.Column("expires", Instant, nullable=False, index=True),
    info={"backup": False},
)
NAMES = sa.Table("gateway_names", TABLES, learner_column(), format_column(), sa.Column("name", Words, nullable=False))
