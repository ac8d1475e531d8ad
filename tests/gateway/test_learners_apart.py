"""Every route of the OpenAPI document is called by those who should get nothing from it, or only a class's share."""

import contextlib
import io

import pytest
import pytest_asyncio
from PIL import Image

from studybus import sample
from tests.gateway.route_cases import BODIES, CASES
from tests.library.decks import deck_with_a_picture
from tests.support.agents import step
from tests.support.bus import eventually
from tests.support.speech import hear_as
from tests.support.website import events_of, finish, pdf_of, upload

pytestmark = pytest.mark.asyncio(loop_scope="module")
SECRET, COURSE, CHAPTER = "zanzibar", "Seashores", "handout.md"
Image.new("L", (8, 8)).save(_picture := io.BytesIO(), "PNG")
CONTENTS = {"upload_image": _picture.getvalue(), "import_cards": b"Ebb\tA falling tide\nFlood\tA rising tide\n"}
QUERIES = {"rename_course": {"course": COURSE}, "find_passage": {"quote": "membrane"}}
# What takes away the ground of other routes comes after them.
LAST = ("withdraw_assignment", "delete_assignment", "remove_member", "delete_class", "leave_class", "sign_out")


@pytest_asyncio.fixture(loop_scope="module")
async def routes(website):
    async with website.client() as client:
        paths = (await client.get(f"{website.url}/openapi.json")).json()["paths"]
    found = [
        (method, path, about["operationId"]) for path, methods in paths.items() for method, about in methods.items()
    ]
    return sorted(found, key=lambda route: (LAST.index(route[2]) if route[2] in LAST else -1, route[0] == "delete"))


async def belongings(owner):
    """Gives the owner one of everything, and names each by its path parameter. The documents are in COURSE."""
    added = await upload(owner, CHAPTER, sample.CHAPTER.read_bytes(), course=COURSE)
    [quiz] = (await finish(owner, thread=SECRET, course=COURSE, steps=step("quiz", count=2)))["artifacts"]
    [plan] = (await finish(owner, text="My exam is in 9 days. Make me a study plan"))["artifacts"]
    await owner.post("/requests", json={"id": "paused", "thread": SECRET, "steps": step("careful", text=SECRET)})

    async def has_settled():
        states = [getattr(event, "state", None) for event in await owner.bus.replay("paused")]
        return "pending" in states and states.count("done") == 2

    await eventually(has_settled)
    files = {"get_page": ("a.pdf", pdf_of("Tides rise.")), "play_recording": ("a.mp3", b"sound")}
    files |= {"list_figures": ("a.pptx", deck_with_a_picture()), "undo_replacement": ("a.md", b"Tides fall.")}
    await upload(owner, "a.md", SECRET.encode(), course=COURSE)
    await upload(owner, f"{SECRET}.md", b"Tides turn.", course=SECRET)
    await upload(owner, f"{SECRET} paper.md", b"Why do tides rise?", course=COURSE, role="exam")
    own = {name: (await upload(owner, *file, course=COURSE)).json()["document"]["id"] for name, file in files.items()}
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
        "image": (await owner.post("/images", content=CONTENTS["upload_image"])).json()["id"],
        "card": (await owner.post("/cards", json={"front": SECRET, "back": SECRET})).json()["id"],
        "plan": plan["id"],
        "task": next(t["id"] for week in plan["weeks"] for t in week["tasks"] if t["activity"] == "practice"),
        "fact": (await owner.bus.memory())[0].id,
    }


async def call(website, client, route, ids):
    """The status, with 200 for any success, and the body or a stream's first event."""
    method, path, name = route
    own = {
        "sign_in": {"token": client.token},
        "send_request": {"thread": "mine", "steps": step("echo")},
        "rename_course": {"name": COURSE},
        "mark_member": {"member": ids["member"], "marks": 0.5},
        **{each: {"code": ids["old code"]} for each in ("read_invitation", "join_class")},
        **{each: {"quiz": ids["quiz"]} for each in ("draft_assignment", "assign_quiz")},
    }
    sending = {"json": (BODIES | own).get(name), "params": QUERIES.get(name, {"name": "mine.txt"})}
    sending = {"content": CONTENTS[name]} if name in CONTENTS else sending
    ids = ids | {"document": ids["documents"].get(name, ids["document"])}
    async with client.stream(method, website.url + path.format(**ids), **sending) as reply:
        status = 200 if reply.is_success else reply.status_code
        if "{" in path:
            assert "no-store" in reply.headers["cache-control"], route
        if "event-stream" in reply.headers.get("content-type", ""):
            return status, str(await anext(events_of(reply)))
        return status, (await reply.aread()).decode(errors="replace")


