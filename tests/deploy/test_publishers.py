"""The supplied permission set, on a real server: an outside publisher is kept to its own learner."""

import contextlib
import json
import re
import shutil

import nats
import pytest

from studybus.bus import streams, subjects
from studybus_services.cli.local.nats_server import find_nats_server
from studybus_services.cli.local.ports import free_port, is_listening
from studybus_services.gateway.service import Gateway
from tests.deploy.programs import DEPLOY, running
from tests.support.agents import Echo, step
from tests.support.bus import Bus, eventually


class SuppliedServer:
    """The deployment's configuration, with the example publisher admitted as its comment says."""

    def __init__(self, folder):
        self.folder, self.port, self._running = folder, free_port(), contextlib.ExitStack()
        self.kill = self._running.close

    async def start(self):
        shutil.copytree(DEPLOY / "base/nats", self.folder)
        config, publishers = self.folder / "server.conf", self.folder / "publishers.conf"
        publishers.write_text(re.sub(r"(?m)^# (?=PUBLISHER|  |})", "", publishers.read_text()))
        text = config.read_text().replace("0.0.0.0:4222", f"127.0.0.1:{self.port}")
        config.write_text(text.replace("0.0.0.0:8222", "127.0.0.1:-1").replace("/data", str(self.folder)))
        passwords = {"NATS_PASSWORD": "services", "ALICE_PASSWORD": "hers"}
        self._running.enter_context(running(find_nats_server(), "-c", config, log=self.folder / "log", env=passwords))
        await eventually(lambda: is_listening(self.port))


@pytest.fixture
async def bus(tmp_path):
    supplied = Bus(tmp_path)
    supplied.nats = SuppliedServer(tmp_path / "nats")
    supplied.configure(
        nats_url=f"nats://127.0.0.1:{supplied.nats.port}", nats_user="studybus", nats_password="services", port=0
    )
    async with supplied:
        await supplied.serve_with_core(Echo(), Gateway())
        yield supplied


@pytest.fixture
async def alice(bus):
    """Her connection. `refusals` holds what the server has objected to."""

    async def refused(error):
        connection.refusals.append(str(error))

    connection = await nats.connect(bus.settings.nats_url, user="alice", password="hers", error_cb=refused)
    connection.refusals = []
    yield connection
    await connection.close()


def request(name):
    return json.dumps({"id": name, "steps": step("echo")}).encode()


async def finish(alice, name, headers=None):
    finished = await alice.subscribe(subjects.events("alice", name, "finished"))
    ack = await alice.jetstream().publish(subjects.requests("alice"), request(name), headers=headers, timeout=30)
    assert ack.stream == streams.REQUESTS
    return json.loads((await finished.next_msg(60)).data)


async def test_a_publisher_asks_hears_replays_and_controls_for_its_learner(alice):
    assert (await finish(alice, "r1"))["status"] == "done"
    replayed = json.loads((await alice.request(subjects.replay("alice", "r1"), b"", 30)).data)
    assert (replayed[0]["type"], replayed[-1]["type"]) == ("accepted", "finished")
    ack = await alice.jetstream().publish(subjects.control("alice", "r1"), b'{"action": "cancel"}', timeout=30)
    assert ack.stream == streams.CONTROLS
    assert alice.refusals == []


async def test_a_publishers_calls_see_its_own_learner_alone(bus, alice):
    await bus.client.for_learner("bob").ask(thread="his", steps=step("echo"))
    hers = (await finish(alice, "r1"))["thread"]
    listed = json.loads((await alice.request(subjects.public_call("alice", "list-threads"), b"", 30)).data)
    assert [thread["id"] for thread in listed["threads"]] == [hers]
    his = await alice.request(subjects.public_call("alice", "get-thread"), b'{"thread": "his"}', 30)
    assert json.loads(his.data)["error"]["code"] == "not_found"


