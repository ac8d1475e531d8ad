"""A real Whisper model, on speech that Piper makes."""

import io
import subprocess

import numpy as np
import pytest

from studybus.errors import Failed
from studybus_services.library.recordings.sound import RATE, Sound
from tests.support.agents import step
from tests.support.bus import ROOT
from tests.support.product import every_service
from tests.support.speech import video_of, wav_of

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(900)]
FIRST = """Good morning. Today we look at the coast, and at how the wind shapes it.
Sand is carried up the beach, and it settles behind any plant or stone that stands in its way.
Over many years these small heaps grow into hills, and the hills move slowly inland.
Grass holds them in place, because its roots run deep and bind the sand together.
Where people walk the grass dies, and the wind cuts a gap that grows wider with every storm.
That is why the paths to most beaches are now made of wooden boards."""
SECOND = "Welcome back. A glacier is a river of ice that moves under its own weight."


def spoken(text, folder):
    subprocess.run([ROOT / "scripts" / "speak.sh", folder / "speech.wav"], input=text.encode(), check=True)
    with (folder / "speech.wav").open("rb") as file:
        return np.concatenate(list(Sound(file).samples()))


@pytest.fixture
async def documents(bus):
    bus.configure(speech_model="openai/whisper-tiny")
    await bus.serve(*every_service())
    return bus.client.documents


async def test_a_filmed_lecture_is_transcribed_with_progress_and_cited_by_its_minute(bus, documents, tmp_path):
    opening = np.concatenate([np.zeros(8 * RATE), spoken(FIRST, tmp_path)])
    sound = np.concatenate([opening, np.zeros(80 * RATE - len(opening)), spoken(SECOND, tmp_path)])
    told = []
    added = await documents.add_stream(
        "lecture.mp4", io.BytesIO(video_of(sound)), on_progress=lambda _name, progress: told.append(progress)
    )
    assert (added.document.format, round(added.document.seconds)) == ("video", pytest.approx(len(sound) / RATE, abs=1))
    assert any(each.stage == "transcribing" and each.total == pytest.approx(len(sound) / RATE, abs=1) for each in told)
    text = (await documents.show("lecture.mp4")).text.lower()
    # The last two are said about the end of the first window.
    assert [text.count(words) for words in ("up the beach", "roots run deep", "every storm", "wooden boards")] == [
        1
    ] * 4

    (answer,) = (await bus.client.ask(steps=step("tutor", topic="What is a glacier?"))).artifacts
    assert "river of ice" in answer.citations[0].quote
    minutes, seconds = map(int, answer.citations[0].section.split(":"))
    assert 78 <= 60 * minutes + seconds <= 82


async def test_noise_is_not_made_into_words(documents):
    noise = np.random.default_rng(1).normal(0, 0.05, 20 * RATE)
    with pytest.raises(Failed, match="No speech"):
        await documents.add_stream("fan.wav", io.BytesIO(wav_of(noise)))
