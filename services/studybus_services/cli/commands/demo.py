"""`demo`."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import click

from studybus import sample, saved_model
from studybus.client.client import connect
from studybus.settings import Settings
from studybus_services.cli import rendering
from studybus_services.cli.commands.documents import add_with_progress
from studybus_services.cli.invocation import FAILED, INTERRUPTED, Invocation, invoked
from studybus_services.cli.local import launching, system
from studybus_services.cli.watching import Watcher

# The demo must leave nothing in the user's own servers.
_NOT_INHERITED = ("STUDYBUS_NATS_URL", "STUDYBUS_DATABASE_URL", "STUDYBUS_HOST", "STUDYBUS_HEALTH_PORT")


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--ask", "text", metavar="TEXT", help="What to ask of them.")
@invoked
def demo(call: Invocation, files: tuple[Path, ...], text: str | None) -> int:
    """Start everything in a throwaway home, add FILES or a sample chapter, ask, and show the trace."""
    text = text or ("Summarize my notes briefly, then quiz me" if files else sample.REQUEST)
    with tempfile.TemporaryDirectory(prefix="studybus-demo-", ignore_cleanup_errors=True) as home:
        environment = os.environ | dict.fromkeys(_NOT_INHERITED, "")
        environment |= {"STUDYBUS_HOME": home, "STUDYBUS_PORT": "0", "STUDYBUS_DRAIN_SECONDS": "1"}
        if saved_model.version(call.settings.home):
            saved_model.write(Path(home), saved_model.read(call.settings.home))
        settings = Settings.load(environment)
        call.note(f"Starting NATS and the services, with the {settings.engine} engine…")
        system.on_stop_signal(lambda: sys.exit(INTERRUPTED))  # So that what it started is stopped.
        try:
            launching.start_detached(settings.home, environment)
            return asyncio.run(_main_job(call, settings, files or (sample.CHAPTER,), text))
        finally:
            launching.stop(settings)


async def _main_job(call: Invocation, settings: Settings, files: tuple[Path, ...], text: str) -> int:
    async with connect(call.learner, settings=settings) as bus:
        added, refused = await add_with_progress(call, bus, files)
        if not added:
            return FAILED
        call.note(f"\n> {text}\n")
        watcher = Watcher(call, bus, lasting=False)
        end = await watcher.watch(bus.stream(text))
        code = await watcher.conclude(end)
        if not call.json:
            rendering.console().print("", rendering.waterfall_view(await bus.trace(end.request)))
            call.note("\nThe demo's home is now deleted. `studybus up` starts one that lasts, with a web page.")
    return FAILED if refused else code