async def test_a_publisher_is_refused_other_learners_the_handoffs_and_the_streams(alice):
    internal = [subjects.handoffs("tutor"), subjects.call("history", "threads", "alice"), "$JS.API.INFO"]
    sent = [subjects.requests("bob"), subjects.control("bob", "r"), subjects.replay("bob", "r"), *internal]
    sent += [subjects.public_call("bob", "list-threads"), subjects.public_call("alice", "bob.list-threads")]
    sent += [subjects.events("alice", "r", "finished"), f"$KV.{streams.ENDED}.alice.r"]
    heard = [">", subjects.events("*", "*", "*"), subjects.events("bob", "r", "*"), subjects.deliveries("*"), *internal]
    for subject in sent:
        await alice.publish(subject, b"{}")
    for subject in heard:
        await alice.subscribe(subject)
    await alice.request(subjects.replay("alice", "none"), b"", 30)
    assert alice.refusals == [
        *(f'nats: permissions violation for publish to "{subject.lower()}"' for subject in sent),
        *(f'nats: permissions violation for subscription to "{subject.lower()}"' for subject in heard),
    ]


async def test_a_publishers_inboxes_hold_nobody_elses_replies(bus, alice):
    inboxes = await alice.subscribe("_INBOX.>")
    await alice.publish(subjects.replay("alice", "none"), b"", reply="_INBOX.first")
    assert (await inboxes.next_msg(30)).subject == "_INBOX.first"
    await bus.client.for_learner("bob").ask(id="r1", steps=step("echo"))
    await bus.client.for_learner("bob").replay("r1")
    await alice.publish(subjects.replay("alice", "none"), b"", reply="_INBOX.second")
    assert (await inboxes.next_msg(30)).subject == "_INBOX.second"


@pytest.mark.parametrize("reply", [subjects.handoffs("nobody"), subjects.requests("bob")])
async def test_a_reply_subject_does_not_carry_an_answer_onto_the_services_subjects(bus, alice, reply):
    inside = await bus.client.link.connection.subscribe(reply)
    await bus.client.threads()
    await alice.publish(subjects.replay("alice", "none"), b"", reply=reply)
    await alice.publish(subjects.requests("alice"), request("r1"), reply=reply)
    await alice.publish(subjects.public_call("alice", "none"), b"", reply=reply)
    await alice.request(subjects.public_call("alice", "none"), b"", 30)
    await finish(alice, "r2")
    await bus.client.threads()
    assert inside.pending_msgs == 0
    # From within the services' account the same message does get through.
    await bus.client.link.connection.publish(subjects.replay("alice", "none"), reply=reply)
    assert (await inside.next_msg(30)).data == b"[]"


async def test_a_header_does_not_fetch_another_learners_upload(bus, alice, tmp_path):
    (tmp_path / "body").write_bytes(request("r1"))
    with (tmp_path / "body").open("rb") as body:
        blob = await bus.client.blobs.put("bob", body)
    for number, name in enumerate((blob, f"../bob/{blob}")):
        headers = {subjects.PAYLOAD: name, subjects.MESSAGE_ID: f"alice/p{number}"}
        assert (await finish(alice, f"p{number}", headers))["error"]["code"] == "invalid_request"


async def test_a_header_does_not_empty_the_stream(bus, alice):
    await finish(alice, "r1")
    with pytest.raises(nats.js.errors.APIError, match="rollup not permitted"):
        await finish(alice, "r2", {"Nats-Rollup": "all"})
    assert (await bus.client.link.js.stream_info(streams.REQUESTS)).state.messages == 1


async def test_known_limit_message_ids_are_shared_between_learners(bus, alice):
    """docs/deploying.md tells publishers to choose ids that cannot be guessed."""
    headers = {subjects.MESSAGE_ID: "bob/r1"}
    await finish(alice, "r1", headers)
    assert (await bus.client.link.js.publish(subjects.requests("bob"), request("r1"), headers=headers)).duplicate
