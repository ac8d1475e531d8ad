"""As a program in another language sees them: plain JSON on the documented subjects."""

import asyncio
import base64
import json
import random
import shutil
import subprocess
import uuid

import jsonschema
import pytest
import pytest_asyncio

from scripts.write_contract import schemas
from studybus import sample
from studybus.contracts.public_calls import PUBLIC_CALLS
from studybus_services.gateway import public_calls
from tests.support.bus import ROOT
from tests.support.website import STUDY_SERVICES, pdf_of, shared_website

pytestmark = pytest.mark.asyncio(loop_scope="module")
SCHEMAS = schemas()
CHAPTER = {"name": "cells.md", "text": sample.CHAPTER.read_text(encoding="utf-8")}


class Caller:
    def __init__(self, bus):
        self.client = bus.client.for_learner(uuid.uuid4().hex)

    async def raw(self, call, body):
        subject = f"studybus.v1.calls.{self.client.learner}.{call}"
        return json.loads((await self.client.link.connection.request(subject, body, 90)).data)

    async def __call__(self, call, /, **body):
        reply = await self.raw(call, json.dumps(body).encode())
        if "error" not in reply:
            jsonschema.validate({call: body}, SCHEMAS["calls.json"], _Unchecked)
        jsonschema.validate(reply if "error" in reply else {call: reply}, SCHEMAS["replies.json"], _Unchecked)
        return reply

    async def make(self, **step):
        await self("add-document", **CHAPTER)
        return (await self.client.ask(steps=[step], thread="t")).artifacts[0]


_Unchecked = jsonschema.validators.extend(jsonschema.Draft202012Validator)
_Unchecked.check_schema = lambda _schema: None  # It is slow, and the contracts' tests do it.


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def served(tmp_path_factory):
    async with shared_website(tmp_path_factory, *STUDY_SERVICES, max_file_mb=1) as website:
        yield website.bus


@pytest.fixture
def call(served):
    return Caller(served)


def packed(content):
    return base64.encodebytes(content).decode()


async def test_a_document_is_added_once_and_found_by_its_learner_alone(served, call):
    new = {"name": "marées.md", "text": "# Tides\n\nThe Moon pulls the sea — twice a day.", "course": "Earth"}
    assert [(await call("add-document", **new))["change"] for _ in range(2)] == ["added", "unchanged"]
    assert [each["name"] for each in (await call("list-documents", course="Earth"))["documents"]] == ["marées.md"]
    assert "sea — twice" in (await call("search", query="moon"))["hits"][0]["passage"]["text"]
    assert (await call("search", query="moon", course="Art"))["hits"] == []
    assert await Caller(served).raw("list-documents", b"") == {"documents": []}


async def test_a_file_comes_whole_or_in_parts_that_are_its_learners_own(served, call):
    content = pdf_of("Glaciers carve valleys.")
    parts = [(await call("upload-part", base64=packed(each)))["part"] for each in (content[:500], content[500:])]
    sent = [{"parts": parts}, {"parts": parts}, {"base64": packed(content)}]
    changes = [(await call("add-document", name="ice.pdf", **each))["change"] for each in sent]
    assert changes == ["added", "unchanged", "unchanged"]
    assert (await Caller(served)("add-document", name="ice.pdf", parts=parts))["error"]["code"] == "not_found"


async def test_parts_cannot_pass_the_limit_on_a_file(call):
    part = (await call("upload-part", base64=packed(random.Random(1).randbytes(400_000))))["part"]
    assert "limit of 1 MB" in (await call("add-document", name="a.pdf", parts=[part] * 2000))["error"]["message"]


async def test_an_answer_and_a_review_count_once_however_often_they_are_sent(served, call):
    quiz = await call.make(agent="quiz", count=2)
    right, wrong = "ABCD"[quiz.questions[0].answer_index], "ABCD"[quiz.questions[1].answer_index - 1]
    assert (await call("answer", quiz=quiz.id, number=1, choice=right, attempt="a"))["correct"] is True
    first, again = [await call("answer", quiz=quiz.id, number=2, choice=wrong, attempt="b") for _ in range(2)]
    assert (first, first["correct"], first["score"]["answered"]) == (again, False, 2)
    stranger = await Caller(served)("answer", quiz=quiz.id, number=1, choice="A", attempt="a")
    assert stranger["error"]["code"] == "not_found"

    (card,) = (await call("list-cards", timezone="Asia/Tokyo"))["cards"]
    reviews = [(await call("review-card", card=card["id"], rating="good", attempt=each))["reviews"] for each in "aab"]
    assert [count - card["reviews"] for count in reviews] == [1, 1, 2]


async def test_no_call_gives_an_exams_keys_before_it_is_handed_in(call):
    exam = await call.make(agent="quiz", count=3, minutes=10, forms=["choice"])
    held = await call("answer", quiz=exam.id, number=1, choice="A", attempt="a")
    assert (held["correct"], held["answer_index"], held["answer"], held["citations"]) == (None, -1, "", [])
    (shown,) = (await call("get-thread", thread="t"))["exchanges"][0]["finished"]["artifacts"]
    assert {(each["answer_index"], each["explanation"]) for each in shown["questions"]} == {(-1, "")}
    assert (await call("list-cards"))["cards"] == []
    first, again = [await call("hand-in", quiz=exam.id) for _ in range(2)]
    assert first["score"] == again["score"]
    assert min(each["answer_index"] for each in first["questions"]) >= 0


