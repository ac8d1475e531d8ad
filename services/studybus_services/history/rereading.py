"""Reading a stream from a point in its past, apart from the consumers that work on it."""

import contextlib
import datetime as dt
from collections.abc import AsyncGenerator

from nats.aio.msg import Msg
from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError

_BATCH = 50


async def reread(
    js: JetStreamContext, stream: str, start: dt.datetime | int, *, headers_only: bool = False
) -> AsyncGenerator[list[Msg], None]:
    """In batches, from a time or a sequence number up to where the stream ends now."""
    if isinstance(start, int):
        config = api.ConsumerConfig(deliver_policy=api.DeliverPolicy.BY_START_SEQUENCE, opt_start_seq=start)
    else:
        config = api.ConsumerConfig(deliver_policy=api.DeliverPolicy.BY_START_TIME, opt_start_time=start)
    last = (await js.stream_info(stream)).state.last_seq
    reading = await js.subscribe(">", stream=stream, config=config, ordered_consumer=True, headers_only=headers_only)
    try:
        info = await reading.consumer_info()
        has_more, batch = bool(info.num_pending or (info.delivered and info.delivered.consumer_seq)), []
        while has_more:
            batch.append(await reading.next_msg(timeout=5))
            place = batch[-1].metadata
            has_more = place.num_pending > 0 and place.sequence.stream < last
            if len(batch) == _BATCH or not has_more:
                yield batch
                batch = []
        with contextlib.suppress(NotFoundError):
            await js.delete_consumer(stream, info.name)
    finally:
        await reading.unsubscribe()
