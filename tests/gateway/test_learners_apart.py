"""Every route, taken from the application itself, is called by someone who should get nothing from it."""

import io
import json

import pytest
import pytest_asyncio
from PIL import Image

from studybus import sample
from tests.library.decks import deck_with_a_picture
from tests.support.agents import step
from tests.support.bus import eventually
from tests.support.speech import hear_as
from tests.support.website import events_of, finish, pdf_of, upload

pytestmark = pytest.mark.asyncio(loop_scope="module")
SECRET = "zanzibar"
OPERATORS = ("choose_model", "list_models", "download_model")
# The quiz is found for its owner, but it is no timed exam and has no written answer.
REFUSED_TO_THE_OWNER = dict.fromkeys(("hand_in", "mark_own"), 422) | dict.fromkeys(OPERATORS, 403)
BODIES = {
    "control_request": {"action": "cancel"},
    "answer_question": {"choice": "A"},
    "mark_own": {"marks": 1},
    "edit_card": {"front": "Mine now"},
    "review_card": {"rating": "easy"},
    "refit_plan": {"hours_per_day": 3},
    "tick_task": {"completed": True},
    "add_card": {"front": "Front", "back": "Back"},
    "render": {"sources": [{"text": "Hello"}]},
    "add_document": "Cells hold water.",
    "change_document": {"role": "material"},
    "rename_course": {"name": "Renamed"},
    "check_files": {"names": ["a.pdf"]},
}
Image.new("L", (8, 8)).save(_picture := io.BytesIO(), "PNG")
PICTURE = _picture.getvalue()
QUERIES = {"rename_course": {"course": "Sea"}, "find_passage": {"quote": "membrane"}}


@pytest_asyncio.fixture(loop_scope="module")
async def routes(website):
    async with website.client() as client:
        paths = (await client.get(f"{website.url}/openapi.json")).json()["paths"]
    found = [
        (method, path, about["operationId"]) for path, methods in paths.items() for method, about in methods.items()
    ]
    # Removals last, so that the others meet whatever there is to find.
    return sorted((route for route in found if route[1].startswith("/api/")), key=lambda route: route[0] == "delete")


async def belongings(owner):
    """Gives the owner one of everything, and names each by its path parameter."""
    added = await upload(owner, f"{SECRET}.md", sample.CHAPTER.read_bytes(), course=SECRET)
    [quiz] = (await finish(owner, thread=SECRET, steps=step("quiz", count=2)))["artifacts"]
    [plan] = (await finish(owner, text="My exam is in 9 days. Make me a study plan"))["artifacts"]
    await owner.post("/requests", json={"id": "paused", "thread": SECRET, "steps": step("careful", text=SECRET)})

    async def has_settled():
        states = [getattr(event, "state", None) for event in await owner.bus.replay("paused")]
        return "pending" in states and states.count("done") == 2

    await eventually(has_settled)
    files = {"get_page": ("a.pdf", pdf_of("Tides rise.")), "play_recording": ("a.mp3", b"sound")}
    files |= {"list_figures": ("a.pptx", deck_with_a_picture()), "undo_replacement": ("a.md", b"Tides fall.")}
    await upload(owner, "a.md", b"Tides rise.", course="Sea")
    own = {name: (await upload(owner, *file, course="Sea")).json()["document"]["id"] for name, file in files.items()}
    return {
        "request": "paused",
        "thread": SECRET,
        "artifact": quiz["id"],
        "quiz": quiz["id"],
        "number": 1,
        "passage": quiz["questions"][0]["citations"][0]["passage"],
        "document": added.json()["document"]["id"],
        "documents": own,
        "figure": (await owner.bus.documents.figures("a.pptx"))[0].id,
        "page": 1,
        "image": (await owner.post("/images", content=PICTURE)).json()["id"],
        "card": (await owner.post("/cards", json={"front": SECRET, "back": SECRET})).json()["id"],
        "plan": plan["id"],
        "task": next(t["id"] for week in plan["weeks"] for t in week["tasks"] if t["activity"] == "practice"),
        "fact": (await owner.bus.memory())[0].id,
    }


async def call(website, client, route, ids):
    """The status, and the body or a stream's first event."""
    method, path, name = route
    own = {
        "sign_in": {"token": getattr(client, "token", "")},
        "send_request": {"thread": "mine", "steps": step("echo")},
    }
    sending = {"json": (BODIES | own).get(name), "params": QUERIES.get(name, {"name": "mine.txt"})}
    if name == "upload_image":
        sending = {"content": PICTURE}
    if name == "import_cards":
        sending = {"content": b"Ebb\tA falling tide\nFlood\tA rising tide\n"}
    if name in ids["documents"]:
        ids = ids | {"document": ids["documents"][name]}
    async with client.stream(method, website.url + path.format(**ids), **sending) as reply:
        streams = "event-stream" in reply.headers.get("content-type", "")
        if streams:
            return reply.status_code, str(await anext(events_of(reply)))
        return reply.status_code, (await reply.aread()).decode(errors="replace")


async def test_a_second_learner_reaches_nothing_of_the_first(website, routes, ada, monkeypatch):
    hear_as(monkeypatch, 5, (0, 5, "Dunes move."))
    ids = await belongings(ada)
    reading = [route for route in routes if route[0] == "get" and not route[2].startswith("export_")]
    before = [await call(website, ada, route, ids) for route in reading]

    async with website.learner() as other:
        for route in routes:
            status, body = await call(website, other, route, ids)
            if route[2] in OPERATORS:
                assert status == 403, (route, body)
            elif "{" in route[1]:
                assert status == 404, (route, body)
            else:
                assert status < 300 or json.loads(body)["error"]["code"] == "not_found", (route, body)
                assert not [own for own in (SECRET, ada.name, ids["plan"]) if own in body], route

    assert [await call(website, ada, route, ids) for route in reading] == before
    # The same calls work for the owner, so the refusals above were about who asked.
    for route in routes:
        status, body = await call(website, ada, route, ids)
        assert status < 300 or status == REFUSED_TO_THE_OWNER.get(route[2]), (route, body)


async def test_no_route_but_signing_out_answers_without_a_token(website, routes):
    class AnyId(dict):
        def __missing__(self, _name):
            return "1"

    async with website.client() as stranger:
        replies = {
            name: await stranger.request(method, website.url + path.format_map(AnyId()), json={"token": "x"})
            for method, path, name in routes
        }
    assert len(replies) > 30
    assert [name for name, reply in replies.items() if reply.status_code != 401] == ["sign_out"]