async def test_a_member_gets_an_assigned_quizs_keys_only_by_answering(served, call):
    teacher = Caller(served)
    await call.client.classes.join((await teacher.client.classes.create("Biology")).code)
    await teacher("add-document", **CHAPTER, course="Biology")
    (quiz,) = (await teacher.client.ask(steps=[{"agent": "quiz", "count": 2}], thread="t", course="Biology")).artifacts
    await teacher.client.assignments.assign("Biology", quiz.id)
    first, second = quiz.questions
    graded = await call("answer", quiz=quiz.id, number=1, choice="ABCD"[first.answer_index - 1], attempt="a")
    assert graded["answer"] == first.key
    assert (await call("get-thread", thread="t"))["error"]["code"] == "not_found"
    assert "error" in await call("hand-in", quiz=quiz.id)
    assert [card["id"] for card in (await call("list-cards"))["cards"]] == [graded["card"]]
    assert second.explanation not in json.dumps(graded, ensure_ascii=False)


async def test_a_task_is_ticked_and_unticked(call):
    await call.make(agent="planner", days=5)
    task = (await call("list-plans"))["plans"][0]["plan"]["weeks"][0]["tasks"][0]["id"]
    ticks = [await call("tick-task", task=task, **more) for more in ({}, {}, {"completed": False})]
    assert [each["task"]["completed"] for each in ticks] == [True, True, False]


async def test_a_long_thread_comes_in_pages(call, monkeypatch):
    for name in "abc":
        await call.client.ask(id=name, thread="t", steps=[{"agent": "tutor", "topic": "ice"}])
    assert [each["id"] for each in (await call("list-threads"))["threads"]] == ["t"]
    assert len((await call("get-thread", thread="t"))["exchanges"]) == 3
    monkeypatch.setattr(public_calls, "_PAGE_BYTES", 100)
    pages = [await call("get-thread", thread="t", offset=offset) for offset in range(4)]
    assert [[each["request"] for each in page["exchanges"]] for page in pages] == [["a"], ["b"], ["c"], []]
    assert {page["total"] for page in pages} == {3}
    monkeypatch.setattr(public_calls, "MAX_BODY_BYTES", 100)
    assert (await call("get-thread", thread="t"))["error"]["code"] == "too_large"


@pytest.mark.parametrize(
    ("name", "body", "code", "cause"),
    [
        ("erase", b"{}", "not_found", "add-document"),
        ("search", b"moon", "invalid_request", "JSON"),
        ("search", b'{"query": "\xff"}', "invalid_request", "JSON"),
        ("search", b'{"query": "moon", "learner": "bob"}', "invalid_request", "learner: unknown field"),
        ("answer", b'{"quiz": "q", "number": 1, "choice": "A"}', "invalid_request", "attempt"),
        ("add-document", b'{"name": "a.md"}', "invalid_request", "exactly one"),
        ("add-document", b'{"name": "a.md", "base64": "no!"}', "invalid_request", "not base64"),
        ("add-document", b'{"name": "a.md", "text": ""}', "unreadable", "a.md"),
        ("list-cards", b'{"timezone": "Mars"}', "invalid_request", "timezone"),
        ("list-threads", b'{"before": "0001-01-01T00:00:00+01:00"}', "invalid_request", "before"),
        ("get-thread", b'{"thread": "none"}', "not_found", "thread"),
        ("tick-task", b'{"task": "none"}', "not_found", "task"),
    ],
)
async def test_a_mistake_is_named(call, name, body, code, cause):
    error = (await call.raw(name, body))["error"]
    assert error["code"] == code
    assert cause in error["message"]


async def test_no_reply_can_be_taken_for_an_error():
    assert [name for name, (_, reply) in PUBLIC_CALLS.items() if "error" in reply.model_fields] == []


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
async def test_the_node_examples_add_ask_and_answer(served, tmp_path):
    folder = shutil.copytree(ROOT / "examples/node", tmp_path / "node", ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"], cwd=folder, check=True)

    async def node(script, *arguments, typed=""):
        command, options = ["node", script, served.nats.url, *arguments], {"capture_output": True, "encoding": "utf-8"}
        done = await asyncio.to_thread(subprocess.run, command, cwd=folder, input=typed, timeout=90, **options)
        assert done.returncode == 0, done.stderr
        return done

    # Long enough to go in parts.
    (folder / "cells.md").write_text(CHAPTER["text"] + "\n" * 600_000, encoding="utf-8")
    shown = (await node("study.js", "cells.md", "cells", typed="A\nb\n")).stdout
    (thread,) = await served.client.threads()
    (quiz,) = (await served.client.thread(thread.id)).exchanges[0].finished.artifacts
    state = await served.client.study.quiz_state(quiz.id)
    assert [each.chosen_index for each in state.answers] == [0, 1]
    assert shown.startswith(f"cells.md: added\n{quiz.questions[0].question}")
    assert shown.endswith(f"{state.score.correct} of 2\n")

    first, again = [await node("ask.js", "What is osmosis?", "from-node") for _ in range(2)]
    assert "tutor is working" in first.stderr
    assert "water" in json.loads(first.stdout)["artifacts"][0]["text"]
    assert json.loads(again.stdout)["artifacts"] == json.loads(first.stdout)["artifacts"]
