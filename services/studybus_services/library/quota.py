"""How much of their own files each learner may keep."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec

import sqlalchemy as sa
from pydantic import Field

from studybus.agents.service import Service, answers
from studybus.contracts.allowances import LIST_STORAGE, Storage, StorageByLearner
from studybus.contracts.records import Nothing
from studybus.errors import Failed
from studybus.settings import Settings, SettingsGroup
from studybus.storage.database import Database
from studybus_services.library import store
from studybus_services.library.tables import documents, originals
from studybus_services.library.uploads import Claim

Rest = ParamSpec("Rest")
Save = Callable[Concatenate[sa.Connection, Claim, Rest], bool]
_BYTES = sa.func.sum(sa.func.length(originals.c.content))


class QuotaSettings(SettingsGroup):
    storage_quota_mb: float | None = Field(default=None, ge=0, le=1e9)


class Quota:
    def __init__(self, settings: Settings) -> None:
        megabytes = settings.group(QuotaSettings).storage_quota_mb
        self.limit = None if megabytes is None else round(megabytes * 2**20)

    async def refuse_early(self, db: Database, claim: Claim, digest: str, size: int) -> None:
        """Before the file is read, where it cannot fit whatever it turns out to replace."""
        if self.limit is not None:
            await db.read(_check_room, claim, digest, size, self.limit)

    def limiting(self, save: Save[Rest]) -> Save[Rest]:
        """`save`, rolled back if it grows the learner's files past the quota."""
        if (limit := self.limit) is None:
            return save

        def limited(connection: sa.Connection, claim: Claim, /, *args: Rest.args, **kwargs: Rest.kwargs) -> bool:
            store.lock_shelf(connection, claim.learner)
            before = sum(_sizes(connection, claim.learner).values())
            saved = save(connection, claim, *args, **kwargs)
            if (after := sum(_sizes(connection, claim.learner).values())) > max(limit, before):
                raise _refusal(claim, after - before, before, limit)
            return saved

        return limited


class ListsStorage(Service):
    @answers(LIST_STORAGE)
    async def list_storage(self, _learner: str, _nothing: Nothing) -> StorageByLearner:
        return StorageByLearner(quota_bytes=Quota(self.host.settings).limit, learners=await self.db.read(_by_learner))


def _check_room(connection: sa.Connection, claim: Claim, digest: str, size: int, limit: int) -> None:
    sizes = _sizes(connection, claim.learner)
    listed = sa.select(documents.c.id, documents.c.digest).filter_by(learner=claim.learner)
    digests = {row.id: row.digest for row in connection.execute(listed)}
    # A replacement drops one version that was kept for undo, and a file that is read again takes its own place.
    freed = max((each for name, each in sizes.items() if digests.get(name, digest) == digest), default=0)
    if size > freed and sum(sizes.values()) - freed + size > limit:
        raise _refusal(claim, size, sum(sizes.values()), limit)


def _sizes(connection: sa.Connection, learner: str) -> dict[str, int]:
    query = sa.select(originals.c.document, _BYTES).filter_by(learner=learner).group_by(originals.c.document)
    return {document: int(size) for document, size in connection.execute(query)}


def _by_learner(connection: sa.Connection) -> dict[str, Storage]:
    sizes = connection.execute(sa.select(originals.c.learner, _BYTES).group_by(originals.c.learner))
    stored = {learner: int(size) for learner, size in sizes}
    counts = connection.execute(sa.select(documents.c.learner, sa.func.count()).group_by(documents.c.learner))
    return {learner: Storage(documents=count, stored_bytes=stored.get(learner, 0)) for learner, count in counts}


def _refusal(claim: Claim, needed: int, used: int, limit: int) -> Failed:
    remedy = "Remove a document that you no longer need" if needed <= limit else "Add a smaller file"
    return Failed(
        f"{claim.upload.name} was not added: it needs {_size(needed)}, and your files take {_size(used)} of the "
        f"{_size(limit)} that you may keep. {remedy}, or ask whoever runs this server for more room.",
        code="quota_exceeded",
    )


def _size(count: int) -> str:
    return f"{round(count / 2**20, 1):,.10g} MB" if count >= 2**20 else f"{-(-count // 1024)} KB"
