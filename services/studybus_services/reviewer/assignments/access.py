"""Who teaches a class and who is in it. The library is asked each time, so that leaving ends access at once."""

from studybus.agents.host import Host
from studybus.contracts.classes import GET_CLASS, LIST_CLASSES, Class, WhichClass
from studybus.contracts.records import Nothing
from studybus.errors import Failed, NotFound
from studybus_services.reviewer.assignments.store import GONE, Kept


async def classes_of(host: Host, learner: str) -> dict[str, Class]:
    return {each.id: each for each in (await host.call(LIST_CLASSES, learner, Nothing())).classes}


async def class_of(host: Host, learner: str, kept: Kept | None) -> tuple[Kept, Class]:
    """To an outsider, and to a member until it is handed out, an assignment does not exist."""
    found = (await classes_of(host, learner)).get(kept.class_id) if kept else None
    if kept is None or found is None or not is_shown(kept, found):
        raise NotFound(GONE)
    return kept, found


def is_shown(kept: Kept, in_class: Class) -> bool:
    return in_class.role == "teacher" or kept.state == "assigned"


async def taught(host: Host, learner: str, name: str) -> Class:
    return as_teacher(await host.call(GET_CLASS, learner, WhichClass(name=name)))


def as_teacher(found: Class) -> Class:
    if found.role != "teacher":
        raise Failed(f"Only the teacher of {found.name} can do that.", code="teacher_only")
    return found
