"""Column types that behave alike on SQLite and PostgreSQL."""

import datetime as dt

import sqlalchemy as sa

FORMAT = 1
"""Every stored record carries this in its `format` column."""


class Instant(sa.TypeDecorator[dt.datetime]):
    """A moment, always read back in UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: sa.Dialect) -> dt.datetime | None:
        return value and value.astimezone(dt.UTC).replace(tzinfo=None)

    def process_result_value(self, value: dt.datetime | None, dialect: sa.Dialect) -> dt.datetime | None:
        return value and value.replace(tzinfo=dt.UTC)


class Words(sa.TypeDecorator[str]):
    """A user's text. PostgreSQL refuses the NUL character, so it is stored as U+FFFD everywhere."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\x00", "\ufffd")


def learner_column() -> sa.Column[str]:
    """The first column of every table. Backup and erasure find a learner's rows by it."""
    return sa.Column("learner", sa.String(64), primary_key=True)


def format_column() -> sa.Column[int]:
    return sa.Column("format", sa.SmallInteger, nullable=False, default=FORMAT)
