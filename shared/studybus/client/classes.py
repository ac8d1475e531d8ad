"""A learner's classes: `bus.classes`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from studybus.client.documents import checked
from studybus.contracts import classes
from studybus.contracts.classes import Class, Invitation, Member, WhichClass
from studybus.contracts.records import Nothing

if TYPE_CHECKING:
    from studybus.client.client import Client


class Classes:
    """Where a method takes a `name`, a class's id will do too. What is the teacher's fails with `teacher_only`."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def create(self, name: str, *, teacher_name: str | None = None) -> Class:
        """Makes the course `name` a class. Its `notices` say which documents members can read already."""
        return await self._client.call(
            classes.CREATE_CLASS, checked(classes.NewClass, name=name, teacher_name=teacher_name)
        )

    async def invitation(self, code: str) -> Invitation:
        """What a code or a link leads to, without joining."""
        return await self._client.call(classes.READ_INVITATION, checked(classes.Joining, code=code))

    async def join(self, code: str, *, member_name: str | None = None) -> Class:
        """Takes a code or a link. The teacher sees `member_name`, or else the learner's id."""
        return await self._client.call(classes.JOIN_CLASS, checked(classes.Joining, code=code, member_name=member_name))

    async def list(self) -> Sequence[Class]:
        return (await self._client.call(classes.LIST_CLASSES, Nothing())).classes

    async def get(self, name: str) -> Class:
        return await self._client.call(classes.GET_CLASS, checked(WhichClass, name=name))

    async def leave(self, name: str) -> Class:
        """The learner keeps their own documents, cards, plans and threads."""
        return await self._client.call(classes.LEAVE_CLASS, checked(WhichClass, name=name))

    async def members(self, name: str) -> Sequence[Member]:
        return (await self._client.call(classes.LIST_MEMBERS, checked(WhichClass, name=name))).members

    async def remove(self, name: str, member: str) -> Member:
        """Takes a member's id or name. The present code does not let them back in."""
        return await self._client.call(classes.REMOVE_MEMBER, checked(classes.Removal, name=name, member=member))

    async def renew(self, name: str) -> Class:
        """Gives it a new code. The old one and its link stop working, and members stay."""
        return await self._client.call(classes.RENEW_CODE, checked(classes.Renewal, name=name))

    async def delete(self, name: str) -> Class:
        """Members lose the material, and its assignments go. The teacher keeps the course."""
        return await self._client.call(classes.DELETE_CLASS, checked(WhichClass, name=name))
