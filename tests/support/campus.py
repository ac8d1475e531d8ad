"""The gateway with its login, against a real OpenID provider on loopback."""

import asyncio
import contextlib
import os
import shutil
from pathlib import Path

import pytest

from tests.support.bus import ROOT, Bus
from tests.support.website import open_website

MODULES = ROOT / ".tools" / "oidc-provider" / "node_modules"
TEACHERS, OPERATORS = "staff", "computing"


@contextlib.asynccontextmanager
async def campus_website(folders, *services, **settings):
    """As `shared_website`. It also has the provider's address, `issuer`."""
    if not (shutil.which("node") and MODULES.is_dir()):
        missing = "oidc-provider is not installed: run scripts/test-tools.sh"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    provider = await asyncio.create_subprocess_exec(
        "node",
        Path(__file__).with_name("provider.cjs"),
        env=os.environ | {"NODE_PATH": str(MODULES)},
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        issuer = (await provider.stdout.readline()).decode().strip()
        login = {"auth": "oidc", "oidc_issuer": issuer, "oidc_client_id": "studybus"}
        login |= {"oidc_client_secret": "not-a-secret"}
        login |= {"oidc_teacher_groups": TEACHERS, "oidc_operator_groups": OPERATORS}
        async with Bus(folders.mktemp("campus")) as bus:
            website = await open_website(bus, *services, **login | settings)
            website.issuer = issuer
            provider.stdin.write(f"{website.url}\n".encode())
            assert await provider.stdout.readline() == b"ready\n"
            yield website
    finally:
        provider.stdin.close()
        await provider.wait()


async def sign_in(page, account, name="", groups=(), at="/"):
    """Takes a browser from `at` through the provider and back. `account` becomes the learner's id."""
    await page.goto(at)
    await page.get_by_role("button", name="Sign in with your school account").click()
    for label, value in {"Account": account, "Name": name, "Groups": ",".join(groups)}.items():
        await page.get_by_label(label, exact=True).fill(value)
    await page.get_by_role("button", name="Continue").click()
    await page.locator("#app.shell").wait_for()


async def way_back(website, client, account, name="", groups=(), place=""):
    """Without a browser: the address to which the provider sends `client` once it has signed in there."""
    begun = (await client.post(f"{website.url}/auth/login", json={"place": place})).raise_for_status()
    form = await client.get(begun.json()["url"], follow_redirects=True)
    told = await client.post(form.url, data={"sub": account, "name": name, "groups": ",".join(groups)})
    return (await client.get(told.headers["location"])).headers["location"]


@contextlib.asynccontextmanager
async def signed_in(website, account, name="", groups=()):
    """An HTTP client with a session. It also has the learner's `bus`."""
    async with website.client() as client:
        await client.get(await way_back(website, client, account, name, groups))
        client.bus = website.bus.client.for_learner(account)
        yield client
