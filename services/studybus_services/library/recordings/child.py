"""The transcribing process. It takes a job on its input, and writes a line for each window that it has heard."""

import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av

from studybus.contracts.recordings import NO_SPEECH
from studybus.contracts.records import Problem
from studybus.errors import Failed
from studybus_services.library.readers.child import end_with_parent
from studybus_services.library.readers.limits import ReaderSettings
from studybus_services.library.readers.source import Source
from studybus_services.library.recordings.listening import listen
from studybus_services.library.recordings.messages import Job, News
from studybus_services.library.recordings.settings import SpeechSettings
from studybus_services.library.recordings.sound import Sound


def main() -> None:
    job = Job.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        with open(job.path, "rb") as file:
            for news in _work(job, file):
                print(news.model_dump_json(ensure_ascii=True), flush=True)
    except Failed as error:
        print(
            News(refusal=Problem(code=error.code, message=error.message)).model_dump_json(ensure_ascii=True), flush=True
        )
    os._exit(0)


def _work(job: Job, file: BinaryIO) -> Iterator[News]:
    source = Source(Path(job.path), job.name, ReaderSettings.model_validate(job.limits))
    settings = SpeechSettings.model_validate(job.speech)

    def check_length(seconds: float | None) -> None:
        if (seconds or 0) > settings.max_recording_hours * 3600:
            raise source.past_limit(
                f"plays for more than {settings.max_recording_hours:g} hours", "MAX_RECORDING_HOURS"
            )

    try:
        sound = Sound(file)
    except (av.FFmpegError, OSError):
        fault = "is damaged, or is not a recording. Save it again as MP3, M4A or MP4, and add the new copy."
        raise Failed(f"{job.name} {fault}", code=NO_SPEECH) from None
    check_length(sound.seconds)
    if not sound.has_audio or (job.model is None and next(sound.samples(), None) is None):
        raise Failed(f"{job.name} has no sound, so there is nothing to transcribe.", code=NO_SPEECH)
    facts = {"seconds": sound.seconds, "has_video": sound.has_video}
    if job.model is None:
        yield News.model_validate(facts)
        return

    from studybus_services.library.recordings.whisper import Whisper

    model = Whisper(Path(job.model), settings.speech_threads, settings.speech_language)
    if not model.knows_language:
        raise Failed(
            f"The speech model does not know the language {settings.speech_language} (STUDYBUS_SPEECH_LANGUAGE)."
        )
    yield News.model_validate(facts)
    for heard in listen(sound.samples(), model.hear):
        check_length(heard.seconds)
        window = {"heard": heard.seconds, "cues": heard.cues, "unclear": heard.unclear, "damaged": sound.is_damaged}
        yield News.model_validate(facts | window)


if __name__ == "__main__":
    main()
