"""What learners have spent on the model. A deleted thread's requests still count."""

import datetime as dt
from collections import defaultdict
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from studybus.agents.service import answers
from studybus.bus.host import BusService
from studybus.contracts import allowances
from studybus.contracts.allowances import Charge, Hold, Spending, SpendingByLearner
from studybus.contracts.costs import GET_COSTS, Allowance, CostQuery, Costs, Spent
from studybus.contracts.events import Finished
from studybus.contracts.records import Nothing, Usage
from studybus.models.caps import CapSettings
from studybus.time_zones import local_zone
from studybus_services.history import ledger
from studybus_services.history.tables import requests


class KeepsSpending(BusService):
    @property
    def caps(self) -> CapSettings:
        return self.host.settings.group(CapSettings)

    @answers(GET_COSTS)
    async def costs(self, learner: str, query: CostQuery) -> Costs:
        found = await self.db.read(costs, learner, query.timezone or local_zone() or "UTC")
        caps, now = self.caps, dt.datetime.now(dt.UTC)
        if caps.learner_daily_usd is None:
            return found
        counted = await self.db.read(ledger.counted_usd, learner, ledger.day_of(now, caps))
        renewed = ledger.caps_at(now, caps).renewed
        allowance = Allowance(cap_usd=caps.learner_daily_usd, counted_usd=counted, renewed=renewed)
        return found.model_copy(update={"allowance": allowance})

    @answers(allowances.HOLD_CHARGE)
    async def hold_charge(self, learner: str, charge: Charge) -> Hold:
        return await self.db.write(ledger.hold, learner, charge, self.caps, dt.datetime.now(dt.UTC))

    @answers(allowances.SETTLE_CHARGE)
    async def settle_charge(self, learner: str, charge: Charge) -> Nothing:
        await self.db.write(ledger.settle, learner, charge, self.caps)
        return Nothing()

    @answers(allowances.LIST_SPENDING)
    async def list_spending(self, _learner: str, _nothing: Nothing) -> SpendingByLearner:
        return await self.db.read(by_learner, self.caps, dt.datetime.now(dt.UTC))


def by_learner(connection: sa.Connection, caps: CapSettings, now: dt.datetime) -> SpendingByLearner:
    """The ledger knows only the hours with a cap, and requests only their finished calls: a day has the greater."""
    today = ledger.day_of(now, caps)
    this_month = sa.select(requests.c.learner, requests.c.received, requests.c.finished).where(
        requests.c.state == "ended", requests.c.received >= ledger.start_of(today.replace(day=1), caps)
    )
    days: dict[tuple[str, dt.date], float] = defaultdict(float)
    for learner, received, finished in connection.execute(this_month.execution_options(yield_per=2000)):
        days[learner, ledger.day_of(received, caps)] += Finished.model_validate_json(finished).usage.cost_usd or 0
    for key, counted in ledger.counted_since(connection, today.replace(day=1)).items():
        days[key] = max(days[key], counted)
    months = dict.fromkeys(connection.scalars(sa.select(requests.c.learner).distinct()), 0.0)
    for (learner, _), cost in days.items():
        months[learner] = months.get(learner, 0) + cost
    found = {
        learner: Spending(today_usd=round(days[learner, today], 6), month_usd=round(month, 6))
        for learner, month in months.items()
    }
    return SpendingByLearner(caps=ledger.caps_at(now, caps), learners=found)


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
