"""What recording a release and testing against one have in common."""

from pathlib import Path

import httpx2

from studybus_services.cli.local.ports import free_port
from tests.support.product import all_that_is_kept, every_service

PINNED = Path(__file__).with_name("pinned")


async def serve_everything(bus):
    bus.configure(port=free_port())
    services = every_service(without=())
    await bus.serve(*services)
    return {service.name: service for service in services}


async def openapi_of(bus):
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        return (await http.get(f"http://127.0.0.1:{bus.values['STUDYBUS_PORT']}/openapi.json")).json()


async def lasting(client):
    """What a learner has kept, less what rightly changes as days pass."""
    kept = await all_that_is_kept(client)
    return kept | {
        "threads": [[each for each in thread.exchanges if each.finished] for thread in kept["threads"]],
        "plans": [[task for task in current.plan.tasks if task.completed] for current in kept["plans"]],
        "cards": [card.model_dump(include={"id", "front", "back", "citations"}) for card in kept["cards"]],
    }
