"""What every command shares: its options, its settings, its exit codes and its way of printing."""

import asyncio
import functools
import inspect
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click
from pydantic_core import to_json

from studybus import disk
from studybus.contracts.records import is_id
from studybus.errors import NotRunning, StudybusError
from studybus.settings import Settings, environment

if TYPE_CHECKING:
    from studybus.client.client import Client

FAILED, NOT_RUNNING, INTERRUPTED = 1, 3, 130
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass
class Invocation:
    settings: Settings
    learner_named: str | None
    json: bool
    verbose: bool
    printed_json: bool = False

    @property
    def learner(self) -> str:
        return self.learner_named or "me"

    @property
    def interactive(self) -> bool:
        return not self.json and sys.stdin.isatty() and sys.stdout.isatty()

    def connect(self) -> AbstractAsyncContextManager["Client"]:
        from studybus.client.client import connect

        return connect(self.learner, settings=self.settings)

    def show(self, value: object, text: str) -> None:
        """`value` (contracts, lists and dicts) under --json, else `text`."""
        if self.json:
            self.print_json(value)
        elif text:
            click.echo(printable(text))

    def print_json(self, value: object) -> None:
        self.printed_json = True
        click.echo(to_json(value))

    def note(self, text: str) -> None:
        """To standard error, so that it never mixes with a result."""
        click.echo(printable(text), err=True)


def printable(text: str) -> str:
    """Text from a document or a model, without the characters that would command a terminal."""
    return _CONTROL_CHARACTERS.sub("", text)


def invoked(body: Callable[..., Any]) -> Callable[..., None]:
    """Goes last above a command's function, async or not, which then takes an Invocation first.

    A StudybusError becomes a sentence and exit code 1, or 3 where nothing runs. Return FAILED to exit 1 after output.
    Under a group that is `invoked` too, the options may stand before or after the subcommand.
    """

    @click.option("--learner", metavar="NAME", callback=check_id, help="Whose material and history. [default: me]")
    @click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
    @click.option("--verbose", "-v", is_flag=True, help="Show each handoff and more logs.")
    @functools.wraps(body)
    def run(learner: str | None, as_json: bool, verbose: bool, **arguments: Any) -> None:
        context = click.get_current_context()
        outer = context.find_object(Invocation)
        if outer:
            learner, as_json, verbose = learner or outer.learner_named, as_json or outer.json, verbose or outer.verbose
        logging.basicConfig(level=logging.WARNING if verbose else logging.CRITICAL, format="%(message)s")
        invocation = None
        try:
            os.environ.update(environment())  # The SDKs read their own variables, which `.env` may hold.
            context.obj = invocation = Invocation(Settings.load(), learner, as_json, verbose)
            if context.invoked_subcommand:
                return
            with disk.named_if_full():
                result = body(invocation, **arguments)
                code = asyncio.run(result) if inspect.iscoroutine(result) else result
        except StudybusError as error:
            click.echo(printable(error.message), err=True)
            if as_json and not (invocation and invocation.printed_json):
                click.echo(to_json({"error": {"code": error.code, "message": error.message}}))
            code = NOT_RUNNING if isinstance(error, NotRunning) else FAILED
        except KeyboardInterrupt:
            code = INTERRUPTED
        context.exit(code or 0)

    return run


def check_id(_context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    if name is not None and not is_id(name):
        raise click.BadParameter("use 1 to 64 letters, digits, hyphens or underscores")
    return name
