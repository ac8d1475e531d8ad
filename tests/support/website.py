"""The gateway on a real bus, and learners who call it."""

import asyncio
import contextlib
import io
import json
import uuid
from collections import defaultdict

import httpx2
from pydantic import BaseModel
from reportlab.pdfgen.canvas import Canvas

from studybus import Agent, Artifact, Reply
from studybus.agents.outcomes import Finish, RunStep
from studybus.contracts import access
from studybus.contracts.records import Nothing
from studybus.contracts.requests import Step
from studybus.registry import find_service
from studybus_services.gateway.service import Gateway
from tests.support.bus import Bus

STUDY_SERVICES = ("history", "router", "library", "tutor", "quiz", "planner", "critic", "reviewer")


class Website:
    def __init__(self, bus, gateway):
        self.bus, self.gateway = bus, gateway
        self.url = f"http://127.0.0.1:{gateway.port}"

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx2.AsyncClient(
            base_url=f"{self.url}/api/v1", headers=headers, timeout=90, trust_env=False, verify=False
        )

    async def token_for(self, learner):
        secret = access.new_secret()
        new = access.NewToken(digest=access.digest_of(secret))
        await self.bus.client.for_learner(learner).call(access.CREATE_TOKEN, new)
        return secret

    @contextlib.asynccontextmanager
    async def learner(self):
        """An HTTP client that is signed in as someone new. It also has their `name`, `token` and `bus`."""
        name = f"learner-{uuid.uuid4().hex[:8]}"
        token = await self.token_for(name)
        async with self.client(token) as client:
            client.name, client.token, client.bus = name, token, self.bus.client.for_learner(name)
            yield client


async def open_website(bus, *services, **settings):
    """Services are instances or registered names."""
    bus.configure(**{"port": 0} | settings)
    gateway = Gateway()
    stop = await bus.serve(*(find_service(each)() if isinstance(each, str) else each for each in services), gateway)
    website = Website(bus, gateway)
    website.stop = stop
    return website


@contextlib.asynccontextmanager
async def shared_website(folders, *services, **settings):
    """For a module's tests, which keep apart by each being a new learner."""
    async with Bus(folders.mktemp("website")) as bus:
        yield await open_website(bus, *services, **{"auth": "token"} | settings)


async def events_of(response):
    """Each event of a stream, as (id, data)."""
    number = None
    async for line in response.aiter_lines():
        name, _, value = line.partition(": ")
        if name == "id":
            number = int(value)
        elif name == "data":
            yield number, json.loads(value)
            number = None


async def finish(client, **request):
    """Runs a request over HTTP, and gives its `finished` event."""
    sent = (await client.post("/requests", json=request)).raise_for_status().json()
    return [event async for _, event in events_of(await client.get(f"/requests/{sent['request']}/events"))][-1]


async def upload(client, name, content, **query):
    return await client.post("/documents", params={"name": name, **query}, content=content)


def pdf_of(*pages):
    canvas = Canvas(file := io.BytesIO())
    for text in pages:
        canvas.drawString(72, 700, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


class Topic(BaseModel):
    topic: str


class Puppet(Agent[Topic]):
    """Streams each text put in `strings[topic]`. An Artifact ends it, and None starts the draft again."""

    name, description, task = "puppet", "Writes what it is told", Topic
    strings = defaultdict(asyncio.Queue)

    async def handle(self, ctx, task):
        write = ctx.new_draft()
        while not isinstance(told := await self.strings[task.topic].get(), Artifact):
            if told is None:
                write = ctx.new_draft()
            else:
                await write(told)
        return Reply(told)

    @classmethod
    def pull(cls, topic, *told):
        for each in told:
            cls.strings[topic].put_nowait(each)


class FirstWordRouter(Agent[Nothing]):
    """Sends "tutor osmosis" to the tutor, so that a test can reach any agent by typing."""

    name, description, task, routable = "router", "Routes by the first word", Nothing, False

    async def handle(self, ctx, task):
        agent, _, rest = (ctx.request.text or "").partition(" ")
        field = {"chat": "message", "careful": "text"}.get(agent, "topic")
        return RunStep((ctx.request.steps or [Step(agent=agent, **{field: rest})])[0], then=self.after_step)

    async def after_step(self, ctx, task):
        return Finish("failed", error=ctx.result.error) if ctx.result.error else Finish()
