"""An operator's limits on spending and storage, and what each learner has used of them."""

import datetime as dt

from pydantic import Field

from studybus.contracts.calls import Call
from studybus.contracts.records import Id, Nothing, Record


class Charge(Record):
    """For one model call: first the most that it can cost, and then what it did."""

    id: Id
    cost_usd: float = Field(ge=0, allow_inf_nan=False)


class Hold(Record):
    granted: bool
    refusal: str | None = Field(default=None, description="With none, calls in flight may yet leave room: ask again")


class Caps(Record):
    learner_usd: float | None = Field(description="A day, for each learner")
    total_usd: float | None = Field(description="A day, for all together")
    renewed: dt.datetime = Field(description="When the next day begins")


class Spending(Record):
    today_usd: float = 0
    month_usd: float = 0


class SpendingByLearner(Record):
    caps: Caps
    learners: dict[str, Spending]


class Storage(Record):
    documents: int = 0
    stored_bytes: int = Field(default=0, description="Of the files as they were added, and the versions kept for undo")


class StorageByLearner(Record):
    quota_bytes: int | None
    learners: dict[str, Storage]


class LearnerUse(Storage, Spending):
    learner: str
    name: str


class Learners(Record):
    learners: list[LearnerUse] = Field(description="By name")
    caps: Caps
    quota_bytes: int | None


HOLD_CHARGE = Call("history", "hold-charge", Charge, Hold)
SETTLE_CHARGE = Call("history", "settle-charge", Charge, Nothing)
LIST_SPENDING = Call("history", "spending", Nothing, SpendingByLearner, seconds=120)
LIST_STORAGE = Call("library", "storage", Nothing, StorageByLearner, seconds=120)
