"""The library's calls for classes."""

from studybus.agents.service import Service, answers
from studybus.contracts import classes
from studybus.contracts.records import Nothing
from studybus_services.library.classes import membership, roll
from studybus_services.library.moves import MoveSender


class KeepsClasses(Service):
    _moves: MoveSender

    @answers(classes.LIST_CLASSES)
    async def list_classes(self, learner: str, _nothing: Nothing) -> classes.Classes:
        return classes.Classes(classes=await self.db.read(roll.classes_of, learner))

    @answers(classes.GET_CLASS)
    async def get_class(self, learner: str, which: classes.WhichClass) -> classes.Class:
        return await self.db.read(roll.find, learner, which)

    @answers(classes.CREATE_CLASS)
    async def create_class(self, learner: str, new: classes.NewClass) -> classes.Class:
        return await self.db.write(membership.create, learner, new)

    @answers(classes.READ_INVITATION)
    async def read_invitation(self, learner: str, joining: classes.Joining) -> classes.Invitation:
        return await self.db.read(membership.invitation, learner, joining)

    @answers(classes.JOIN_CLASS)
    async def join_class(self, learner: str, joining: classes.Joining) -> classes.Class:
        return await self.db.write(membership.join, learner, joining)

    @answers(classes.LEAVE_CLASS)
    async def leave_class(self, learner: str, which: classes.WhichClass) -> classes.Class:
        return await self.db.write(membership.leave, learner, which)

    @answers(classes.LIST_MEMBERS)
    async def list_members(self, learner: str, which: classes.WhichClass) -> classes.Members:
        return classes.Members(members=await self.db.read(roll.members_of, learner, which))

    @answers(classes.REMOVE_MEMBER)
    async def remove_member(self, learner: str, removal: classes.Removal) -> classes.Member:
        return await self.db.write(membership.remove, learner, removal)

    @answers(classes.RENEW_CODE)
    async def renew_code(self, learner: str, renewal: classes.Renewal) -> classes.Class:
        return await self.db.write(membership.renew, learner, renewal)

    @answers(classes.CHANGE_CLASS)
    async def change_class(self, learner: str, change: classes.ClassChange) -> classes.Class:
        return await self.db.write(membership.change, learner, change)

    @answers(classes.DELETE_CLASS)
    async def delete_class(self, learner: str, which: classes.WhichClass) -> classes.Class:
        deleted = await self.db.write(membership.delete, learner, which)
        await self._moves.send(learner)
        return deleted
