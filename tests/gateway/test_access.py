import datetime as dt
import json
import signal

import pytest
import sqlalchemy as sa
from starlette.datastructures import Headers

from studybus.errors import Misconfigured
from studybus.settings import Settings
from studybus.web_address import WebAddress
from studybus_services.gateway.access.limits import Rate
from studybus_services.gateway.access.origins import check_host, check_origin
from studybus_services.gateway.access.tables import TOKENS
from studybus_services.gateway.problems import Refused
from studybus_services.gateway.settings import GatewaySettings, check
from tests.support.agents import step
from tests.support.bus import eventually
from tests.support.website import events_of, open_website

LOCAL = WebAddress()
ON_A_LAN = WebAddress.read({"STUDYBUS_HOST": "0.0.0.0"})
BEHIND_A_PROXY = WebAddress.read({"STUDYBUS_HOST": "0.0.0.0", "STUDYBUS_PUBLIC_URL": "https://Study.example.org:443/"})


def passes(rule, address, **headers):
    try:
        rule(Headers({name.replace("_", "-"): value for name, value in headers.items()}), address)
    except Refused:
        return False
    return True


@pytest.mark.parametrize(
    ("address", "allowed", "refused"),
    [
        (LOCAL, "localhost:8420 127.0.0.1:9000 [::1]:8420 LOCALHOST", "192.0.2.7 localhost.example 127.0.0.1.example"),
        (LOCAL, "localhost", "a@localhost localhost:80@a.example localhost/a [::1 :8420"),
        (ON_A_LAN, "192.0.2.7:8420 [2001:db8::7] localhost", "elsewhere.example"),
        (BEHIND_A_PROXY, "study.example.org localhost:8420", "192.0.2.7 example.org a.study.example.org"),
    ],
)
def test_only_our_own_names_are_served(address, allowed, refused):
    assert [
        host for host in f"{allowed} {refused}".split() if passes(check_host, address, host=host)
    ] == allowed.split()


def test_only_our_own_page_may_call():
    assert passes(check_origin, LOCAL, host="localhost:8420", origin="http://localhost:8420")
    assert passes(check_origin, BEHIND_A_PROXY, host="localhost:8420", origin="https://study.example.org")
    for origin in ("null", "http://localhost:3000", "https://elsewhere.example", ""):
        assert not passes(check_origin, LOCAL, host="localhost:8420", origin=origin)
    for site in ("cross-site", "same-site"):
        assert not passes(check_origin, LOCAL, host="localhost:8420", sec_fetch_site=site)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"HOST": "0.0.0.0"}, "will not listen on 0.0.0.0 without sign-in"),
        ({"HOST": "::"}, "without sign-in"),
        ({"PUBLIC_URL": "https://study.example.org"}, "without sign-in"),
        ({"AUTH": "token", "PUBLIC_URL": "study.example.org"}, "STUDYBUS_PUBLIC_URL.*whole address"),
        ({"AUTH": "oidc", "OIDC_ISSUER": "https://id.example.org"}, "STUDYBUS_OIDC_AUDIENCE"),
        ({"TRACE_URL": "https://traces.example.org"}, "needs {trace_id}"),
        ({"TRACE_URL": "javascript:{trace_id}"}, "STUDYBUS_TRACE_URL"),
    ],
)
def test_unsafe_or_incomplete_settings_are_refused(values, cause):
    settings = Settings.load({f"STUDYBUS_{name}": value for name, value in values.items()})
    with pytest.raises(Misconfigured, match=cause):
        check(settings.group(GatewaySettings), settings.group(WebAddress))


async def test_the_gateway_does_not_start_on_such_settings(bus):
    with pytest.raises(Misconfigured, match="without sign-in"):
        await open_website(bus, public_url="https://study.example.org")


def test_an_allowance_comes_back_evenly_and_is_each_learners_own():
    now = 0
    rate = Rate(2, "requests", lambda: now)
    rate.spend("ada"), rate.spend("ada"), rate.spend("bo")
    with pytest.raises(Refused, match="Try again in 30 s"):
        rate.spend("ada")
    now = 30
    rate.spend("ada")
    with pytest.raises(Refused):
        rate.spend("ada")


