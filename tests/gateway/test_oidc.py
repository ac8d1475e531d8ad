import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from studybus.contracts.access import GET_NAMES, NameQuery
from studybus.contracts.records import is_id
from studybus.errors import Unavailable
from studybus_services.gateway.access.oidc import Provider, identity_in, learner_named
from studybus_services.gateway.settings import GatewaySettings
from tests.support.website import open_website

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class Issuer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Pages)
        self.url = f"http://127.0.0.1:{self.server_port}"
        key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "one"}
        self.pages = {"/.well-known/openid-configuration": {"jwks_uri": f"{self.url}/keys"}, "/keys": {"keys": [key]}}

    def token(self, key=KEY, algorithm="RS256", kid="one", **changes):
        claims = {"iss": self.url, "aud": "studybus", "sub": "ada", "exp": time.time() + 600} | changes
        return jwt.encode({name: v for name, v in claims.items() if v is not None}, key, algorithm, {"kid": kid})

    def provider(self, claim="sub"):
        values = {"ISSUER": self.url, "AUDIENCE": "studybus", "CLAIM": claim}
        return Provider(GatewaySettings.read({f"STUDYBUS_OIDC_{name}": value for name, value in values.items()}))


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        named = self.headers["User-Agent"].startswith("studybus/")
        self.send_response(403 if not named else 200 if self.path in self.server.pages else 503)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.pages.get(self.path)).encode())


@pytest.fixture
def issuer():
    with Issuer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


async def test_a_providers_token_signs_its_subject_in(bus, issuer):
    website = await open_website(bus, auth="oidc", oidc_issuer=issuer.url, oidc_audience="studybus")
    async with website.client(issuer.token()) as ada, website.client(issuer.token(OTHER_KEY)) as forger:
        assert (await ada.get("/session")).json()["learner"] == "ada"
        assert (await forger.get("/session")).status_code == 401
        async with website.client(issuer.token(given_name="Ada", family_name="L")) as named:
            await named.get("/session")
        await ada.get("/session")  # A token with no name does not take it away.
    assert (await bus.client.call(GET_NAMES, NameQuery())).names == {"ada": "Ada L"}


@pytest.mark.parametrize(
    "changes",
    [
        {"exp": 1},
        {"exp": None},
        {"nbf": 2**33},
        {"aud": "another-application"},
        {"aud": None},
        {"iss": "https://elsewhere.example"},
        {"sub": None},
        {"kid": "unknown"},
        {"key": OTHER_KEY},
        {"key": None, "algorithm": "none"},
        {"key": "s" * 32, "algorithm": "HS256"},
        {"key": ec.generate_private_key(ec.SECP256R1()), "algorithm": "ES256"},
    ],
)
async def test_a_token_that_is_not_for_us_now_is_refused(issuer, changes):
    assert await issuer.provider().holder(issuer.token(**changes)) is None


@pytest.mark.parametrize("token", ["x", "a.b.c", "é.é.é", "W10.e30.", "eyJhbGciOltdfQ.e30."])
async def test_what_is_no_token_is_refused(issuer, token):
    assert await issuer.provider().holder(token) is None


async def test_an_address_names_a_learner_only_once_it_is_verified(issuer):
    provider = issuer.provider("email")
    assert await provider.holder(issuer.token(email="ada@example.org", email_verified=False)) is None
    assert is_id((await provider.holder(issuer.token(email="ada@example.org", email_verified=True))).learner)


def test_nobody_can_take_the_name_that_another_was_given():
    given = learner_named("ada@example.org")
    assert learner_named(given) != given


@pytest.mark.parametrize("page", ["/keys", "/.well-known/openid-configuration"])
async def test_a_provider_that_is_down_signs_nobody_out(issuer, page):
    provider, content = issuer.provider(), issuer.pages.pop(page)
    with pytest.raises(Unavailable):
        await provider.holder(issuer.token())
    issuer.pages[page] = content
    assert (await provider.holder(issuer.token())).learner == "ada"


@pytest.mark.parametrize(
    ("claim", "claims", "groups"),
    [
        ("groups", {"groups": ["staff", "choir", {}]}, {"staff"}),
        ("groups", {"groups": "staff"}, {"staff"}),
        ("groups", {"groups": "staff-in-training"}, set()),
        ("realm_access.roles", {"realm_access": {"roles": ["staff"]}}, {"staff"}),
        ("realm_access.roles", {"realm_access": "staff"}, set()),
        ("https://example.org/groups", {"https://example.org/groups": ["staff"]}, {"staff"}),
    ],
)
def test_groups_are_read_as_providers_write_them(claim, claims, groups):
    values = {"STUDYBUS_OIDC_GROUPS_CLAIM": claim, "STUDYBUS_OIDC_TEACHER_GROUPS": "tutors, staff"}
    assert identity_in({"sub": "ada"} | claims, GatewaySettings.read(values)).groups == groups
