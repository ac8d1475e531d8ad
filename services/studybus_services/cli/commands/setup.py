"""`setup` and `costs`: choosing a model, and what it has cost."""

import asyncio
import sys

import click
from pydantic import ValidationError
from rich import progress as bars
from rich.console import Console

from studybus.contracts.costs import Spent
from studybus.contracts.records import describe
from studybus.errors import Invalid
from studybus.models import servers
from studybus.models.setup import ModelChoice, ModelInUse, check_free_to_choose, choose, in_use
from studybus.settings import Settings
from studybus_services.cli.invocation import Invocation, invoked, printable

_KINDS = {
    "claude": "the best answers, with a key from Anthropic that you pay for",
    "ollama": "a free model on this computer",
    "server": "any other server with OpenAI's interface",
    "offline": "no model: answers are quoted from your material",
}


@click.command()
@click.argument("kind", required=False, type=click.Choice(list(_KINDS)))
@click.option("--model", metavar="NAME", help="For ollama, by default the largest that suits this machine.")
@click.option("--address", metavar="URL", help="Of the server, usually ending in /v1.")
@click.option("--context", type=click.IntRange(1024), metavar="TOKENS", help="If the server does not tell its own.")
@click.option("--key-stdin", is_flag=True, help="Read the key from standard input. A terminal asks for it.")
@invoked
def setup(
    call: Invocation, kind: str | None, model: str | None, address: str | None, context: int | None, key_stdin: bool
) -> None:
    """Choose a model. It is tried before it is saved, and a running studybus takes it up at once.

    At a terminal it asks for whatever is left out. Elsewhere, with no KIND, it shows the model in use.
    """
    if kind is None and (model or address or context or key_stdin):
        raise click.UsageError(f"Say which kind of model: {', '.join(_KINDS)}.")
    if kind is None and not call.interactive:
        return _show(call, in_use(call.settings))
    check_free_to_choose(call.settings)
    kind = kind or _ask_kind()
    if kind == "server" and not address and call.interactive:
        address = click.prompt("The server's address")
    if (kind == "server") != bool(address):
        raise click.UsageError("`server` needs --address, and no other kind takes one.")
    key = sys.stdin.readline() if key_stdin else _ask_key(call, kind)
    engine = "openai" if kind in ("ollama", "server") else kind
    try:
        given = {"engine": engine, "address": address, "key": key, "model": model, "context_tokens": context}
        choice = ModelChoice.model_validate(given)
    except ValidationError as error:
        raise Invalid(f"That is not valid: {describe(error)}.") from None
    if kind == "ollama" or (kind == "server" and not model):
        choice = choice.model_copy(update={"model": _ready_model(call, choice)})
    if kind != "offline":
        call.note("Trying it…")
    return _show(call, asyncio.run(choose(call.settings, choice)))


def _ask_kind() -> str:
    for name, about in _KINDS.items():
        click.echo(f"  {name:<9}{about}")
    return str(click.prompt("Which", type=click.Choice(list(_KINDS))))


def _ask_key(call: Invocation, kind: str) -> str | None:
    if kind not in ("claude", "server") or not call.interactive:
        return None
    return str(click.prompt("Its key, if any (not shown)", hide_input=True, default="", show_default=False))


def _ready_model(call: Invocation, choice: ModelChoice) -> str:
    """The model to try, downloaded if need be."""
    offered = asyncio.run(servers.offers(call.settings, choice)).models
    name = choice.model or next((offer.name for offer in offered if offer.suggested), None)
    if not choice.model and call.interactive:
        for offer in offered:
            to_fetch = not offer.installed and f"{offer.gigabytes:g} GB to download"
            notes = (to_fetch, offer.suggested and "suits this machine", not offer.fits and "too large for it")
            click.echo(printable(f"  {offer.name:<24} {', '.join(note for note in notes if note)}"))
        name = click.prompt("Which model", default=name)
    if not name:
        raise Invalid(f"Name a model with --model. There are: {', '.join(offer.name for offer in offered) or 'none'}.")
    if choice.address is None and not any(each.installed and each.name in (name, f"{name}:latest") for each in offered):
        asyncio.run(_download(call.settings, name))
    return name


async def _download(settings: Settings, model: str) -> None:
    name = bars.TextColumn("{task.description}", markup=False)
    with bars.Progress(
        name, bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn(), console=Console(stderr=True)
    ) as display:
        bar = display.add_task(f"Downloading {printable(model)}", total=None)
        async for step in servers.download(settings, model):
            display.update(bar, completed=step.done, total=step.total or None)


def _show(call: Invocation, model: ModelInUse) -> None:
    where = f" at {model.server}" if model.server else ""
    lines = [f"In use: {model.model}{where}." if model.model else "No model is in use.", *model.warnings]
    if names := model.set_by + model.overrides:
        lines.append(f"Set in the environment or .env, which wins: {', '.join(names)}.")
    call.show(model, "\n".join(lines))


@click.command()
@invoked
async def costs(call: Invocation) -> None:
    """Show what your requests cost today and this month, estimated from list prices."""
    async with call.connect() as bus:
        found = await bus.costs()
    lines = [f"Today       {_in_words(found.today)}", f"This month  {_in_words(found.month)}"]
    if daily := found.allowance:
        renewed = f"{daily.renewed.astimezone():%H:%M}"
        lines.append(f"Allowance   ${daily.counted_usd:.2f} of ${daily.cap_usd:.2f} used, renewed daily at {renewed}")
    call.show(found, "\n".join(lines))


def _in_words(spent: Spent) -> str:
    unpriced = f" ({spent.unpriced} with no known price, not counted)" if spent.unpriced else ""
    return f"${spent.cost_usd:.2f} for {spent.requests} request{'s' * (spent.requests != 1)} to a model{unpriced}"