async def test_on_loopback_the_learner_is_me_and_other_sites_are_kept_out(bus):
    handler = signal.getsignal(signal.SIGTERM)
    website = await open_website(bus, requests_per_minute=1, calls_per_minute=4)
    foreign, request = {"Host": "elsewhere.example"}, {"steps": step("echo")}
    assert signal.getsignal(signal.SIGTERM) == handler
    async with website.client() as client:
        assert (await client.get("/session")).json()["learner"] == "me"
        page = await client.get(f"{website.url}/", headers={"Sec-Fetch-Site": "cross-site"})
        assert page.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
        for path, status in {"/": 421, "/api/v1/session": 421, "/healthz": 200, "/readyz": 503}.items():
            assert (await client.get(website.url + path, headers=foreign)).status_code == status
        assert (
            await client.post("/requests", json=request, headers={"Origin": "https://a.example"})
        ).status_code == 403

        await bus.serve_with_core()
        first, second = [await client.post("/requests", json=request) for _ in range(2)]
        assert (first.status_code, second.status_code) == (202, 429)
        assert int(second.headers["retry-after"]) > 0
        assert 429 in [(await client.get("/threads")).status_code for _ in range(6)]


async def test_readiness_fails_without_the_bus_and_streams_end_so_that_pages_catch_up(bus):
    website = await open_website(bus)
    async with website.client() as client, client.stream("GET", "/events") as response:
        events = events_of(response)
        await anext(events)
        bus.nats.kill()
        assert [event async for event in events] == []
        assert (await client.get(f"{website.url}/readyz")).status_code == 503
        assert (await client.get(f"{website.url}/healthz")).status_code == 200
        await bus.nats.start()
        assert (await client.get(f"{website.url}/readyz")).status_code == 503
        await bus.serve_with_core()

        async def is_ready():
            return (await client.get(f"{website.url}/readyz")).status_code == 200

        await eventually(is_ready)


async def test_stopping_ends_open_streams_cleanly(bus):
    website = await open_website(bus, drain_seconds=600)
    async with website.client() as client, client.stream("GET", "/events") as response:
        events = events_of(response)
        await anext(events)
        await website.stop()
        assert [event async for event in events] == []


async def test_a_port_in_use_is_named(bus):
    port = (await open_website(bus)).gateway.port
    with pytest.raises(Misconfigured, match=f"{port}.*STUDYBUS_PORT"):
        await open_website(bus, port=port)


async def test_a_token_is_shown_once_kept_hashed_and_revoked_by_its_id(bus):
    website = await open_website(bus, auth="token")
    secret = (await bus.run("token", "create", "--learner", "ada", "--label", "phone")).stdout.strip()
    [listed] = json.loads((await bus.run("token", "list", "--json")).stdout)
    rows = await website.gateway.db.read(lambda connection: connection.execute(sa.select(TOKENS)).all())
    assert (listed["learner"], listed["label"], len(rows)) == ("ada", "phone", 1)
    assert secret not in str(rows) + str(listed)

    async with website.client() as browser:
        cookie = (await browser.post("/session", json={"token": secret})).headers["set-cookie"].lower()
        assert "httponly" in cookie
        assert "samesite=strict" in cookie
        assert (await browser.get("/session")).json()["learner"] == "ada"
        assert (await bus.run("token", "revoke", listed["id"])).returncode == 0
        assert (await browser.get("/session")).status_code == 401


async def test_a_token_ends_with_its_days_and_its_cookie_is_secure_behind_https(bus):
    website = await open_website(bus, auth="token", public_url="https://study.example.org")
    credentials = {"token": await website.token_for("ada")}
    async with website.client() as client:
        assert "Secure" in (await client.post("/session", json=credentials)).headers["set-cookie"]
        lapse = TOKENS.update().values(expires=dt.datetime.now(dt.UTC))
        await website.gateway.db.write(lambda connection: connection.execute(lapse).close())
        assert (await client.post("/session", json=credentials)).status_code == 401
