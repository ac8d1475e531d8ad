"""The model: which is in use, what it has cost, and choosing another."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Depends

from studybus.bus.presence import ping
from studybus.contracts.allowances import Learners
from studybus.contracts.costs import Costs
from studybus.contracts.records import Input
from studybus.errors import StudybusError
from studybus.models import servers, setup
from studybus.settings import Settings
from studybus_services.gateway import problems, streaming
from studybus_services.gateway.state import AsOperator, Bus, InZone, State

router = APIRouter(tags=["model"])


class WantedModel(Input):
    model: servers.ModelName


async def _operators_settings(state: State) -> Settings:
    """Choosing makes the server call an address, and spends for everyone. With no sign-in, only this machine can."""
    if state.settings.auth != "none":
        raise problems.Refused(403, "operator_only", "Only whoever runs this server can choose its model.")
    return state.host.settings


OwnMachine = Annotated[Settings, Depends(_operators_settings)]


@router.get("/model")
async def get_model(bus: Bus, state: State) -> setup.ModelInUse:
    """With sign-in on, only the engine is told."""
    if state.settings.auth == "none":
        return setup.in_use(state.host.settings)
    writer = await ping(bus.link, "tutor", 1)
    return setup.ModelInUse(engine=writer.engine if writer else state.host.settings.engine)


@router.put("/model")
async def choose_model(choice: setup.ModelChoice, settings: OwnMachine) -> setup.ModelInUse:
    """Tries it with a few small calls, and saves it if they work. 403 with sign-in on."""
    return await setup.choose(settings, choice)


@router.post("/model/offers")
async def list_models(server: servers.Server, settings: OwnMachine) -> servers.Offers:
    """What a server has; for this machine's Ollama, also what it could download. 403 with sign-in on."""
    return await servers.offers(settings, server)


@router.post("/model/downloads", response_class=streaming.EventStream, status_code=200, responses=streaming.DESCRIBED)
async def download_model(wanted: WantedModel, settings: OwnMachine, state: State) -> streaming.EventStream:
    """Events of `done` and `total` bytes, the last with `ended` or `error`. 403 with sign-in on."""

    async def progress() -> AsyncGenerator[servers.Download]:
        try:
            async with aclosing(servers.download(settings, wanted.model)) as steps:
                async for step in steps:
                    yield step
        except StudybusError as error:
            yield servers.Download(error=problems.failure_of(error).error)

    return streaming.EventStream(state, progress())


@router.get("/costs")
async def get_costs(bus: Bus, timezone: InZone = None) -> Costs:
    """Of this learner's requests, today and this month."""
    return await bus.costs(timezone)


@router.get("/learners")
async def list_learners(_operator: AsOperator, bus: Bus) -> Learners:
    """Every learner, with their name, spending and storage. 403 for all but operators."""
    return await bus.learners()
