"""What recording a release and testing against one have in common."""

from pathlib import Path

import httpx2

from studybus_services.cli.local.ports import free_port
from studybus_services.planner.agent import Planner
from tests.support.product import every_service

PINNED = Path(__file__).with_name("pinned")


async def serve_everything(bus, then=None):
    """Plans run out, so the planner can be kept at the time `then`."""
    bus.configure(port=free_port())
    services = [*every_service(without=("planner",)), Planner(lambda: then) if then else Planner()]
    await bus.serve(*services)
    return {service.name: service for service in services}


async def openapi_of(bus):
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        return (await http.get(f"http://127.0.0.1:{bus.values['STUDYBUS_PORT']}/openapi.json")).json()
