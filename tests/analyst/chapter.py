"""Made-up material of any size, and a way to put it to the analyst."""

import random

from studybus.testing import Harness
from studybus_services.analyst.agent import Analyst
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from tests.support.material import KEYWORDS_ONLY, add_text

_SYLLABLES = ["bal", "cor", "dun", "fen", "gar", "hol", "jin", "kel", "lum", "mor", "nar", "pol", "rin", "tor", "vol"]


def subject(number):
    return f"{_SYLLABLES[number % 15]}{_SYLLABLES[number // 15]}ite"


def chapter(sections=6, paragraphs=4):
    """Each section is about a mineral of its own, which its sentences name."""
    dice = random.Random(1)

    def some(count):
        return " ".join("".join(dice.choices(_SYLLABLES, k=2)) for _ in range(count))

    blocks = ["# Minerals"]
    for name in map(subject, range(sections)):
        blocks += [f"## {name.title()}", f"{name.title()} is a mineral that forms in {some(6)}."]
        blocks += [
            f"Deposits of {name} lie under {some(8)}. This makes the {name} hard to mine near {some(4)}. "
            f"However, {name} cracks because {some(8)} cools. Unlike {some(3)}, {name} floats on {some(6)}. "
            f"Can you picture {name} in {some(3)}? Miners sell {name} to {some(9)}."
            for _ in range(paragraphs)
        ]
    return "\n\n".join(blocks)


async def analyse(documents=(), model=None, limits=None, **task):
    async with Harness(Library(), Analyst(), Critic(), model=model, limits=limits, settings=KEYWORDS_ONLY) as harness:
        for number, text in enumerate(documents):
            await add_text(harness, f"notes{number}.md", text)
        return await harness.run("analyst", **task), harness.events
