"""Adding up what ended requests cost. A deleted thread's still count."""

import datetime as dt
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from studybus.contracts.costs import Costs, Spent
from studybus.contracts.events import Finished
from studybus.contracts.records import Usage
from studybus_services.history.tables import requests


def costs(connection: sa.Connection, learner: str, zone: str) -> Costs:
    midnight = dt.datetime.now(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0)
    this_month = sa.select(requests.c.received, requests.c.finished).where(
        requests.c.learner == learner,
        requests.c.state == "ended",
        requests.c.received >= midnight.replace(day=1).astimezone(dt.UTC),
    )
    used = [(row.received, Finished.model_validate_json(row.finished).usage) for row in connection.execute(this_month)]
    return Costs(
        today=_spent([usage for received, usage in used if received >= midnight]),
        month=_spent([usage for _, usage in used]),
    )


def _spent(usages: list[Usage]) -> Spent:
    prices = [usage.cost_usd for usage in usages if usage.model_calls]
    return Spent(cost_usd=round(sum(filter(None, prices)), 6), requests=len(prices), unpriced=prices.count(None))
