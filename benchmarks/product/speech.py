"""Adding a recorded lecture with the default model, from the command's start until it is searchable.

The lecture is the sample chapter, read aloud with no pauses. The model is fetched beforehand.
"""

import asyncio
import difflib
import subprocess
from pathlib import Path

from benchmarks.findings import Finding, sized
from benchmarks.product.installed import running
from studybus import sample
from studybus.text.words import words
from studybus_services.library.recordings.settings import SpeechSettings

SPEAK = Path(__file__).parents[2] / "scripts" / "speak.sh"


async def measure():
    said = "\n".join(line for line in sample.CHAPTER.read_text().splitlines() if line and not line.startswith("#"))
    said = said[: sized(None, 200)]
    async with running() as product:
        for name, text in (("hello.wav", "Good morning, and welcome to the course."), ("lecture.wav", said)):
            await asyncio.to_thread(subprocess.run, [SPEAK, product.folder / name], input=text.encode(), check=True)
        await product.command("add", "hello.wav")
        seconds = await product.command("add", "lecture.wav")
        shown = await product.client.documents.show("lecture.wav")
        model = product.settings.group(SpeechSettings).speech_model
    wanted, heard = (words(text.lower()) for text in (said, shown.text))
    right = sum(block.size for block in difflib.SequenceMatcher(None, wanted, heard, False).get_matching_blocks())
    speed = shown.document.seconds / seconds
    return [
        Finding(f"{shown.document.seconds:.0f} s of speech, by {model}", f"{seconds:.1f} s"),
        Finding(
            "Words of the lecture that were heard",
            f"{right / len(wanted):.1%}",
            "at least 90%",
            right >= 0.9 * len(wanted),
        ),
        Finding("Transcribing, over the speed of playing", f"{speed:.1f}", "at least 4", speed >= 4),
    ]
