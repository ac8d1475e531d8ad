import pytest

from tests.support.speech import hear_as
from tests.support.website import upload

pytestmark = pytest.mark.asyncio(loop_scope="module")
SOUND = bytes(range(251)) * 4000


async def test_a_recording_is_served_in_the_ranges_that_a_player_asks_for(ada, monkeypatch):
    hear_as(monkeypatch, 5, (0, 5, "Dunes move."))
    path = f"/documents/{(await upload(ada, 'talk.m4a', SOUND)).json()['document']['id']}/recording"
    ranges = {"0-1": SOUND[:2], "393000-800000": SOUND[393_000:800_001], "900000-": SOUND[900_000:], "-5": SOUND[-5:]}
    for wanted, part in ranges.items():
        reply = await ada.get(path, headers={"Range": f"bytes={wanted}"})
        assert (reply.status_code, reply.headers["content-type"], reply.content) == (206, "audio/mp4", part)
    assert reply.headers["content-range"] == "bytes 1003995-1003999/1004000"
    assert (await ada.get(path, headers={"Range": "bytes=1004000-"})).status_code == 416
    assert (await ada.get(path, headers={"Range": "lines=1-2"})).content == SOUND


async def test_a_quote_is_found_in_the_next_version_of_its_document(ada):
    for text in (b"Dunes move.", b"Cliffs fall. Dunes move."):
        path = f"/documents/{(await upload(ada, 'sea.md', text)).json()['document']['id']}/passage"
    assert (await ada.get(path, params={"quote": "dunes move"})).json()["text"] == "Cliffs fall. Dunes move."
    assert (await ada.get(path, params={"quote": "Tides rise"})).status_code == 404
