import base64
import datetime as dt
import json

import httpx2
import pytest
import pytest_asyncio

from studybus.agents.service import erase_call
from studybus.contracts import access
from studybus.contracts.records import Nothing
from studybus_services.gateway.access.tables import SESSIONS
from tests.support.campus import OPERATORS, TEACHERS, campus_website, signed_in, way_back
from tests.support.website import open_website

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with campus_website(tmp_path_factory, "history") as running:
        yield running


async def is_in(client):
    return (await client.get("/threads")).status_code == 200


async def names_of(website, *learners):
    return (await website.bus.client.call(access.GET_NAMES, access.NameQuery(learners=learners))).names


@pytest.mark.parametrize(
    ("groups", "roles"), [([], (False, False)), (["choir", TEACHERS], (True, False)), ([OPERATORS], (True, True))]
)
async def test_a_login_gives_a_name_and_the_roles_of_its_groups(website, groups, roles):
    async with signed_in(website, "s1", " Zoë  <b>", groups) as client:
        session = (await client.get("/session")).json()
    assert (session["learner"], session["name"]) == ("s1", "Zoë <b>")
    assert (session["teacher"], session["operator"]) == roles
    assert await names_of(website, "s1", "unknown") == {"s1": "Zoë <b>", "unknown": "unknown"}


async def test_one_replica_finishes_the_login_of_another_and_a_sign_out_holds_on_both(website):
    other = await open_website(website.bus)
    async with website.client() as client:
        back = await way_back(website, client, "s2", place="#/join/AB-12")
        as_by_a_proxy = {"Host": website.url.removeprefix("http://")}
        arrived = await client.get(back.replace(website.url, other.url), headers=as_by_a_proxy)
        assert arrived.headers["location"] == "../#/join/AB-12"
        async with other.client(client.cookies["studybus_token"]) as copy:
            assert await is_in(client)
            assert await is_in(copy)
            await client.delete("/session")
            assert not await is_in(copy)
    await other.stop()


async def test_a_login_cannot_be_finished_in_another_browser(website):
    async with website.client() as first, website.client() as second:
        await way_back(website, second, "s4")
        arrived = await second.get(await way_back(website, first, "s3"))
        assert arrived.headers["location"] == "../?login=lapsed"
        assert not await is_in(second)


@pytest.mark.parametrize("spoilt", ["nonce", "code_verifier"])
async def test_a_code_is_good_only_with_the_nonce_and_verifier_that_asked_for_it(website, spoilt):
    async with website.client() as client:
        back = await way_back(website, client, "s5")
        name = f"studybus_login_{httpx2.URL(back).params['state']}"
        attempt = json.loads(base64.urlsafe_b64decode(client.cookies[name] + "==")) | {spoilt: "x" * 48}
        cookie = base64.urlsafe_b64encode(json.dumps(attempt).encode()).decode()
        arrived = await client.get(back, headers={"Cookie": f"{name}={cookie}"})
        assert arrived.headers["location"] == "../?login=refused"
        assert not await is_in(client)


async def test_a_login_leads_back_only_to_the_page(website):
    async with website.client() as client:
        arrived = await client.get(await way_back(website, client, "s6", place="//elsewhere.example"))
    assert arrived.headers["location"] == "../"


async def test_a_session_ends_in_time(website):
    async with signed_in(website, "s7") as client:
        ageing = SESSIONS.update().where(SESSIONS.c.learner == "s7").values(expires=dt.datetime.now(dt.UTC))
        assert await is_in(client)
        await website.gateway.db.write(lambda connection: connection.execute(ageing).close())
        assert not await is_in(client)


async def test_erasure_takes_the_name_and_the_session(website):
    async with signed_in(website, "s8", "Student Eight") as client:
        await client.bus.call(erase_call("gateway"), Nothing())
        assert not await is_in(client)
    assert await names_of(website, "s8") == {"s8": "s8"}


async def test_a_sign_in_token_works_beside_the_login(website):
    async with website.learner() as client:
        assert await is_in(client)