async def read_all(website, client, routes, ids):
    reading = [route for route in routes if route[0] == "get" and not route[2].startswith("export_")]
    return {route[2]: await call(website, client, route, ids) for route in reading}


async def test_every_route_has_a_case(routes):
    assert {name for _, _, name in routes} == set(CASES), "Say in route_cases.py who may use the route"


async def test_every_route_as_an_outsider_a_member_and_a_former_member(website, routes, monkeypatch):
    hear_as(monkeypatch, 5, (0, 5, "Dunes move."))
    async with contextlib.AsyncExitStack() as stack:
        teacher, outsider, left, removed, member, classmate = [
            await stack.enter_async_context(website.learner()) for _ in range(6)
        ]
        ids, taught = await belongings(teacher), await teacher.bus.classes.create(COURSE)
        ids |= {"class_id": taught.id, "member": classmate.name, "old code": taught.code}
        await teacher.bus.assignments.assign(COURSE, ids["quiz"])
        for learner in (left, removed, member, classmate):
            await learner.bus.classes.join(taught.code)
        await classmate.bus.study.answer(ids["quiz"], 1, "A")
        for learner in (left, removed):  # So that whatever could remember them does.
            assert CHAPTER in (await read_all(website, learner, routes, ids))["list_documents"][1]
        await left.bus.classes.leave(COURSE)
        code = (await teacher.bus.classes.renew(COURSE)).code
        await teacher.bus.classes.remove(COURSE, removed.name)  # After renewing, which clears away removed members.

        before, faults = await read_all(website, teacher, routes, ids), []
        private = (SECRET, ids["plan"], code, classmate.name)
        of_the_class = (COURSE, CHAPTER, teacher.name, ids["quiz"], taught.id)

        async def try_all(learner, role, unseen):
            for route in routes:
                status, body = await call(website, learner, route, ids)
                leaked = [each for each in unseen if each in body and status == 200]
                if leaked or status != getattr(CASES[route[2]], role):
                    faults.append((role, route[2], status, leaked, body[:200]))

        for learner, role in ((outsider, "outsider"), (left, "former"), (removed, "former")):
            await try_all(learner, role, private + of_the_class)
        assert await read_all(website, teacher, routes, ids) == before
        material = await teacher.bus.documents.list()
        await try_all(member, "member", private)
        assert await teacher.bus.documents.list() == material
        # The same calls work for the teacher, so the refusals were about who asked.
        await try_all(teacher, "teacher", ())
        assert faults == []


async def test_a_teacher_reaches_nothing_of_a_member_who_keeps_it_all_on_leaving(website, routes, ada, monkeypatch):
    hear_as(monkeypatch, 5, (0, 5, "Dunes move."))
    ids = await belongings(ada)
    async with website.learner() as teacher:
        taught = await teacher.bus.classes.create(COURSE)
        await ada.bus.classes.join(taught.code)
        ids |= {"class_id": taught.id, "member": ada.name, "old code": ""}
        before = await read_all(website, ada, routes, ids)
        for route in routes:
            if "{class_id}" not in route[1] or route[0] == "get":
                status, body = await call(website, teacher, route, ids)
                assert status == 404 or "{" not in route[1] or "{class_id}" in route[1], (route, body)
                assert status != 200 or not [own for own in (SECRET, CHAPTER, ids["plan"]) if own in body], route
        assert await read_all(website, ada, routes, ids) == before
    await ada.bus.classes.leave(COURSE)
    after = await read_all(website, ada, routes, ids)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"list_classes", "list_courses", "get_class", "list_members", "get_class_report"}


async def test_no_route_but_signing_out_answers_without_a_token(website, routes):
    class AnyId(dict):
        def __missing__(self, _name):
            return "1"

    async with website.client() as stranger:
        replies = {
            name: await stranger.request(method, website.url + path.format_map(AnyId()), json={"token": "x"})
            for method, path, name in routes
            if path.startswith("/api/")
        }
    assert len(replies) > 30
    assert [name for name, reply in replies.items() if reply.status_code != 401] == ["sign_out"]
