"""The gateway service: the web server on the service's own event loop, and the calls that keep its tokens."""

import asyncio

from studybus.agents.service import answers
from studybus.bus.host import BusService
from studybus.contracts import access
from studybus.web_address import WebAddress
from studybus_services.gateway.access import people, tables, tokens
from studybus_services.gateway.settings import GatewaySettings, check


class Gateway(BusService):
    name = "gateway"
    tables = tables.TABLES

    async def start(self) -> None:
        address, settings = self.host.settings.group(WebAddress), self.host.settings.group(GatewaySettings)
        check(settings, address)
        # The supervisor imports every service before it forks, and only this one needs FastAPI.
        from studybus_services.gateway.app import create_app
        from studybus_services.gateway.public_calls import PublicCalls
        from studybus_services.gateway.server import WebServer
        from studybus_services.gateway.state import GatewayState

        self.state = GatewayState(self.host, self.db, settings, address)
        self._server = WebServer(create_app(self.state), address)
        self.port = await self._server.open()
        self._calls = PublicCalls(self.state)
        await self._calls.start()

    async def drain(self, seconds: float) -> None:
        self.state.closing.set()
        await asyncio.gather(self._server.close(seconds), self._calls.stop(seconds))

    @answers(access.GET_NAMES)
    async def names(self, _learner: str, query: access.NameQuery) -> access.DisplayNames:
        known = await self.db.read(people.names, query.learners)
        return access.DisplayNames(names={learner: known.get(learner, learner) for learner in query.learners or known})

    @answers(access.CREATE_TOKEN)
    async def create_token(self, learner: str, new: access.NewToken) -> access.Token:
        return await self.db.write(tokens.create, learner, new)

    @answers(access.LIST_TOKENS)
    async def list_tokens(self, learner: str, query: access.TokenQuery) -> access.Tokens:
        return access.Tokens(tokens=await self.db.read(tokens.listed, None if query.every_learner else learner))

    @answers(access.REVOKE_TOKEN)
    async def revoke_token(self, learner: str, order: access.Revocation) -> access.Token:
        return await self.db.write(tokens.revoke, None if order.every_learner else learner, order.id)
