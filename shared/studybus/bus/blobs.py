"""Bodies too large for a message, in the object store, under their learner's name."""

import contextlib
import io
import uuid
from typing import BinaryIO, cast

from nats.js import JetStreamContext
from nats.js.errors import DigestMismatchError, NotFoundError
from nats.js.object_store import ObjectStore

from studybus import disk
from studybus.bus.retrying import retry
from studybus.bus.streams import BLOBS
from studybus.errors import NotFound

_WAIT_SECONDS = 30


class BusBlobs:
    def __init__(self, js: JetStreamContext) -> None:
        self._js = js
        self._store: ObjectStore | None = None

    async def put(self, learner: str, content: BinaryIO) -> str:
        start = content.tell()
        # A body that filled the disk would stay there for a day, half written.
        disk.need_room(content.seek(0, io.SEEK_END) - start)

        async def attempt() -> str:
            # A new name each time: a second put under one name would pull the first from under its reader.
            name = uuid.uuid4().hex
            content.seek(start)
            await (await self._bucket()).put(f"{learner}/{name}", cast(io.BufferedIOBase, content))
            return name

        return await retry(attempt, _WAIT_SECONDS)

    async def get(self, learner: str, name: str, into: BinaryIO) -> None:
        start = into.tell()

        async def attempt() -> None:
            into.seek(start)
            into.truncate()
            try:
                await self._read(f"{learner}/{name}", into)
            except (NotFoundError, DigestMismatchError):
                raise NotFound("The upload is not on the bus, or has expired. Send it again.") from None

        await retry(attempt, _WAIT_SECONDS)

    async def delete(self, learner: str, name: str) -> None:
        async def attempt() -> None:
            with contextlib.suppress(NotFoundError):
                await (await self._bucket()).delete(f"{learner}/{name}")

        await retry(attempt, _WAIT_SECONDS)

    async def names(self, learner: str) -> list[str]:
        try:
            listed = await (await self._bucket()).list(ignore_deletes=True)
        except NotFoundError:
            return []
        return [blob.name.partition("/")[2] for blob in listed if blob.name.startswith(f"{learner}/")]

    async def _read(self, name: str, into: BinaryIO) -> None:
        """nats-py would wait for ever for chunks that a power cut took."""
        bucket = await self._bucket()
        info = await bucket.get_info(name)
        state = (await self._js.stream_info(f"OBJ_{BLOBS}", subjects_filter=f"$O.{BLOBS}.C.{info.nuid}")).state
        if sum((state.subjects or {}).values()) < (info.chunks or 0):
            raise NotFoundError
        await bucket.get(name, cast(io.BufferedIOBase, into))

    async def _bucket(self) -> ObjectStore:
        if self._store is None:
            self._store = await self._js.object_store(BLOBS)
        return self._store
