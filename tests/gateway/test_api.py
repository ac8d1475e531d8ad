import json
import uuid

import pytest

from studybus import Artifact, sample
from studybus.contracts import access
from studybus_services.gateway import streaming
from tests.support.agents import step
from tests.support.bus import eventually
from tests.support.website import Puppet, events_of, finish, pdf_of, upload

pytestmark = pytest.mark.asyncio(loop_scope="module")
DONE = Artifact(kind="note", title="Note", text="Whole")


async def heard(client, request, **headers):
    return [each async for each in events_of(await client.get(f"/requests/{request}/events", headers=headers))]


async def start_puppet(client):
    name = uuid.uuid4().hex
    await client.post("/requests", json={"id": name, "steps": step("puppet", topic=name)})
    return name


async def test_a_stream_resumes_after_any_event_with_nothing_lost_or_repeated(ada):
    reply = await ada.post("/requests", json={"id": "r1", "thread": "t1", "steps": step("echo", text="a\u2028b\x85c")})
    assert (reply.status_code, reply.json()) == (202, {"request": "r1", "thread": "t1"})
    whole = await heard(ada, "r1")
    assert [event["type"] for _, event in (whole[0], whole[-1])] == ["accepted", "finished"]
    assert whole[-1][1]["artifacts"][0]["text"] == "a\u2028b\x85c"
    for place, (number, event) in enumerate(whole[:-1], 1):
        assert number == event["seq"]
        assert await heard(ada, "r1", **{"Last-Event-ID": str(number)}) == whole[place:]
    assert (await ada.get("/requests/r1/events", headers={"Last-Event-ID": str(whole[-1][0])})).status_code == 204


async def test_deltas_come_live_and_carry_no_id(ada):
    name, deltas = await start_puppet(ada), []
    async with ada.stream("GET", f"/requests/{name}/events") as response:
        async for number, event in events_of(response):
            if event["type"] == "accepted":
                Puppet.pull(name, "Half", DONE)
            if event["type"] == "delta":
                deltas.append((number, event["text"]))
    assert deltas == [(None, "Half")]


async def test_a_repeated_id_gives_the_first_run(ada):
    first = await finish(ada, id="once", steps=step("echo", text="first"))
    again = await ada.post("/requests", json={"id": "once", "thread": "other", "steps": step("echo", text="second")})
    assert again.json()["thread"] == first["thread"]
    assert (await heard(ada, "once"))[-1][1] == first


async def test_one_stream_carries_all_of_a_learners_requests_and_nobody_elses(website, ada):
    async with website.learner() as other, ada.stream("GET", "/events") as response:
        events = events_of(response)
        assert await anext(events) == (None, {"type": "listening"})
        await finish(other, id="theirs", steps=step("echo"))
        for name in ("a", "b"):
            await finish(ada, id=name, steps=step("echo"))
        requests = set()
        async for _, event in events:
            requests.add(event["request"])
            if (event["type"], event["request"]) == ("finished", "b"):
                break
    assert requests == {"a", "b"}


async def test_revoking_a_token_ends_its_open_stream(ada, monkeypatch):
    monkeypatch.setattr(streaming, "HEARTBEAT_SECONDS", 0.05)
    async with ada.stream("GET", "/events") as response:
        events = events_of(response)
        await anext(events)
        [token] = (await ada.bus.call(access.LIST_TOKENS, access.TokenQuery())).tokens
        await ada.bus.call(access.REVOKE_TOKEN, access.Revocation(id=token.id))
        assert [event async for event in events] == []
    assert (await ada.get("/threads")).status_code == 401


async def test_streams_are_limited_and_a_client_that_leaves_frees_its_place(website, ada, monkeypatch):
    monkeypatch.setattr(website.gateway.state.streams, "_count", 1)

    async def status():
        async with ada.stream("GET", "/events") as response:
            return response.status_code

    async def is_served():
        return await status() == 200

    async with ada.stream("GET", "/events"):
        assert await status() == 429
    await eventually(is_served)


