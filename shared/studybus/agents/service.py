"""A named part of the product that runs in its own process, and answers short calls."""

import inspect
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from studybus.agents.host import Host
from studybus.contracts.calls import Answer, Call, Question
from studybus.contracts.records import Nothing

if TYPE_CHECKING:
    from sqlalchemy import MetaData

    from studybus.storage.database import Database

Owner = TypeVar("Owner")
Handler = Callable[[str, Any], Awaitable[Any]]


def answers(
    call: Call[Question, Answer],
) -> Callable[
    [Callable[[Owner, str, Question], Awaitable[Answer]]], Callable[[Owner, str, Question], Awaitable[Answer]]
]:
    """Marks `async def method(self, learner, question)` as the handler of `call`.

    A StudybusError that it raises is raised again at the caller.
    """

    def mark(method: Callable[[Owner, str, Question], Awaitable[Answer]]) -> Any:
        method.__dict__["answers"] = call
        return method

    return mark


class Service:
    name: ClassVar[str]
    tables: ClassVar["MetaData | None"] = None
    """The tables that it owns, made by the scripts in `migrations/` beside its module. It then has `self.db`."""

    host: Host
    db: "Database"

    async def start(self) -> None:
        """Runs once `host` and `db` are set, before any work arrives."""

    async def stop(self) -> None:
        """Runs after the last work has drained."""

    async def erased(self, learner: str) -> None:
        """Runs after a learner's rows were erased, to drop whatever was derived from them."""

    @classmethod
    def folder(cls) -> Path:
        return Path(inspect.getfile(cls)).parent

    def handlers(self) -> dict[Call[Any, Any], Handler]:
        marked = inspect.getmembers(
            type(self), lambda member: inspect.isfunction(member) and hasattr(member, "answers")
        )
        handlers = {method.answers: getattr(self, name) for name, method in marked}
        return handlers if self.tables is None else handlers | {erase_call(self.name): self._erase}

    async def _erase(self, learner: str, _question: Nothing) -> Nothing:
        assert self.tables is not None
        await self.db.erase(self.tables, learner)
        await self.erased(learner)
        return Nothing()


def erase_call(service: str) -> Call[Nothing, Nothing]:
    """Every service that owns tables answers this."""
    return Call(service, "erase", Nothing, Nothing, seconds=3600)


async def open_service(service: Service, host: Host) -> None:
    service.host = host
    if service.tables is not None:
        from studybus.storage.database import Database

        service.db = await Database.open(host.settings, service.name, service.folder() / "migrations")
    await service.start()


async def close_service(service: Service) -> None:
    await service.stop()
    if service.tables is not None:
        await service.db.close()
