"""`studybus cards`."""

from pathlib import Path

import click

from studybus.contracts.reviewing import Rating
from studybus_services.cli.card_prompt import RATINGS, card_in_full, card_lines, cram_cards, review_cards
from studybus_services.cli.invocation import FAILED, Invocation, invoked

_course = click.option("--course", metavar="NAME", help="The cards' course.")


@click.group(invoke_without_command=True)
@click.option("--due", is_flag=True, help="Only today's.")
@_course
@invoked
async def cards(run: Invocation, due: bool, course: str | None) -> None:
    """List your cards. CARD is a card's id, or its first four characters or more."""
    async with run.connect() as bus:
        found = await bus.study.cards(due=due, course=course)
    none = "No card is due today." if due else "No cards yet. Quiz mistakes become cards; `cards make` makes more."
    run.show(found, card_lines(found) or none)


@cards.command()
@click.argument("card", required=False)
@click.argument("rating", required=False, type=click.Choice(RATINGS, case_sensitive=False))
@click.option("--attempt", metavar="ID", help="Sent again with the same ID, the review counts once.")
@_course
@invoked
async def review(
    run: Invocation, card: str | None, rating: Rating | None, attempt: str | None, course: str | None
) -> None:
    """Go through today's cards, or record how one went."""
    if rating is None and (card or not run.interactive):
        raise click.UsageError("Give a card and a rating, or neither at a terminal.")
    async with run.connect() as bus:
        if card and rating:
            reviewed = await bus.study.review_card(card, rating, attempt=attempt)
            run.show(reviewed, f"Next due on {reviewed.due}.")
        elif due := await bus.study.cards(due=True, course=_chosen(course)):
            await review_cards(bus, due)
        else:
            run.note("No card is due today.")


@cards.command()
@click.argument("topic", required=False)
@click.option("--count", type=click.IntRange(1, 40), default=10, show_default=True)
@_course
@invoked
async def make(run: Invocation, topic: str | None, count: int, course: str | None) -> None:
    """Make checked cards on a topic, or on all of your material."""
    async with run.connect() as bus:
        made = await bus.study.make_cards(topic, count=count, course=_chosen(course))
    run.show(made, card_lines(made) or "No new cards: you have these already.")


@cards.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@_course
@invoked
async def import_(run: Invocation, file: Path, course: str | None) -> None:
    """Import an Anki package, or two columns of text as Quizlet and spreadsheets save them."""
    async with run.connect() as bus:
        done = await bus.study.import_cards(file, course=_chosen(course))
    known = f" You had {done.known} already." if done.known else ""
    run.show(done, "\n".join([f"Added {done.added} card{'s' * (done.added != 1)}.{known}", *done.notices]))


@cards.command()
@click.argument("topic", required=False)
@_course
@invoked
async def cram(run: Invocation, topic: str | None, course: str | None) -> None:
    """Go through the cards on a topic, due or not. Their schedule stays as it is."""
    async with run.connect() as bus:
        found = await bus.study.cram(topic, course=_chosen(course))
    if found and run.interactive:
        await cram_cards(found)
    else:
        run.show(found, "\n\n".join(map(card_in_full, found)) or "You have no card on that.")


@cards.command()
@click.argument("front")
@click.argument("back")
@_course
@invoked
async def add(run: Invocation, front: str, back: str, course: str | None) -> int:
    """Write a card of your own."""
    async with run.connect() as bus:
        card = await bus.study.add_card(front, back, course=_chosen(course))
    run.show(card, card_in_full(card))
    if card.back == back.strip():
        return 0
    run.note(
        f"A card has that front already, and was left as it is. To change it: studybus cards edit {card.id} --back"
    )
    return FAILED


@cards.command()
@click.argument("card")
@invoked
async def show(run: Invocation, card: str) -> None:
    """Show both sides of a card, and its source."""
    async with run.connect() as bus:
        found = await bus.study.card(card)
    run.show(found, card_in_full(found))


@cards.command()
@click.argument("card")
@click.option("--front", metavar="TEXT")
@click.option("--back", metavar="TEXT")
@invoked
async def edit(run: Invocation, card: str, front: str | None, back: str | None) -> None:
    """Change a card's text. It keeps its source and its schedule."""
    if front is None and back is None:
        raise click.UsageError("Give --front, --back or both.")
    async with run.connect() as bus:
        edited = await bus.study.edit_card(card, front=front, back=back)
    run.show(edited, card_in_full(edited))


@cards.command()
@click.argument("card")
@invoked
async def suspend(run: Invocation, card: str) -> None:
    """Keep a card, but stop it coming up."""
    async with run.connect() as bus:
        run.show(await bus.study.suspend_card(card), "Suspended.")


@cards.command()
@click.argument("card")
@invoked
async def resume(run: Invocation, card: str) -> None:
    """Let a suspended card come up again."""
    async with run.connect() as bus:
        resumed = await bus.study.suspend_card(card, suspended=False)
    run.show(resumed, f"Resumed, and due on {resumed.due}.")


@cards.command()
@click.argument("card")
@invoked
async def delete(run: Invocation, card: str) -> None:
    """Delete a card."""
    async with run.connect() as bus:
        found = await bus.study.card(card)
        await bus.study.delete_card(found.id)
    run.show({"deleted": found.id}, "Deleted.")


def _chosen(course: str | None) -> str | None:
    """`--course` may stand before the subcommand too."""
    group = click.get_current_context().parent
    return course or (group.params["course"] if group else None)
