import asyncio

from nats.errors import ConnectionClosedError

from studybus.bus.retrying import every


async def test_a_round_that_fails_while_it_tidies_up_after_a_cancellation_still_ends():
    began = asyncio.Event()

    async def work():
        try:
            began.set()
            await asyncio.Event().wait()
        finally:
            raise ConnectionClosedError

    rounds = asyncio.create_task(every(0, work))
    await began.wait()
    rounds.cancel()
    await asyncio.wait([rounds], timeout=30)
    assert rounds.cancelled()
