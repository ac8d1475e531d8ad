"""All but the model itself, which tests/real_model runs."""

import asyncio
import io

import numpy as np
import pytest

from studybus.errors import Failed
from studybus.settings import Settings
from studybus_services.library import preparing
from studybus_services.library.recordings import transcribing
from studybus_services.library.recordings.listening import Cue, Heard, listen
from studybus_services.library.recordings.messages import News
from studybus_services.library.recordings.sound import RATE, Sound
from tests.support.bus import eventually
from tests.support.material import add_bytes
from tests.support.speech import hear_as, tone, video_of, wav_of


@pytest.mark.parametrize(
    ("content", "has_video"), [(wav_of(tone(3, 44_100), 44_100), False), (video_of(tone(3)), True)], ids=["wav", "mp4"]
)
def test_the_sound_of_any_file_comes_at_the_models_rate_and_keeps_its_pitch(content, has_video):
    sound = Sound(io.BytesIO(content))
    samples = np.concatenate(list(sound.samples()))
    assert (sound.has_video, len(samples) / RATE) == (has_video, pytest.approx(3, abs=0.1))
    assert np.abs(np.fft.rfft(samples[RATE : 2 * RATE])).argmax() == 440


def test_a_phrase_that_a_window_cuts_off_is_heard_again_and_silence_is_not_heard():
    lengths = []

    def hear(window):
        lengths.append(len(window) / RATE)
        return Heard([Cue(2, 20, "words")], min(20, lengths[-1]))

    pieces = iter(np.split(np.concatenate([np.zeros(36 * RATE), tone(39)]), 75))
    heard = list(listen(pieces, hear))
    assert lengths == [30, 25, 5]
    assert [each.seconds for each in heard] == [30, 50, 70, 75]
    assert [cue.start for each in heard for cue in each.cues] == pytest.approx([36, 52, 72], abs=0.01)


def test_passages_are_headed_by_their_time_and_what_was_not_made_out_is_named():
    first, second = "If x < 3 the tide is low. " * 6, "Dunes move."
    windows = [
        News(),
        News(heard=90, cues=[(4.2, 20, first), (21, 22, "...")]),
        News(heard=120, unclear=True),
        News(heard=3730, cues=[(3725.5, 3730, second)]),
    ]
    reading = transcribing.reading_of("talk.mp3", windows)
    said = [(block.headings, block.text) for block in reading.blocks if not block.is_heading]
    assert said == [(["0:04"], first.strip()), (["1:02:05"], second)]
    assert "from 01:30" in reading.notices[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#EXTM3U\n#EXTINF:3,\nother.wav\n", "is damaged, or is not a recording"),
        (video_of([]), "has no sound"),
        (wav_of(tone(5)), "plays for more than 0.001 hours"),
        (wav_of(tone(40)), "larger than 1 MB"),
    ],
    ids=["playlist", "silent film", "too long", "too large"],
)
async def test_a_bad_recording_is_refused_before_it_waits_or_fetches_a_model(tmp_path, content, cause):
    (tmp_path / "upload").write_bytes(content)
    settings = Settings.load({"STUDYBUS_MAX_RECORDING_HOURS": "0.001", "STUDYBUS_MAX_FILE_MB": "1"})
    with pytest.raises(Failed, match=rf"^talk\.mp4 .*{cause}"):
        await transcribing.transcribe(tmp_path / "upload", "talk.mp4", settings, report=None, turn=None)


async def test_the_same_recording_again_is_not_transcribed_again(harness, monkeypatch):
    hear_as(monkeypatch, 5, (0, 5, "Dunes move."))
    assert (await add_bytes(harness, "talk.wav", b"sound")).document.seconds == 5
    hear_as(monkeypatch, 5, (0, 5, "Dunes move with the wind."))
    assert (await add_bytes(harness, "talk.wav", b"sound")).change == "unchanged"


async def test_recordings_are_heard_one_at_a_time_and_hold_up_no_document(harness, monkeypatch):
    queued, heard, may_end = [], [], asyncio.Event()

    async def transcribe(_path, name, _settings, _report, turn):
        queued.append(name)
        await turn()
        heard.append(name)
        await may_end.wait()
        return transcribing.reading_of(name, [News(cues=[(0, 5, "Dunes move.")])]), 5

    async def all_are_queued():
        return len(queued) == 3

    monkeypatch.setattr(preparing, "transcribe", transcribe)
    talks = asyncio.gather(*(add_bytes(harness, f"talk{number}.mp3", b"sound") for number in range(3)))
    await eventually(all_are_queued)
    await add_bytes(harness, "notes.md", b"Tides rise.")
    assert len(heard) == 1
    may_end.set()
    assert len(await talks) == 3


def test_the_time_left_follows_the_pace_so_far(monkeypatch):
    pace, clock = transcribing._Pace(), iter([100, 110, 110])
    monkeypatch.setattr(transcribing, "monotonic", lambda: next(clock))
    assert [pace.seconds_left(done, 600) for done in (0, 60)] == [None, 90]
