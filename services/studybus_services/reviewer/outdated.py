"""Warnings on cards and keys whose words have since been edited out of their document."""

import contextlib
from collections.abc import Sequence
from typing import TypeVar

from studybus.agents.host import Host
from studybus.contracts.artifacts import Citation
from studybus.contracts.documents import FIND_EDITED_OUT, Cited
from studybus.contracts.reviewing import Answered, Card
from studybus.errors import Failed, Unavailable
from studybus_services.reviewer.exams import WAIT_SECONDS

Answer = TypeVar("Answer", bound=Answered)
_CARD = "{} has changed, and no longer holds the words behind this card. Check it, then edit or delete it."
_KEY = "{} has changed, and no longer holds the words behind this answer. If it is now wrong, dispute it."


async def card_notices(host: Host, learner: str, cards: Sequence[Card]) -> dict[str, str]:
    """By the card's id."""
    changed = await _changed(host, learner, [card.citations for card in cards])
    return {cards[at].id: _CARD.format(document) for at, document in changed.items()}


async def with_warnings(host: Host, learner: str, answers: Sequence[Answer]) -> list[Answer]:
    changed = await _changed(host, learner, [() if answer.withdrawn else answer.citations for answer in answers])
    return [
        answer.model_copy(update={"remarks": f"{_KEY.format(changed[at])}\n{answer.remarks}".strip()})
        if at in changed
        else answer
        for at, answer in enumerate(answers)
    ]


async def _changed(host: Host, learner: str, groups: Sequence[Sequence[Citation]]) -> dict[int, str]:
    """The document that let each group down, by the group's place. Studying goes on while the library is away."""
    cited = [(at, citation) for at, group in enumerate(groups) for citation in group if not citation.url]
    if cited:
        with contextlib.suppress(Unavailable, Failed):
            asked = Cited(citations=[citation for _, citation in cited])
            found = await host.call(FIND_EDITED_OUT, learner, asked, wait_seconds=WAIT_SECONDS)
            return {at: citation.document for at, citation in map(cited.__getitem__, found.positions)}
    return {}
