"""From a recording to a reading, whose sections are the times at which they were said."""

import asyncio
import html
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from time import monotonic

from studybus.contracts.documents import Progress
from studybus.contracts.recordings import NO_SPEECH
from studybus.errors import Failed
from studybus.settings import Settings
from studybus_services.library.readers.isolation import run_apart
from studybus_services.library.readers.limits import ReaderSettings
from studybus_services.library.readers.source import Source
from studybus_services.library.readers.subtitles import read_subtitles
from studybus_services.library.reading import Block, Reading
from studybus_services.library.recordings.messages import Job, News
from studybus_services.library.recordings.model import model_folder
from studybus_services.library.recordings.settings import SpeechSettings

_CHILD = "studybus_services.library.recordings.child"
_BY_MACHINE = "Transcribed by machine, so names, numbers and symbols may be misheard. Play a source to check it."
_TIMES_NAMED = 8
Report = Callable[[Progress], None]
Turn = Callable[[], Awaitable[None]]


@dataclass
class _Pace:
    """The time left, if the rest goes as quickly as what is done."""

    first: tuple[float, float] | None = None

    def seconds_left(self, done: float, total: float | None) -> int | None:
        began, before = self.first = self.first or (monotonic(), done)
        if not total or done <= before:
            return None
        return round(max(0, total - done) * (monotonic() - began) / (done - before))


async def transcribe(path: Path, name: str, settings: Settings, report: Report, turn: Turn) -> tuple[Reading, float]:
    """Also returns how long it plays. It awaits its `turn` once the file is known to be sound."""
    source, speech = Source(path, name, settings.group(ReaderSettings)), settings.group(SpeechSettings)
    await asyncio.to_thread(source.check_size)
    limits = source.limits.model_dump(by_alias=True)
    job = Job(path=str(path), name=name, limits=limits, speech=speech.model_dump(by_alias=True))
    await _run(job, source, lambda _news: None)  # A bad file is refused before any model is fetched.
    await turn()
    fetching, listening = _Pace(), _Pace()

    def on_fetched(done: int, total: int) -> None:
        left = fetching.seconds_left(done, total) if total else None
        report(Progress(stage="downloading", done=done, total=total or None, seconds_left=left))

    def on_news(news: News) -> None:
        total = round(max(news.seconds, news.heard)) if news.seconds else None
        left = listening.seconds_left(news.heard, total)
        report(Progress(stage="transcribing", done=round(news.heard), total=total, seconds_left=left))

    if (model := await model_folder(speech.speech_model, on_fetched)) is None:
        raise Failed(
            f"{name} could not be transcribed: the speech model {speech.speech_model} could not be fetched. Check the "
            "connection and the free disk space, and add it again. The library's log has the cause."
        )
    report(Progress(stage="transcribing"))
    windows = await _run(job.model_copy(update={"model": str(model)}), source, on_news)
    return reading_of(name, windows), windows[-1].heard


async def _run(job: Job, source: Source, on_news: Callable[[News], None]) -> list[News]:
    told: list[News] = []

    def on_line(line: bytes) -> None:
        if line.endswith(b"\n"):
            told.append(News.model_validate_json(line))
            on_news(told[-1])

    await run_apart(_CHILD, job, source, on_line)
    if refusal := told[-1].refusal:
        raise Failed(refusal.message, code=refusal.code)
    return told


def reading_of(name: str, windows: Sequence[News]) -> Reading:
    cues = (
        f"{_clock(start)}.{int(start % 1 * 1000):03} --> {_clock(end)}.{int(end % 1 * 1000):03}\n{html.escape(text)}"
        for window in windows
        for start, end, text in window.cues
        if re.search(r"\w", text)
    )
    blocks, last = list[Block](), windows[-1]
    for said in read_subtitles("\n\n".join(["WEBVTT", *cues]) + "\n").blocks:
        blocks += [Block(text=f"# {said.headings[-1]}", headings=said.headings, is_heading=True), said]
    if not blocks:
        raise Failed(f"No speech could be made out in {name}. Check that it is the right file.", code=NO_SPEECH)
    notices = [_BY_MACHINE]
    gaps = [before.heard for before, window in pairwise(windows) if window.unclear and not before.unclear]
    if gaps:
        more = f" and {len(gaps) - _TIMES_NAMED} more" if len(gaps) > _TIMES_NAMED else ""
        times = ", ".join(_clock(each).removeprefix("00:") for each in gaps[:_TIMES_NAMED])
        notices.append(f"What could not be made out is left out, from {times}{more}.")
    if last.damaged:
        notices.append("The file is damaged in places, so some of what was said may be missing.")
    return Reading(format="video" if last.has_video else "audio", blocks=blocks, notices=notices)


def _clock(seconds: float) -> str:
    return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{int(seconds % 60):02}"
