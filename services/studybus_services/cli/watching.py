"""Following a request at the terminal: who is at work, the draft as it comes, then the checked result."""

import asyncio
import contextlib
import json
from collections.abc import AsyncGenerator

import click
from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from studybus.client.client import Client
from studybus.contracts import events
from studybus.contracts.artifacts import Quiz
from studybus.errors import StudybusError
from studybus_services.cli import rendering
from studybus_services.cli.invocation import FAILED, Invocation, printable

_DRAFT_LINES = 12


class Watcher:
    def __init__(self, call: Invocation, bus: Client, lasting: bool = True) -> None:
        """Where the home is not `lasting`, nothing can be answered or asked later."""
        self._lasting = lasting
        self._call = call
        self._bus = bus
        self._console = rendering.console()
        self._request: str | None = None
        self._doing, self._draft, self._attempt = "Sending", "", 0
        self._spinner = Spinner("dots")
        self._live = Live(console=self._console, transient=True, get_renderable=self._view, refresh_per_second=8)

    async def watch(self, stream: AsyncGenerator[events.AnyEvent, None]) -> events.Finished:
        """Ctrl-C cancels the request."""
        try:
            async with contextlib.aclosing(stream):
                self._show_status()
                async for event in stream:
                    self._request = event.request
                    await self._hear(event)
        except asyncio.CancelledError:
            if self._request:
                with contextlib.suppress(StudybusError, TimeoutError):
                    await asyncio.wait_for(self._bus.cancel(self._request), 3)
            raise
        finally:
            self._live.stop()
        assert isinstance(event, events.Finished)
        return event

    async def conclude(self, end: events.Finished) -> int:
        """Prints the outcome, offers its quizzes, and returns the exit code."""
        if self._call.json:
            truncated = any(artifact.truncated for artifact in end.artifacts)
            self._call.print_json((await self._bus.result(end.request) if truncated else None) or end)
        elif self._call.interactive:
            from studybus_services.cli.quiz_prompt import take_quiz

            for quiz in end.artifacts:
                if isinstance(quiz, Quiz):
                    await take_quiz(self._bus, quiz)
        if end.error:
            self._call.note(end.error.message)
            if end.error.code == "needs_input" and self._lasting and not self._call.json:
                self._call.note(f'Reply with: studybus ask --thread {end.thread} "…"')
        if not self._call.json:
            self._console.print(rendering.closing_view(end))
        return 0 if end.status == "done" else FAILED

    async def _hear(self, event: events.AnyEvent) -> None:
        match event:
            case events.Accepted(queued=True):
                self._tell("Waiting for your earlier requests")
            case events.AgentStatus(state="active"):
                self._doing = f"{event.agent} is {'checking' if event.agent == 'critic' else 'working'}"
                if self._call.verbose:
                    self._tell(f"{'  ' * event.depth}→ {event.agent} ({event.stage})")
            case events.Waiting(on="disk"):
                self._doing = "Waiting for room on the disk"
                self._tell("The disk is full. This goes on by itself once there is room.")
            case events.Waiting():
                self._doing = f"Waiting for {event.on}"
                self._tell(f"Waiting for {event.on}…")
            case events.Delta() if event.attempt >= self._attempt:
                self._draft = (self._draft if event.attempt == self._attempt else "") + event.text
                self._attempt = event.attempt
            case events.ToolUsed():
                self._tell(f"{event.agent} called {event.name}: {event.state}")
            case events.Approval(state="pending"):
                await self._seek_approval(event)
            case events.ArtifactReady() if not self._call.json:
                self._draft = ""
                made = await self._bus.artifact(event.artifact.id) if event.artifact.truncated else event.artifact
                asked_in_turn = isinstance(made, Quiz) and self._call.interactive
                self._console.print(rendering.artifact_view(made, body=not asked_in_turn))
                if isinstance(made, Quiz) and not asked_in_turn:
                    self._console.print(rendering.how_to_answer(made) if self._lasting else rendering.answer_key(made))

    async def _seek_approval(self, asked: events.Approval) -> None:
        self._doing = "Waiting for your approval"
        self._tell(describe_approval(asked))
        if not self._call.interactive:
            self._tell(f"Run `studybus approve {asked.request}` or `studybus deny {asked.request}`.")
            return
        self._live.stop()
        decide = self._bus.approve if click.confirm("Allow it?", default=False) else self._bus.deny
        try:
            await decide(asked.request, asked.approval)
        except StudybusError as error:
            self._tell(error.message)
        self._show_status()

    def _tell(self, text: str) -> None:
        if self._live.is_started:
            self._console.print(rendering.plain(text, "dim"))
        else:
            self._call.note(text)

    def _show_status(self) -> None:
        if self._console.is_terminal and not self._call.json:
            self._live.start()

    def _view(self) -> RenderableType:
        self._spinner.update(text=Text(self._doing + (" · draft, not yet checked" if self._draft else ""), "dim"))
        lines = Text(printable(self._draft[-4000:]), "dim").wrap(self._console, self._console.width)
        return Group(*list(lines)[-_DRAFT_LINES:] if self._draft else (), self._spinner)


def describe_approval(asked: events.Approval) -> str:
    verb = "call the tool" if asked.action.kind == "tool" else "hand a task to"
    arguments = json.dumps(asked.action.arguments, ensure_ascii=False)
    return f"{asked.agent} wants to {verb} {asked.action.name} with {arguments}"
