"""Taking a recording through the model, one window after another."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from studybus_services.library.recordings.sound import RATE, Samples

WINDOW = 30 * RATE
_SILENT = 1e-3
_AUDIBLE = 0.1
_SHORTEST = RATE // 4


class Cue(NamedTuple):
    start: float
    end: float
    text: str


class Heard(NamedTuple):
    cues: list[Cue]
    seconds: float
    """How much of the sound is dealt with."""
    unclear: bool = False
    """There was speech, and the model could only guess at it."""


def listen(pieces: Iterator[Samples], hear: Callable[[Samples], Heard]) -> Iterator[Heard]:
    """Times are from the recording's start. It never holds more than a window, however long the recording."""
    held, offset = np.zeros(0, np.float32), 0
    while True:
        gathered, length = [held], len(held)
        while length < WINDOW and (piece := next(pieces, None)) is not None:
            gathered.append(piece)
            length += len(piece)
        if length < _SHORTEST:
            return
        held = np.concatenate(gathered)
        window = held[:WINDOW]
        heard = hear(window) if np.abs(window).max() > _SILENT else Heard([], len(window) / RATE)
        start, used = offset / RATE, round(heard.seconds * RATE)
        held, offset = held[used:], offset + used
        cues = [Cue(start + _onset(window, cue), start + cue.end, cue.text) for cue in heard.cues]
        yield Heard(cues, offset / RATE, heard.unclear)


def _onset(window: Samples, cue: Cue) -> float:
    """The model counts a pause before a phrase as part of it."""
    levels = np.abs(window[int(cue.start * RATE) : int(cue.end * RATE)])
    return cue.start + (float(np.argmax(levels >= _AUDIBLE * levels.max())) / RATE if len(levels) else 0)
