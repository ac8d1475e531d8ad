"""The operator's list of learners, put together from the services that know its parts."""

from typing import TYPE_CHECKING

from studybus.contracts import access
from studybus.contracts.allowances import LIST_SPENDING, LIST_STORAGE, Learners, LearnerUse, Spending, Storage
from studybus.contracts.records import Nothing

if TYPE_CHECKING:
    from studybus.client.client import Client


async def list_learners(client: "Client") -> Learners:
    names = (await client.call(access.GET_NAMES, access.NameQuery())).names
    spending, storage = await client.call(LIST_SPENDING, Nothing()), await client.call(LIST_STORAGE, Nothing())
    found = [
        LearnerUse(
            learner=learner,
            name=names.get(learner, learner),
            **dict(spending.learners.get(learner, Spending())),
            **dict(storage.learners.get(learner, Storage())),
        )
        for learner in {*names, *spending.learners, *storage.learners}
    ]
    found.sort(key=lambda each: (each.name.casefold(), each.learner))
    return Learners(learners=found, caps=spending.caps, quota_bytes=storage.quota_bytes)
