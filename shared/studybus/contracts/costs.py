"""What a learner's requests have cost in model calls."""

import datetime as dt

from pydantic import Field

from studybus.contracts.calls import Call
from studybus.contracts.records import Record
from studybus.contracts.reviewing import Zone


class Spent(Record):
    cost_usd: float = Field(description="An estimate from list prices")
    requests: int = Field(description="Those that called a model")
    unpriced: int = Field(description="Those of them whose model has no known price, which the cost leaves out")


class Allowance(Record):
    cap_usd: float
    counted_usd: float = Field(description="Calls in flight or cut short count at the most that they can cost")
    renewed: dt.datetime


class Costs(Record):
    today: Spent
    month: Spent
    allowance: Allowance | None = Field(default=None, description="Where each learner has a daily cap")


class CostQuery(Record):
    timezone: Zone | None = None


GET_COSTS = Call("history", "costs", CostQuery, Costs)
