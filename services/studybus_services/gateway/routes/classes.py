"""Classes. One who is not in a class gets 404 for it, and a member gets 403 for what is the teacher's."""

from fastapi import APIRouter
from pydantic import Field

from studybus.contracts.classes import Class, Classes, Invitation, Members
from studybus.contracts.records import Course, Id, Input
from studybus_services.gateway.state import AsTeacher, Bus, Caller

router = APIRouter(tags=["classes"])


class ClassName(Input):
    name: Course


class ClassCode(Input):
    """In a body, so that no log of addresses holds it."""

    code: str = Field(max_length=2000, description="The code or the link")


@router.get("/classes")
async def list_classes(bus: Bus) -> Classes:
    return Classes(classes=list(await bus.classes.list()))


@router.post("/classes")
async def create_class(new: ClassName, caller: AsTeacher, bus: Bus) -> Class:
    """Makes a course a class. `notices` say which of its documents members can read already."""
    return await bus.classes.create(new.name, teacher_name=caller.name)


@router.post("/invitation")
async def read_invitation(given: ClassCode, bus: Bus) -> Invitation:
    """What a code leads to, without joining."""
    return await bus.classes.invitation(given.code)


@router.post("/memberships")
async def join_class(given: ClassCode, caller: Caller, bus: Bus) -> Class:
    return await bus.classes.join(given.code, member_name=caller.name)


@router.delete("/memberships/{class_id}", status_code=204)
async def leave_class(class_id: Id, bus: Bus) -> None:
    """The learner keeps their own documents, cards, plans and threads."""
    await bus.classes.leave(class_id)


@router.get("/classes/{class_id}")
async def get_class(class_id: Id, bus: Bus) -> Class:
    return await bus.classes.get(class_id)


@router.post("/classes/{class_id}/code")
async def renew_code(class_id: Id, bus: Bus) -> Class:
    """The old code and its link stop working. Members stay."""
    return await bus.classes.renew(class_id)


@router.get("/classes/{class_id}/members")
async def list_members(class_id: Id, bus: Bus) -> Members:
    return Members(members=list(await bus.classes.members(class_id)))


@router.delete("/classes/{class_id}/members/{member}", status_code=204)
async def remove_member(class_id: Id, member: Id, bus: Bus) -> None:
    """The present code does not let them back in."""
    await bus.classes.remove(class_id, member)


@router.delete("/classes/{class_id}", status_code=204)
async def delete_class(class_id: Id, bus: Bus) -> None:
    """Its assignments and their results go. The teacher keeps the course and its documents."""
    await bus.classes.delete(class_id)
