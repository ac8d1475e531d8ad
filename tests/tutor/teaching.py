"""A tutor with a short chapter to teach from."""

from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.tutor.agent import Tutor
from tests.support.material import KEYWORDS_ONLY, add_text

CHAPTER = """# Landscapes

## Erosion

Have you ever wondered about erosion? In this chapter we will look at erosion closely. Erosion is the removal of soil \
and rock by water, wind or ice. It shapes valleys over thousands of years.

First, rain loosens the grains at the surface. Then running water carries the grains downhill. Finally the grains \
settle where the current slows.

Bare ground suffers the fastest erosion. For example, a ploughed slope can lose its topsoil in one storm. Erosion by \
wind works like a sheet of sandpaper on soft rock.

## Moraines

Moraines are the ridges of rubble that a glacier leaves behind. Ilse Varga mapped the northern ridges in 1911. She \
walked them for three summers.

## Hardness

| Mineral | Hardness |
|---|---|
| Talc | 1 |
| Quartz | 7 |
"""


async def taught(model=None, *, notes=None, asks=(), **task):
    async with Harness(Library(), Tutor(), Critic(), model=model, settings=KEYWORDS_ONLY) as harness:
        for name, text in ({"land.md": CHAPTER} if notes is None else notes).items():
            await add_text(harness, name, text)
        for topic in asks:
            await harness.ask(steps=[{"agent": "tutor", "topic": topic}], thread="t")
        step = {"agent": "tutor", "options": {"history": True}, **task}
        return await harness.ask(steps=[step], thread="t"), harness.events
