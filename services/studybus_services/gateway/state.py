"""What every route shares, and how a route asks for it."""

import asyncio
from typing import Annotated

from fastapi import Depends, Query, Request

from studybus.bus.host import BusHost
from studybus.client.client import Client
from studybus.contracts.records import Course
from studybus.contracts.reviewing import Zone
from studybus.storage.database import Database
from studybus.web_address import WebAddress
from studybus_services.gateway.access.limits import Places, Rate
from studybus_services.gateway.access.people import Person
from studybus_services.gateway.access.sign_in import SignIn
from studybus_services.gateway.problems import Refused
from studybus_services.gateway.settings import STREAMS_AT_ONCE, UPLOADS_AT_ONCE, GatewaySettings


class GatewayState:
    def __init__(self, host: BusHost, db: Database, settings: GatewaySettings, address: WebAddress) -> None:
        self.host = host
        self.db = db
        self.settings = settings
        self.address = address
        self.sign_in = SignIn(settings, db)
        self.calls = Rate(settings.calls_per_minute, "calls")
        self.requests = Rate(settings.requests_per_minute, "requests")
        self.streams = Places(STREAMS_AT_ONCE, "event streams")
        self.uploads = Places(UPLOADS_AT_ONCE, "uploads")
        self.closing = asyncio.Event()


async def _state(request: Request) -> GatewayState:
    state: GatewayState = request.app.state.gateway
    return state


State = Annotated[GatewayState, Depends(_state)]


async def _client(request: Request, state: State) -> Client:
    return Client(state.host.link, request.state.learner)


Bus = Annotated[Client, Depends(_client)]
"""The signed-in learner's client. No route names a learner in any other way."""


async def _caller(request: Request) -> Person:
    person: Person = request.state.person
    return person


Caller = Annotated[Person, Depends(_caller)]


async def _teacher(caller: Caller) -> Person:
    if not caller.teacher:
        raise Refused(403, "teacher_only", "Only teachers can create a class here.")
    return caller


async def _operator(caller: Caller) -> Person:
    if not caller.operator:
        raise Refused(403, "operator_only", "Only whoever runs this server can see that.")
    return caller


AsTeacher = Annotated[Person, Depends(_teacher)]
AsOperator = Annotated[Person, Depends(_operator)]
InCourse = Annotated[Course | None, Query(description="By default, every course")]
InZone = Annotated[Zone | None, Query(description="The IANA zone that days are counted in; by default the server's")]
