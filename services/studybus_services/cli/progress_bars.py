"""A bar for each file on its way into the library."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from studybus.client.documents import OnProgress
from studybus.contracts.documents import Progress
from studybus_services.cli.invocation import printable

_STAGES = {"downloading": "Fetching the speech model for"}


@contextmanager
def progress_bars() -> Iterator[OnProgress]:
    console = Console(stderr=True)
    left = bars.TextColumn("{task.fields[left]}")
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn(), left)
    shown: dict[str, bars.TaskID] = {}
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:

        def draw(name: str, progress: Progress) -> None:
            if name not in shown:
                shown[name] = display.add_task("", total=None, left="")
            if progress.added or progress.stage == "refused":
                display.remove_task(shown.pop(name))
                return
            description = f"{_STAGES.get(progress.stage, progress.stage.capitalize())} {printable(name)[-50:]}"
            left = _time_left(progress.seconds_left)
            display.update(
                shown[name], description=description, completed=progress.done, total=progress.total, left=left
            )

        yield draw


def _time_left(seconds: int | None) -> str:
    if seconds is None:
        return ""
    return f"about {round(seconds / 60)} min left" if seconds >= 60 else "under a minute left"
