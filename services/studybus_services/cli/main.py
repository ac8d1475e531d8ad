"""The command's table of contents. Nothing heavy is imported until a command is chosen."""

import json
import sys
from importlib import import_module
from keyword import iskeyword

import click

# Section, then command: the module in commands/ that defines it, and its line of help.
COMMANDS = {
    "Run": {
        "demo": ("demo", "Try the main job in a throwaway home."),
        "up": ("running", "Start NATS and every service."),
        "down": ("running", "Stop what `up` started."),
        "status": ("status", "Show what runs, what is missing and what waits."),
        "setup": ("setup", "Choose, try and save a model."),
        "doctor": ("doctor", "Check the set-up and the model, and say what to mend."),
    },
    "Learn": {
        "add": ("documents", "Add files or folders to your material."),
        "docs": ("documents", "List, show, move, replace or remove documents."),
        "courses": ("courses", "List or rename courses."),
        "class": ("classes", "Create or join a class, and assign work to it."),
        "ask": ("ask", "Ask for an explanation, quiz, plan, summary or report."),
        "answer": ("answer", "Answer a quiz question."),
        "hand-in": ("answer", "Hand in a timed exam, and see its marks."),
        "mark": ("answer", "Mark your own written answer."),
        "dispute": ("answer", "Dispute a quiz question's key."),
        "today": ("today", "Do today's sitting: cards, tasks and a few questions."),
        "cards": ("cards", "List, review or change your cards."),
        "plan": ("plans", "Show, tick off or refit your plans."),
        "readiness": ("readiness", "Show how ready you are, by section."),
        "export": ("export", "Export to Anki, a calendar or Markdown."),
    },
    "Requests": {
        "result": ("requests", "Show a request's outcome."),
        "trace": ("requests", "Show a request's handoffs as a waterfall."),
        "costs": ("setup", "Show what today and this month cost."),
        "approvals": ("approvals", "List what waits for your approval."),
        "approve": ("approvals", "Let a waiting tool call or delegation run."),
        "deny": ("approvals", "Refuse a waiting tool call or delegation."),
        "cancel": ("approvals", "Stop a request."),
        "threads": ("threads", "List, reopen or delete conversations."),
        "memory": ("threads", "List or delete what is remembered about you."),
    },
    "Operate": {
        "serve": ("serving", "Run services in this process, as containers do."),
        "migrate": ("serving", "Create or update the streams and the tables."),
        "dead-letters": ("dead_letters", "List messages that kept failing, or run one again."),
        "backup": ("keeping", "Write everything to one file."),
        "rotate-backups": ("rotation", "Write a dated backup, and remove the oldest."),
        "restore": ("keeping", "Read a backup in."),
        "erase": ("keeping", "Erase a learner's data, from the streams too."),
        "learners": ("learners", "List learners, with their spending and storage."),
        "token": ("tokens", "Create, list or revoke sign-in tokens."),
        "mcp": ("mcp", "Serve search, ask and quiz to other assistants."),
    },
}
_MODULES = {name: module for section in COMMANDS.values() for name, (module, _) in section.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"studybus_services.cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_") + "_" * iskeyword(cmd_name))
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError as error:
            if args[0].startswith("-"):
                raise
            hint = 'For an explanation, quiz, plan or summary, say it to `ask`: studybus ask "quiz me on osmosis"'
            raise click.UsageError(f"{error.format_message()}\n{hint}", ctx) from None

    def invoke(self, ctx: click.Context) -> object:
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if as_json:
                click.echo(json.dumps({"error": {"code": "usage", "message": error.format_message()}}))
            raise

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(12), summary) for name, (_, summary) in section.items()])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="studybus")
def studybus() -> None:
    """A study assistant that checks its work against your own material.

    Every command takes --learner NAME, --json and --verbose.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a character should not lose the rest.
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    studybus(prog_name="studybus")