async def test_a_paused_request_is_approved_and_a_running_one_stopped(ada):
    await ada.post("/requests", json={"id": "asks", "steps": step("careful", text="this")})
    [approval] = await eventually(ada.bus.approvals)
    await ada.post("/requests/asks/control", json={"action": "approve", "approval": approval.approval})
    assert (await heard(ada, "asks"))[-1][1]["artifacts"][0]["text"] == "True this"

    name = await start_puppet(ada)
    assert (await ada.post(f"/requests/{name}/control", json={"action": "cancel"})).status_code == 204
    assert (await heard(ada, name))[-1][1]["status"] == "cancelled"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"steps": [{"agent": "quiz", "count": -1}]}', 422, "count"),
        ('{"text": "Hello", "learner": "someone"}', 422, "learner: unknown field"),
        ("{}", 422, "needs text or steps"),
        ('{"text": "half \\ud83d"}', 422, "not JSON"),
        ('{"steps": [{"agent": "echo", "size": NaN}]}', 422, "not JSON"),
        ("[" * 100_000, 422, "not JSON"),
        (json.dumps({"text": "x" * 2**21}), 413, "at most 2 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_request_is_refused_with_its_cause(ada, body, status, cause):
    reply = await ada.post("/requests", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]
    assert await ada.bus.threads() == []


async def test_an_upload_reports_progress_and_then_its_outcome(ada):
    async def outcome(name, content):
        reply = await ada.post(
            "/documents", params={"name": name}, content=content, headers={"Accept": "text/event-stream"}
        )
        return [event async for _, event in events_of(reply)]

    good = await outcome("week 1/é.md", sample.CHAPTER.read_bytes())
    assert (good[0]["stage"], good[-1]["added"]["document"]["name"]) == ("sending", "week 1/é.md")
    assert "blank.txt" in (await outcome("blank.txt", b"   "))[-1]["error"]["message"]


@pytest.mark.parametrize("length_known", [True, False])
async def test_an_upload_past_the_limit_is_refused(ada, length_known):
    async def pieces():
        for _ in range(4):
            yield b"word " * 200_000

    reply = await upload(ada, "big.txt", b"word " * 800_000 if length_known else pieces())
    assert (reply.status_code, reply.json()["error"]["code"]) == (413, "too_large")
    assert await ada.bus.documents.list() == []


async def test_a_file_larger_than_a_json_body_comes_back_unchanged(ada):
    content = b"Osmosis moves water across a membrane.\n" + b"\n" * 2**21
    document = (await upload(ada, "long.txt", content)).json()["document"]
    assert (await ada.get(f"/documents/{document['id']}/original")).content == content


async def test_only_a_pdf_is_shown_and_any_other_file_is_a_download(ada):
    async def served(name, content):
        document = (await upload(ada, name, content)).json()["document"]
        headers = (await ada.get(f"/documents/{document['id']}/original")).headers
        assert headers["x-content-type-options"] == "nosniff"
        return headers

    page = await served('a"; b\r\nX: 光.html', b"<html><p>Cells hold water.</p><script>alert(1)</script></html>")
    assert page["content-type"] == "application/octet-stream"
    assert page["content-disposition"].startswith('attachment; filename="a__ b__X_ _.html"')
    assert page["content-security-policy"].startswith("sandbox")
    pdf = await served("cells.pdf", pdf_of("Cells hold water and salts."))
    assert (pdf["content-type"], pdf["content-disposition"][:7]) == ("application/pdf", "inline;")


async def test_an_answer_sent_twice_counts_once_and_a_mistake_becomes_a_card(ada):
    await ada.post("/sample")
    [quiz] = (await finish(ada, steps=step("quiz", count=2)))["artifacts"]
    wrong = {"choice": "ABCD"[quiz["questions"][0]["answer_index"] - 1], "attempt": "first"}
    replies = [(await ada.post(f"/quizzes/{quiz['id']}/answers/1", json=wrong)).json() for _ in range(2)]
    score = {"correct": 0, "answered": 1, "total": 2, "marks": 0, "out_of": 2, "unmarked": 0}
    assert [reply["score"] for reply in replies] == [score] * 2
    [card] = (await ada.get("/today", params={"timezone": "Asia/Tokyo"})).json()["cards"]
    edited = await ada.patch(f"/cards/{card['id']}", json={"back": "Mine", "suspended": True})
    assert (edited.json()["back"], edited.json()["suspended"]) == ("Mine", True)
    assert (await ada.get("/cards", params={"due": True})).json()["total"] == 0
