"""The command line of `make eval`."""

import asyncio
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import click

from evaluation.answers import Answers
from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.grading import Grading
from evaluation.grounding import Grounding
from evaluation.quizzes import Quizzes
from evaluation.routing import Routing
from evaluation.session import Session, open_session
from evaluation.summaries import Summaries
from evaluation.topics import Topics
from evaluation.tutoring import Numeric, Tutoring
from studybus.contracts.records import Usage
from studybus.errors import Invalid, NotFound, StudybusError
from studybus.models.engine import Role
from studybus.settings import environment


class Part(Protocol):
    requests: int

    async def measure(self, session: Session) -> list[Figure]: ...


PARTS: dict[str, Callable[[Folder], Part]] = {
    "answers": Answers,
    "topics": Topics,
    "quizzes": Quizzes,
    "summaries": Summaries,
    "routing": Routing,
    "grounding": Grounding,
    "grading": Grading,
    "tutoring": Tutoring,
    "numeric": Numeric,
}
_ROLES: tuple[Role, ...] = ("route", "write", "check")
_LAYOUT = "docs/quality.md gives the layout."


@click.command()
@click.argument("data", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)), help="Run this part. May be repeated.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Take N rows of each file, and N chapters.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
def main(data: Path | None, only: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Measure the engine that the settings choose on the labelled data in the folder DATA."""
    if data is None:
        raise click.UsageError(f"Name the folder of labelled data: make eval DATA=folder. {_LAYOUT}")
    parts, skipped = dict[str, Part](), dict[str, str]()
    for name in dict.fromkeys(only or PARTS):
        try:
            parts[name] = PARTS[name](Folder(data, limit))
        except NotFound as absent:
            skipped[name] = absent.message
            click.echo(f"Skipping {name}: {absent.message}.", err=True)
        except Invalid as fault:
            raise click.UsageError(f"{fault.message} {_LAYOUT}") from None
    if not parts:
        raise click.UsageError(f"{data} holds nothing to measure. {_LAYOUT}")
    try:
        report = asyncio.run(_measure(parts, lambda line: click.echo(line, err=as_json)))
    except StudybusError as error:
        raise click.ClickException(error.message) from None
    if as_json:
        click.echo(json.dumps(report | {"limit": limit, "skipped": skipped}, indent=2))


async def _measure(parts: Mapping[str, Part], say: Callable[[str], None]) -> dict[str, Any]:
    """Says each part's figures as they come, so that a run cut short has not spent its money for nothing."""
    async with open_session(environment()) as session:
        engine, total, measured = session.harness.engine, Usage(), {}
        models = {role: engine.model_for(role) for role in _ROLES} if engine else {}
        say(f"Engine: {session.engine}{''.join(f'; {role}: {model}' for role, model in models.items())}")
        for name, part in parts.items():
            say(f"\n{name} ({part.requests} requests)")
            session.usage = Usage()
            session.notices.clear()
            figures = await part.measure(session)
            for figure in figures:
                say(figure.as_line())
            for notice, count in session.notices.items():
                say(f"  Notice ({count}×): {notice}")
            if engine:
                say(f"  {_spent(session.usage)}")
            total += session.usage
            measured[name] = {
                "figures": [figure.as_json() for figure in figures],
                "notices": dict(session.notices),
                "usage": session.usage.model_dump(),
            }
        say(f"\nIn all: {_spent(total)}")
        return {"engine": session.engine, "models": models, "parts": measured, "usage": total.model_dump()}


def _spent(usage: Usage) -> str:
    cost = "price unknown" if usage.cost_usd is None else f"${usage.cost_usd:.2f}"
    tokens = f"{usage.input_tokens:,} tokens in ({usage.cached_tokens:,} cached), {usage.output_tokens:,} out"
    return f"{usage.model_calls:,} model calls, {tokens}, {cost}"


if __name__ == "__main__":
    main(prog_name="python -m evaluation")
