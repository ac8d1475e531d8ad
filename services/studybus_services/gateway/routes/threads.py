"""Conversations, what they made, and what is remembered from them."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AwareDatetime
from starlette.responses import Response

from studybus.contracts import history
from studybus.contracts.records import Id
from studybus.errors import Invalid, NotFound, Unavailable
from studybus.exports.markdown import to_markdown
from studybus_services.gateway.downloads import download
from studybus_services.gateway.state import Bus

router = APIRouter(tags=["threads"])


@router.get("/threads")
async def list_threads(
    bus: Bus, limit: Annotated[int, Query(ge=1, le=500)] = 50, before: AwareDatetime | None = None
) -> history.Threads:
    """The latest first. For the next page, `before` is the `updated` of the last one."""
    if before and not 1970 <= before.year < 9999:
        raise Invalid("That is not valid: before: give the `updated` of a thread.")
    return history.Threads(threads=await bus.threads(limit, before))


@router.get("/threads/{thread}")
async def get_thread(thread: Id, bus: Bus) -> history.Thread:
    return await bus.thread(thread)


@router.delete("/threads/{thread}", status_code=204)
async def delete_thread(thread: Id, bus: Bus) -> None:
    await bus.delete_thread(thread)


@router.get("/artifacts/{artifact}")
async def get_artifact(artifact: Id, bus: Bus) -> history.StoredArtifact:
    """As it was made. A current plan outlives its thread, and is then given as it stands.

    A quiz that a teacher has assigned is given with the keys that the learner has earned.
    """
    try:
        return await bus.call(history.GET_ARTIFACT, history.ById(id=artifact))
    except NotFound:
        if assigned := await bus.assignments.find(artifact):
            course, created = assigned.assignment.course, assigned.assignment.created
            return history.StoredArtifact(artifact=assigned.quiz, request="", course=course, created=created)
        with suppress(Unavailable):
            if kept := await bus.plans.find(artifact):
                return history.StoredArtifact(artifact=kept.plan, request="", course=kept.course, created=kept.updated)
        raise


@router.get("/artifacts/{artifact}/markdown", response_class=Response)
async def export_markdown(artifact: Id, bus: Bus) -> Response:
    found = await bus.study.with_keys(await bus.plans.as_it_stands(artifact))
    text = await asyncio.to_thread(to_markdown, found)
    name = " ".join(found.title.replace("/", " ").replace(":", " ").split())[:80] or found.id
    return download(text.encode(), f"{name}.md", "text/markdown")


@router.get("/memory")
async def list_memory(bus: Bus) -> history.Facts:
    return history.Facts(facts=await bus.memory())


@router.delete("/memory/{fact}", status_code=204)
async def forget(fact: Id, bus: Bus) -> None:
    await bus.forget(fact)
