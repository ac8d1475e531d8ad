"""What counts against the daily caps. A hold counts at once, so a call that is never settled stays paid for."""

import datetime as dt
import math
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from studybus.contracts.allowances import Caps, Charge, Hold
from studybus.models.caps import CapSettings
from studybus.storage.columns import Instant, format_column, learner_column
from studybus.storage.database import insert, lock
from studybus_services.history.tables import metadata

NANO = 10**9
_AWAITED = dt.timedelta(minutes=2)
"""An older hold may be that of a dead worker, so nobody waits for its change."""

spending = sa.Table(
    "history_spending",
    metadata,
    learner_column(),
    sa.Column("day", sa.Date, primary_key=True, index=True),
    format_column(),
    sa.Column("nanodollars", sa.BigInteger, nullable=False),
)
holds = sa.Table(
    "history_holds",
    metadata,
    learner_column(),
    sa.Column("id", sa.String(64), primary_key=True),
    format_column(),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("taken", Instant, nullable=False),
    sa.Column("nanodollars", sa.BigInteger, nullable=False),
    info={"backup": False},
)


def hold(connection: sa.Connection, learner: str, charge: Charge, caps: CapSettings, now: dt.datetime) -> Hold:
    """Granted while the count is below every cap, so a cap is passed by less than one call."""
    lock(connection, _lock_key(learner, caps))
    if connection.scalar(sa.select(holds.c.id).filter_by(learner=learner, id=charge.id)):
        return Hold(granted=True)
    day, is_full = day_of(now, caps), False
    for cap, whose, subject in (
        (caps.learner_daily_usd, {"learner": learner}, "You have used your"),
        (caps.total_daily_usd, {}, "Everyone here has together used this server's"),
    ):
        if cap is not None and (counted := _sum(connection, spending, day=day, **whose)) >= round(cap * NANO):
            in_flight = _sum(connection, holds, holds.c.taken > now - _AWAITED, day=day, **whose)
            if counted - in_flight >= round(cap * NANO):
                return Hold(granted=False, refusal=f"{subject} daily allowance for the model. {_renewal(now, caps)}")
            is_full = True
    if is_full:
        return Hold(granted=False)
    amount = round(charge.cost_usd * NANO)
    connection.execute(holds.delete().filter_by(learner=learner).where(holds.c.taken < now - dt.timedelta(days=1)))
    connection.execute(holds.insert().values(learner=learner, id=charge.id, day=day, taken=now, nanodollars=amount))
    _add(connection, learner, day, amount)
    return Hold(granted=True)


def settle(connection: sa.Connection, learner: str, charge: Charge, caps: CapSettings) -> None:
    lock(connection, _lock_key(learner, caps))
    ending = holds.delete().filter_by(learner=learner, id=charge.id).returning(holds.c.day, holds.c.nanodollars)
    if held := connection.execute(ending).first():
        _add(connection, learner, held.day, round(charge.cost_usd * NANO) - held.nanodollars)


def counted_usd(connection: sa.Connection, learner: str, day: dt.date) -> float:
    return _sum(connection, spending, learner=learner, day=day) / NANO


def counted_since(connection: sa.Connection, first: dt.date) -> dict[tuple[str, dt.date], float]:
    rows = connection.execute(sa.select(spending).where(spending.c.day >= first))
    return {(row.learner, row.day): row.nanodollars / NANO for row in rows}


def day_of(moment: dt.datetime, caps: CapSettings) -> dt.date:
    return moment.astimezone(ZoneInfo(caps.cap_timezone)).date()


def start_of(day: dt.date, caps: CapSettings) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), ZoneInfo(caps.cap_timezone)).astimezone(dt.UTC)


def caps_at(now: dt.datetime, caps: CapSettings) -> Caps:
    renewed = start_of(day_of(now, caps) + dt.timedelta(days=1), caps)
    return Caps(learner_usd=caps.learner_daily_usd, total_usd=caps.total_daily_usd, renewed=renewed)


def _renewal(now: dt.datetime, caps: CapSettings) -> str:
    hours = math.ceil((caps_at(now, caps).renewed - now) / dt.timedelta(hours=1))
    return f"It is renewed within {'the hour' if hours == 1 else f'{hours} hours'}."


def _lock_key(learner: str, caps: CapSettings) -> str:
    return "history/spending" if caps.total_daily_usd is not None else f"history/spending/{learner}"


def _sum(connection: sa.Connection, table: sa.Table, *wanted: sa.ColumnElement[bool], **equal: object) -> int:
    query = sa.select(sa.func.sum(table.c.nanodollars)).where(*wanted, *(table.c[k] == v for k, v in equal.items()))
    return int(connection.scalar(query) or 0)


def _add(connection: sa.Connection, learner: str, day: dt.date, amount: int) -> None:
    new = insert(connection, spending).values(learner=learner, day=day, nanodollars=amount)
    more = {"nanodollars": spending.c.nanodollars + amount}
    connection.execute(new.on_conflict_do_update(index_elements=["learner", "day"], set_=more))
