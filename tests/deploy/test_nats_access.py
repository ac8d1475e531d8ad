"""The settings for signing in to NATS, each against a real server that demands it."""

import base64
import contextlib
import json
import os
import time

import nkeys
import pytest

import studybus
from studybus.bus.process import Process
from studybus.errors import Misconfigured
from studybus.settings import Settings
from studybus_services.cli.local.nats_server import find_nats_server
from studybus_services.cli.local.ports import free_port, is_listening
from studybus_services.history.service import History
from studybus_services.router.agent import Router
from tests.deploy.programs import attempt, run, running, until
from tests.support.agents import Echo, step
from tests.support.bus import STUDYBUS

PASSWORD = 'authorization { user: studybus, password: "p@ss/word", timeout: 30 }'
SIGNED_IN = {"nats_user": "studybus", "nats_password": "p@ss/word"}


@pytest.fixture
def server(tmp_path):
    """Starts NATS with that configuration. Returns a function from settings to the environment that reaches it."""
    port = free_port()

    def start(config):
        text = f"listen: 127.0.0.1:{port}\njetstream {{ store_dir: data, max_file_store: 1TB }}\n{config}\n"
        (tmp_path / "nats.conf").write_text(text)
        stack.enter_context(running(find_nats_server(), "-c", "nats.conf", log=tmp_path / "log", cwd=tmp_path))
        until(lambda: is_listening(port), 30)
        known = {"home": tmp_path / "home", "nats_url": f"nats://127.0.0.1:{port}"}
        return lambda **more: {f"STUDYBUS_{name.upper()}": str(value) for name, value in (known | more).items()}

    with contextlib.ExitStack() as stack:
        yield start


async def serves(environment):
    settings = Settings.load(environment)
    async with Process([History(), Router(), Echo()], settings), studybus.connect(settings=settings) as client:
        return (await client.ask(steps=step("echo"))).status == "done"


async def refusal(environment):
    with pytest.raises(Misconfigured) as refused:
        async with studybus.connect(settings=Settings.load(environment)):
            pass
    return refused.value.message


def certificate(folder, name):
    """Self-signed, so it is its own authority."""
    files = folder / f"{name}.crt", folder / f"{name}.key"
    kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj", f"/CN={name}"]
    run(
        "openssl",
        "req",
        "-x509",
        *kind,
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-out",
        files[0],
        "-keyout",
        files[1],
    )
    return files


async def test_a_user_and_password(server):
    environment = server(PASSWORD)
    assert await serves(environment(**SIGNED_IN))
    assert "STUDYBUS_NATS_" in await refusal(environment(nats_user="studybus", nats_password="wrong"))


def test_a_service_with_the_wrong_password_says_why_it_is_not_ready(server, tmp_path):
    environment = server(PASSWORD)(nats_user="studybus", nats_password="wrong")
    with running(STUDYBUS, "serve", "critic", log=tmp_path / "critic.log", env=environment, cwd=tmp_path):
        until(lambda: "authorization" in (tmp_path / "critic.log").read_text().lower(), 60)
    assert "wrong" not in (tmp_path / "critic.log").read_text()


async def test_tls_with_a_private_authority_and_a_client_certificate(server, tmp_path):
    (authority, _), (client, key) = certificate(tmp_path, "server"), certificate(tmp_path, "client")
    tls = 'tls { cert_file: "server.crt", key_file: "server.key", ca_file: "client.crt", verify: true, timeout: 30 }'
    environment = server(f"{PASSWORD}\n{tls}")
    identified = SIGNED_IN | {"nats_certificate": client, "nats_key": key}
    assert await serves(environment(nats_ca=authority, **identified))
    assert "certificate" in await refusal(environment(nats_ca=client, **identified))
    assert "STUDYBUS_NATS_CA" in await refusal(environment(nats_ca=key, **identified))
    assert "STUDYBUS_NATS_KEY" in await refusal(environment(nats_ca=authority, nats_certificate=client))
    assert attempt(STUDYBUS, "status", env=environment(nats_ca=authority, **SIGNED_IN), cwd=tmp_path).returncode != 0


async def test_a_credentials_file(server, tmp_path):
    kinds = (nkeys.PREFIX_BYTE_OPERATOR, nkeys.PREFIX_BYTE_ACCOUNT, nkeys.PREFIX_BYTE_ACCOUNT, nkeys.PREFIX_BYTE_USER)
    operator, system, account, user = (nkeys.from_seed(nkeys.encode_seed(os.urandom(32), kind)) for kind in kinds)
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = unlimited | dict.fromkeys(("conn", "imports", "exports", "streams", "consumer", "disk_storage"), -1)
    accounts = {
        system.public_key.decode(): signed(operator, system, type="account", limits=unlimited | {"conn": -1}),
        account.public_key.decode(): signed(operator, account, type="account", limits=limits),
    }
    (tmp_path / "operator.jwt").write_text(signed(operator, operator, type="operator"))
    (tmp_path / "user.creds").write_text(
        f"-----BEGIN NATS USER JWT-----\n{signed(account, user, type='user', **unlimited)}\n"
        f"------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed.decode()}\n------END USER NKEY SEED------\n"
    )
    environment = server(
        f'operator: "operator.jwt"\nsystem_account: {system.public_key.decode()}\n'
        f"resolver: MEMORY\nresolver_preload: {json.dumps(accounts)}"
    )
    assert await serves(environment(nats_credentials=tmp_path / "user.creds"))
    assert "STUDYBUS_NATS_" in await refusal(environment())


def signed(issuer, subject, **claims):
    """A NATS JWT."""

    def encoded(part):
        return base64.urlsafe_b64encode(part if isinstance(part, bytes) else json.dumps(part).encode()).rstrip(b"=")

    body = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode(), "iat": int(time.time())}
    text = encoded({"typ": "JWT", "alg": "ed25519-nkey"}) + b"." + encoded(body | {"nats": claims | {"version": 2}})
    return (text + b"." + encoded(issuer.sign(text))).decode()
