"""Going through cards at the terminal."""

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING, get_args

from studybus.contracts.reviewing import Card, Rating
from studybus.errors import Failed, Invalid, NotFound
from studybus.exports.markdown import place_of
from studybus.text.fitting import clipped
from studybus_services.cli.formulas import readable
from studybus_services.cli.prompting import read_line, say

if TYPE_CHECKING:
    from studybus.client.client import Client

RATINGS: tuple[Rating, ...] = get_args(Rating)
CARDS_BEFORE_A_RETRY = 5
_KEYS = {key: rating for number, rating in enumerate(RATINGS, 1) for key in (str(number), rating)}


async def review_cards(bus: "Client", cards: Sequence[Card]) -> bool:
    """A forgotten card comes round again in the same sitting. False where the learner stops."""
    say("Enter shows the back, or type your answer to have it graded. q stops.")
    queue = deque(cards)
    while queue:
        card = queue.popleft()
        say(f"\n[{len(queue) + 1} left] {card.front}", bold=True)
        typed = await read_line("> ")
        try:
            rating = None if typed in (None, "q") else await _try(bus, card, typed or "")
            card = await bus.study.card(card.id) if rating == "again" else card  # It may have fresh numbers.
        except NotFound:
            say("That card has been deleted meanwhile.")
            continue
        if rating is None:
            return False
        if rating == "again":
            queue.insert(min(CARDS_BEFORE_A_RETRY, len(queue)), card)
    say("\nThose were all of today's cards.")
    return True


async def cram_cards(cards: Sequence[Card]) -> None:
    say("Enter shows the back, and q stops. Nothing here changes when a card is due.")
    queue = deque(cards)
    while queue:
        card = queue.popleft()
        say(f"\n[{len(queue) + 1} left] {card.front}", bold=True)
        if await read_line("> ") in (None, "q"):
            return
        say(_back(card))
        if (key := await read_line("1 again, or Enter if you knew it > ")) in (None, "q"):
            return
        if _KEYS.get(key or "") == "again":
            queue.insert(min(CARDS_BEFORE_A_RETRY, len(queue)), card)
    say("\nThose were all of them.")


def card_lines(cards: Sequence[Card]) -> str:
    return "\n".join(
        f"{card.id[:8]}  {'suspended ' if card.suspended else card.due}  {_one_line(readable(card.front))}"
        for card in cards
    )


def card_in_full(card: Card) -> str:
    state = "suspended" if card.suspended else f"due {card.due}"
    return f"Card {card.id}, {state}\n\n{card.front}\n\n{_back(card)}"


async def _try(bus: "Client", card: Card, answer: str) -> Rating | None:
    """Records one review, and gives its rating; None where the learner stops instead."""
    if answer and (graded := await _graded(bus, card, answer)):
        say(_back(card))
        return graded
    say(_back(card))
    while (key := await read_line("1 again, 2 hard, 3 good, 4 easy > ")) not in (None, "q"):
        if rating := _KEYS.get((key or "").casefold()):
            await bus.study.review_card(card.id, rating)
            return rating
    return None


async def _graded(bus: "Client", card: Card, answer: str) -> Rating | None:
    try:
        grade = await bus.study.written_answer(answer, card=card.id)
    except (Invalid, Failed) as error:
        say(error.message)
        return None
    if grade.outcome == "ungraded":
        say(" ".join([*grade.notices, "Judge it yourself:"]))
        return None
    say(f"{grade.outcome.capitalize()}.", colour="green" if grade.outcome == "correct" else "red")
    for fault in [*(f"Missing: {point}" for point in grade.missing), *grade.mistakes]:
        say(fault)
    return "good" if grade.outcome == "correct" else "again"


def _back(card: Card) -> str:
    sources = dict.fromkeys(f"Source: {place_of(citation)}" for citation in card.citations)
    return "\n".join(filter(None, [card.back, *sources, card.notice]))


def _one_line(text: str, width: int = 90) -> str:
    line = " ".join(text.split())
    return clipped(line, width)
