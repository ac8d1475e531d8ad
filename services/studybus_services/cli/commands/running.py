"""`up` and `down`."""

import os

import click

from studybus.errors import NotRunning
from studybus_services.cli.invocation import Invocation, invoked
from studybus_services.cli.local import launching, system
from studybus_services.cli.local.roster import Roster, live_roster

_OFFLINE = "offline (it quotes your material; choose a model on the page, or with `studybus setup`)"


@click.command()
@click.option("--detach", "-d", is_flag=True, help="Return once ready, and leave it running.")
@click.option("--compact", is_flag=True, help="Run every service in one process, for less memory.")
@click.option("--open", "opens", is_flag=True, help="Open the page in your browser once it is ready.")
@invoked
def up(call: Invocation, detach: bool, compact: bool, opens: bool) -> None:
    """Start NATS and one process a service, restarting any that dies."""

    def announce(roster: Roster) -> None:
        lines = [
            f"studybus is running{f' at {roster.web_url}' if roster.web_url else ''}",
            f"Engine: {_OFFLINE if roster.engine == 'offline' else roster.engine}",
            f"Stop it with {'`studybus down`' if detach else 'Ctrl-C'}. Data and logs are in {call.settings.home}",
        ]
        call.show({"web_url": roster.web_url, "nats_url": roster.nats_url, "engine": roster.engine}, "\n".join(lines))
        if opens and roster.web_url:
            system.open_in_browser(roster.web_url)

    if opens and (running := live_roster(call.settings.home)) and running.ready:
        detach = True  # Starting it again only shows the page.
    if detach:
        flags = ["--compact"] * compact + ["--verbose"] * call.verbose
        announce(launching.start_detached(call.settings.home, dict(os.environ), *flags))
    else:
        launching.run_in_foreground(call.settings, compact, call.verbose, announce)


@click.command()
@invoked
def down(call: Invocation) -> None:
    """Stop what `up` started. Requests in flight go on at the next start."""
    if not launching.stop(call.settings):
        raise NotRunning("studybus is not running.")
    call.show({"stopped": True}, "Stopped.")
