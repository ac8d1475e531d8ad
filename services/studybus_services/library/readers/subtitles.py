"""SRT and WebVTT. Cues are joined into paragraphs, and a paragraph's section is the time at which it starts."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from studybus_services.library.readers.blocks import Blocks
from studybus_services.library.readers.joining import ends_sentence, join_lines
from studybus_services.library.reading import Reading

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,6})?"
TIMING = re.compile(rf"^[^\S\n]*({_TIME})[^\S\n]*(?:-{{1,2}}|[–—])>[^\S\n]*({_TIME}).*$", re.MULTILINE)
_CUE_NAME = re.compile(r"(?:\n[^\S\n]*\d+\s*|\n\n.+\n)\Z")
_REMARK = re.compile(r"(?:\A|\n\n)\s*(?:WEBVTT|NOTE|STYLE|REGION)\b(?:.|\n(?!\n))*")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_STYLING = re.compile(r"</?(?:[biusvc]|font|lang|ruby|rt)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_SOUND = re.compile(r"[(\[][^\W\d]+(?: [^\W\d]+){0,2}[)\]]|[♪♫ ]+")
_SPEAKER_DASH = re.compile(r"^(?:- |-(?=[A-Z])|>> ?)")
_PARAGRAPH = 500
_PAUSE_SECONDS = 3


class _Line(NamedTuple):
    text: str
    start: float
    pause: float


def read_subtitles(text: str) -> Reading:
    blocks, lines, length = Blocks(), list[_Line](), 0
    preface, *cues = TIMING.split(text)
    blocks.add(_REMARK.sub("", _CUE_NAME.sub("", f"\n\n{preface}") if cues else preface).strip())
    for line in _lines(cues, is_vtt=text.lstrip().startswith("WEBVTT")):
        if lines and _is_break(lines[-1], line, length):
            _write(lines, blocks)
            lines, length = [], 0
        lines.append(line)
        length += len(line.text)
    if lines:
        _write(lines, blocks)
    return Reading(format="subtitles", blocks=blocks.found)


def _is_break(before: _Line, line: _Line, length: int) -> bool:
    is_pause = line.pause > _PAUSE_SECONDS
    if ends_sentence(before.text):
        return length > _PARAGRAPH or (is_pause and length > _PARAGRAPH / 4)
    # Automatic captions have no full stops.
    return length > 2 * _PARAGRAPH or (is_pause and length > _PARAGRAPH)


def _write(lines: list[_Line], blocks: Blocks) -> None:
    minutes, seconds = divmod(int(lines[0].start), 60)
    blocks.enter(1, f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}")
    blocks.add(join_lines(line.text for line in lines))


def _lines(cues: list[str], *, is_vtt: bool) -> Iterator[_Line]:
    last, last_end, speaker = "", 0.0, ""
    for at in range(0, len(cues), 3):
        start, end, body = _seconds(cues[at]), _seconds(cues[at + 1]), cues[at + 2]
        body = _CUE_NAME.sub("", body) if at + 3 < len(cues) else body
        for index, raw in enumerate((_REMARK.sub("", body) if is_vtt else body).strip().split("\n")):
            text = _SPEAKER_DASH.sub("", " ".join(html.unescape(_STYLING.sub("", raw)).split()))
            # Rolling captions open each cue with the last line of the one before.
            is_repeat = not index and text == last and start - last_end < 0.1
            if text and not is_repeat and not _SOUND.fullmatch(text):
                last, voice = text, _VOICE.search(raw)
                if voice and voice[1] != speaker:
                    speaker, text = voice[1], f"{voice[1]}: {text}"
                yield _Line(text, start, 0 if index else start - last_end)
        last_end = end


def _seconds(time: str) -> float:
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(time.replace(",", ".").split(":"))))
